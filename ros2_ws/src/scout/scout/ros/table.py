"""What the graph is made of. The launch file and `scout up` both start it from here.

`ros2 launch` reads this with ROS's own Python, so it imports only the standard library.
"""

from typing import NamedTuple

NODES = ("bridge", "scene_model", "long_term_planner", "short_term_planner", "switch_policy")
NAMESPACE = "scout"
PARAMS_FILE = "scout.yaml"  # in config/


class Argument(NamedTuple):
    name: str
    default: bool | int | float | str
    description: str


# Launch arguments, which become the parameters of `task_sender`.
TASK_ARGUMENTS = (
    Argument("task", "", "A sentence to do in a generated room. Empty gives the demo task."),
    Argument("seed", 0, "Seed of the generated room, and of the demo task."),
    Argument("room", "", "A glTF room of your own to do the task in."),
    Argument("split", "", "An ALFRED split to take the episode from, such as valid_unseen."),
    Argument("episode", 0, "Index of the episode in the split."),
    Argument("alfred", "", "An ALFRED checkout. Empty reads SCOUT_ALFRED."),
    Argument("rooms", "", "The folder of iTHOR rooms. Empty reads SCOUT_ROOMS."),
    Argument("video", "", "Where to save a video of camera, mask and map. Empty saves none."),
    Argument("autostart", True, "Send the task to the robot. False only loads its room."),
)

# Launch arguments, which become parameters of `bridge`, and of `task_sender` too.
WORLD_ARGUMENTS = (
    Argument("world", "built-in", "The simulator: built-in, or thor for AI2-THOR 2.1.0."),
    Argument("thor_executable", "", "Unity's build. Empty reads SCOUT_THOR_EXECUTABLE."),
    Argument("thor_timeout_s", 60.0, "Seconds that AI2-THOR gets to start or answer."),
)
