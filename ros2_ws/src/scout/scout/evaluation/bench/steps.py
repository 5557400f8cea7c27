"""Times the whole agent step: map, mask, memory and both planners."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from scout.core.action import Observation
from scout.core.arrays import Array
from scout.core.geometry import Point, Pose2D
from scout.core.protocols import PlanRequest
from scout.evaluation.bench.footage import Footage
from scout.evaluation.bench.timings import WARM_UP, Findings, Stopwatch, Timing, peak_mb
from scout.planning.long_term import plan_path
from scout.planning.short_term import ManipulabilityModel
from scout.runtime.compute import Backend, Compute
from scout.runtime.engine import Engine, load_engine
from scout.runtime.weights import Weights
from scout.scene.model import NeuralSceneModel
from scout.scene.perception import NeuralPerception

STANCE_M = (0.4, 1.2)
_LARGE_SIDE_M, _LARGE_AREAS = 25.0, 10
_FRAMES_A_COPY = 16
_EAGER_FRAMES, _PAPER_FRAMES = 30, 5


@dataclass(frozen=True)
class _TimedEngine:
    engine: Engine
    name: str
    watch: Stopwatch

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        with self.watch.timing(self.name):
            return self.engine.run(inputs)


class _Agent:
    def __init__(self, weights: Weights, threads: int, compute: Compute) -> None:
        self.watch = watch = Stopwatch()
        perception = NeuralPerception(weights, threads, compute)
        engines = perception.engines
        engines.image = _TimedEngine(engines.image, "image_network", watch)
        if engines.objects:
            engines.objects = _TimedEngine(engines.objects, "object_network", watch)
        perception.map_engine = _TimedEngine(perception.map_engine, "map_network", watch)
        if recall := perception.recall_engine:
            perception.recall_engine = _TimedEngine(recall, "recall_network", watch)
        self.scene = NeuralSceneModel(perception)
        self._short_term = ManipulabilityModel(load_engine(weights, "short_term", compute=compute))

    def walk(self, footage: Footage, suffix: str = "", warm_up: int = WARM_UP) -> None:
        poses = tuple(it.pose for it in footage.viewpoints)
        target = Point(poses[0].x, poses[0].y, 0.9)
        with self.watch.case(suffix, warm_up):
            for index, frame in enumerate(footage):
                request = PlanRequest(index, poses[index], target, *STANCE_M, poses[: index + 1])
                with self.watch.timing("agent_step"):
                    self._step(frame, footage.wanted, request)

    def _step(self, frame: Observation, wanted: str, request: PlanRequest) -> None:
        with self.watch.timing("scene_update"):
            self.scene.update(frame)
        state = self.scene.state(frame.stamp_ns)
        with self.watch.timing("mask_query"):
            self.scene.query_mask(frame.stamp_ns, [wanted])
        with self.watch.timing("short_term_planner"):
            self._short_term.predict(state.features)
        with self.watch.timing("long_term_planner_to_target"):
            plan_path(state.grid, request)


def time_shipped(
    small: Footage, large: Footage, threads: int, compute: Compute, launched_s: float
) -> Findings:
    """In a new process, which was asked for at `launched_s` on the monotonic clock."""
    agent = _Agent(Weights.load(), threads, compute)
    findings, scene = agent.watch.findings, agent.scene
    agent.walk(small.first(1), warm_up=0)
    start = Timing.of([time.monotonic() - launched_s], peak_mb())

    def note_map(name: str) -> int:
        state = scene.state(len(small) - 1)
        findings.figures[name] = {"cells": state.grid.fits.shape, "objects": len(state.objects)}
        return state.grid.fits.size

    scene.reset()
    agent.walk(small)
    cells = note_map("map")
    scene.reset()
    _fill(scene, small, math.sqrt(_LARGE_AREAS * cells))
    agent.walk(small, "_large_map")
    note_map("large_map")
    scene.reset()
    agent.walk(large, "_1080p")
    findings.timings["library_start"] = start
    return findings


def time_eager(footage: Footage, threads: int) -> Findings:
    agent = _Agent(Weights.load(), threads, Compute(Backend.TORCH_CPU))
    agent.walk(footage.first(_EAGER_FRAMES + WARM_UP), "_eager")
    return agent.watch.findings


def time_paper(footage: Footage, threads: int) -> Findings:
    """With random weights, which take as long as trained ones."""
    from scout.runtime.untrained import untrained
    from scout.training.config import PerceptionConfig

    weights = untrained(PerceptionConfig.named("paper").network)
    agent = _Agent(weights, threads, Compute(Backend.TORCH_CPU))
    agent.walk(footage.first(min(_PAPER_FRAMES, len(footage) - WARM_UP) + 1), "_paper", warm_up=1)
    return agent.watch.findings


def _fill(scene: NeuralSceneModel, footage: Footage, side_cells: float) -> None:
    """Maps copies of the room side by side around it, with their objects, to fill a square."""
    frames = [footage[it] for it in range(0, len(footage), -(-len(footage) // _FRAMES_A_COPY))]
    for frame in frames:
        scene.update(frame)
    grid = scene.state(frames[-1].stamp_ns).grid
    side = max(side_cells, _LARGE_SIDE_M / grid.cell_m)
    shifts_y, shifts_x = (
        grid.cell_m * np.linspace(-1, 1, math.ceil(side / it)) * math.ceil((side - it + 1) / 2)
        for it in grid.fits.shape
    )
    for x, y, frame in product(shifts_x.tolist(), shifts_y.tolist(), frames):
        pose = frame.viewpoint.pose
        moved = replace(frame.viewpoint, pose=Pose2D(pose.x + x, pose.y + y, pose.yaw_rad))
        scene.update(replace(frame, viewpoint=moved))
