"""What the graph is made of. The launch file and `scout up` both start it from here.

`ros2 launch` reads this with ROS's own Python, so it imports only the standard library.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

AGENT = ("scene_model", "long_term_planner", "short_term_planner", "switch_policy")
NODES = ("bridge", *AGENT)
NETWORKS = ("scene_model", "short_term_planner")
TOOLS = ("task_sender", "bag_player", "bag_recorder", "viewer")  # the rest are lifecycle nodes
OPTIONAL = ("viewer",)  # the graph goes on when these exit
NAMESPACE = "scout"
PARAMS_FILE = "scout.yaml"  # in config/
MOCK_WORLD = "mock-robot"
MOCK_CLOCK = ("/clock", "robot/clock")  # a remapping, so that each mock robot keeps its own time

Graph = dict[str, dict[str, Any]]  # each node, and the parameters that the launcher gives it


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
    Argument("world", "built-in", "built-in, mock-robot, or thor for AI2-THOR 2.1.0."),
    Argument("thor_executable", "", "Unity's build. Empty reads SCOUT_THOR_EXECUTABLE."),
    Argument("thor_timeout_s", 60.0, "Seconds that AI2-THOR gets to start or answer."),
)

VIEW_ARGUMENTS = (
    Argument("rviz", False, "Open RViz."),
    Argument("record", "", "A new folder to record a bag in. Empty records none."),
)
ROBOT_ARGUMENT = Argument("robot", "", "A robot file, or an example's name: stretch or usb_base.")
BAG_ARGUMENT = Argument("bag", "", "A bag to build the map from.")
SIM_TIME_ARGUMENT = Argument("use_sim_time", False, "Take the time from /clock.")


def simulation(world: Mapping[str, Any], real_time: bool = False) -> Graph:
    """`world` has values for any of WORLD_ARGUMENTS."""
    if str(world.get("world")).lower() != MOCK_WORLD:
        return {"bridge": dict(world), **_agent()}
    bridge = {"robot": "mock", "use_sim_time": True}
    return {"mock_robot": {"real_time": real_time}, "hardware_bridge": bridge, **_agent()}


def hardware(robot: str, use_sim_time: bool = False) -> Graph:
    bridge = {"robot": robot, "use_sim_time": use_sim_time}
    return {"hardware_bridge": bridge, "ask_person": {}, **_agent()}


def replay() -> Graph:
    """The nodes that a bag's frames are played to."""
    return {"scene_model": {}}


def computing(graph: Graph, backend: str, precision: str) -> Graph:
    """With the networks' nodes told what to run on. `auto` leaves that to the parameter file."""
    asked = {"backend": str(backend), "precision": str(precision)}
    chosen = {name: value for name, value in asked.items() if value != "auto"}
    return graph | {name: graph[name] | chosen for name in NETWORKS if name in graph}


def views(rviz: bool, record: str) -> Graph:
    graph: Graph = {"visualizer": {}} if rviz or record else {}
    if record:
        graph["bag_recorder"] = {"record": record}
    return graph | ({"viewer": {}} if rviz else {})


def remappings(graph: Graph) -> list[tuple[str, str]]:
    return [MOCK_CLOCK] if "mock_robot" in graph else []


def _agent() -> Graph:
    return {name: {} for name in AGENT}
