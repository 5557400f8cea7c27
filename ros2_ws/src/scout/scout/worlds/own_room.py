"""Sets a task up in a user's own glTF room."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

from scout.core.files import reading
from scout.core.geometry import Viewpoint
from scout.core.goal import Goal
from scout.core.grid import CAMERA_HEIGHT_M, START_TILT_RAD, lattice_pose
from scout.worlds.generated.needs import fixtures_for, items_for
from scout.worlds.gltf import load_room
from scout.worlds.gltf.floor import standing_areas
from scout.worlds.room import Scenario


def scenario_in(path: Path, goal: Goal, seed: int) -> Scenario:
    """The room as it was saved. The seed picks the robot's start, unless the file gives one."""
    loaded = load_room(path, frozenset())
    with reading(path):
        things = loaded.room.fixtures + loaded.loose
        needed = Counter(fixtures_for(goal) + items_for(goal))
        if missing := needed - Counter(it.model.category for it in things):
            raise ValueError(f"the task needs a {next(iter(missing))}")
        cells = max(standing_areas(things), key=len)
    rng = Random(f"start {seed}")
    pose = lattice_pose(*rng.choice(sorted(cells)), rng.randrange(4))
    start = Viewpoint(pose, START_TILT_RAD, CAMERA_HEIGHT_M)
    return Scenario(replace(loaded.room, free_cells=cells), loaded.loose, start)
