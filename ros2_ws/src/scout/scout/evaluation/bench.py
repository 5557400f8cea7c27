"""Times the simulator, each network and each planner, on the frames of a real task."""

import os
import platform
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from scout.core.action import Observation
from scout.core.arrays import Array
from scout.core.categories import KNIVES
from scout.core.geometry import Point
from scout.core.protocols import PlanRequest
from scout.language.parser import GoalParser
from scout.planning.long_term import plan_path
from scout.planning.short_term import ManipulabilityModel
from scout.rollout.session import Session
from scout.rollout.tasks import TaskSpec
from scout.runtime.engine import Engine
from scout.runtime.weights import Weights
from scout.scene.model import NeuralSceneModel
from scout.scene.perception import NeuralPerception
from scout.training.views import walk

RoundTrips = Callable[[Sequence[Observation]], list[float]]
_WARM_UP = 3


class _Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[name].append(time.perf_counter() - start)


@dataclass(frozen=True)
class _TimedEngine:
    engine: Engine
    name: str
    watch: _Stopwatch

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        with self.watch.timing(self.name):
            return self.engine.run(inputs)


def benchmark(
    spec: TaskSpec, frame_count: int, threads: int, round_trips: RoundTrips | None
) -> dict[str, Any]:
    """The median and 99th percentile of each part, in milliseconds."""
    watch = _Stopwatch()
    session, frames = Session(), list[Observation]()
    task, sim = session.load(spec), session.simulator
    for _ in walk(sim, frame_count + _WARM_UP, np.random.default_rng(0)):
        with watch.timing("simulator_frame"):
            frames.append(Observation(len(frames), sim.frame.rgb, sim.camera, sim.viewpoint))
    parser = GoalParser.load()
    for _ in frames:
        with watch.timing("language"):
            parser.rank(task.instruction)
    _time_agent(frames, threads, watch)
    if round_trips:
        watch.seconds["ros_round_trip"] = round_trips(frames)
    timings = {name: _percentiles(seconds[_WARM_UP:]) for name, seconds in watch.seconds.items()}
    return {
        "cpu": _cpu_name(),
        "cores": os.cpu_count(),
        "threads": threads,
        "room": sim.room.name,
        "frames": frame_count,
        "timings": timings,
        "ros_p99_ms": timings["ros_round_trip"]["p99_ms"] if round_trips else None,
    }


def _time_agent(frames: Sequence[Observation], threads: int, watch: _Stopwatch) -> None:
    perception = NeuralPerception(Weights.load(), threads)
    perception.engines.image = _TimedEngine(perception.engines.image, "image_network", watch)
    perception.map_engine = _TimedEngine(perception.map_engine, "map_network", watch)
    scene, short_term = NeuralSceneModel(perception), ManipulabilityModel.load()
    for count, frame in enumerate(frames):
        visited = tuple(it.viewpoint.pose for it in frames[: count + 1])
        request = PlanRequest(frame.stamp_ns, frame.viewpoint.pose, visited=visited)
        target = frames[0].viewpoint.pose.advanced(1.0)
        with watch.timing("agent_step"):
            with watch.timing("scene_update"):
                scene.update(frame)
            state = scene.state(frame.stamp_ns)
            with watch.timing("mask_query"):
                scene.query_mask(frame.stamp_ns, KNIVES)
            with watch.timing("short_term_planner"):
                short_term.predict(state.features)
            with watch.timing("long_term_planner_to_target"):
                plan_path(
                    state.grid,
                    replace(request, target=Point(target.x, target.y, 0.9), near_m=0.4, far_m=1.2),
                )
        with watch.timing("long_term_planner_to_frontier"):
            plan_path(state.grid, replace(request, avoided=visited))


def _percentiles(seconds: Sequence[float]) -> dict[str, float]:
    median, p99 = (1000 * np.percentile(seconds, (50, 99))).round(2).tolist()
    return {"median_ms": median, "p99_ms": p99}


def _cpu_name() -> str:
    named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return named[1] if named else platform.machine()
