"""Times the features that stand alone: the simulator, language, segmenting and replanning."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from scout.core.categories import FIRST_OBJECT
from scout.core.geometry import Camera, Point
from scout.core.grid import STEP_M, lattice_pose
from scout.core.protocols import PlanRequest
from scout.core.scene import NEVER_SEEN_DM, SemanticGrid
from scout.evaluation.bench.footage import Footage
from scout.evaluation.bench.steps import STANCE_M
from scout.evaluation.bench.timings import WARM_UP, Findings, Stopwatch
from scout.language.parser import GoalParser
from scout.planning.long_term import plan_path
from scout.rollout.session import Session
from scout.rollout.tasks import Task, TaskSpec, load_task
from scout.runtime.compute import Compute
from scout.runtime.weights import Weights
from scout.scene.pictures import Segmenter
from scout.training.views import walk
from scout.worlds.generated.tasks import generate_task
from scout.worlds.simulator import ALFRED_CAMERA

_FULL_HD = Camera.from_fov(1920, 1080, math.radians(69))
_FEW = 10  # repeats of what is slow
_FLOORS_M = {"_largest_room": 9, "_25_m": 25}  # ALFRED's largest has 7 by 8 m to stand in
_BEYOND_WALLS = 14  # cells: the map takes in what the window covers, walls or not


def time_features(
    spec: TaskSpec, count: int, threads: int, compute: Compute, folder: Path
) -> tuple[Findings, Footage, Footage]:
    """Also gives a walk through a bathroom, or the spec's episode, in 300x300 and in 1080p."""
    watch, few = Stopwatch(), min(count, _FEW) + WARM_UP
    made = generate_task(0, room="bathroom")
    task = Task("bathroom", made.scenario, made.instruction, made.goal)
    task = load_task(spec) if spec.split else task
    parser = GoalParser.load()
    with watch.case():
        for _ in range(count + WARM_UP):
            with watch.timing("language"):
                parser.rank(task.instruction)
    for suffix, side_m in _FLOORS_M.items():
        with watch.case(suffix):
            _time_replanning(watch, round(side_m / STEP_M), count + WARM_UP)
    with watch.case():
        small = _film(watch, task, ALFRED_CAMERA, count + WARM_UP, folder / "small.rgb")
    with watch.case("_1080p"):
        large = _film(watch, task, _FULL_HD, few, folder / "large.rgb")
    segmenter = Segmenter(Weights.load(), threads, compute)
    for suffix, footage in (("", small), ("_1080p", large)):
        with watch.case(suffix):
            for frame in footage.first(few):
                with watch.timing("segment"):
                    segmenter.segment(frame.rgb)
    return watch.findings, small, large


def _film(watch: Stopwatch, task: Task, camera: Camera, count: int, path: Path) -> Footage:
    session, viewpoints = Session(camera=camera), []
    session.start(task)
    sim = session.simulator
    with path.open("wb") as file:
        for _ in walk(sim, count, np.random.default_rng(0)):
            with watch.timing("simulator_frame"):
                rgb = sim.frame.rgb
            file.write(rgb.tobytes())
            viewpoints.append(sim.viewpoint)
    assert task.goal
    return Footage(path, camera, tuple(viewpoints), sim.room.name, task.goal.object_target)


def _time_replanning(watch: Stopwatch, side: int, count: int) -> None:
    """Between random places on a walled floor that is open throughout, the worst case."""
    rng = np.random.default_rng(0)
    furnished = rng.random((side, side)) < 0.1
    layers = (
        (np.where(furnished, 1, rng.integers(230, 256, furnished.shape)), 1),
        (furnished * FIRST_OBJECT, 0),
        (np.full(furnished.shape, 255), 0),
        (np.full(furnished.shape, 20), NEVER_SEEN_DM),
    )
    padded = (np.pad(it.astype(np.uint8), _BEYOND_WALLS, constant_values=n) for it, n in layers)
    grid = SemanticGrid(STEP_M, -_BEYOND_WALLS, -_BEYOND_WALLS, *padded)
    places = rng.integers(0, (side, side, 4), (count + 1, 3)).tolist()
    poses = tuple(lattice_pose(*it) for it in places)
    for index, end in enumerate(poses[1:]):
        request = PlanRequest(0, poses[index], None, *STANCE_M, visited=poses[:index])
        with watch.timing("replan_to_target"):
            plan_path(grid, replace(request, target=Point(end.x, end.y, 0.9)))
        with watch.timing("replan_to_frontier"):
            plan_path(grid, replace(request, avoided=request.visited[-8:]))
