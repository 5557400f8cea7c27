"""Times the whole agent step: map, mask, memory and both planners."""

import math
import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from scout.core.action import Observation
from scout.core.arrays import Array
from scout.core.geometry import Point, Pose2D
from scout.core.goal import Quest
from scout.core.protocols import PlanRequest
from scout.evaluation.bench.footage import Footage
from scout.evaluation.bench.timings import WARM_UP, Findings, Stopwatch, Timing, peak_mb
from scout.planning.long_term import find_frontiers, plan_path
from scout.planning.reasoner import Reasoner
from scout.planning.short_term import ManipulabilityModel
from scout.planning.survey import Survey, goal_of
from scout.policy.finder import STEPS_A_LEG
from scout.runtime.compute import Backend, Compute
from scout.runtime.engine import Engine, load_engine
from scout.runtime.weights import Weights
from scout.scene.model import NeuralSceneModel
from scout.scene.perception import NeuralPerception

STANCE_M = (0.4, 1.2)
_LARGE_SIDE_M, _LARGE_AREAS = 25.0, 10
_FRAMES_A_COPY, _FRAMES_A_TURN, _RECENT_POSES = 16, 10, 8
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
        self._reasoner = Reasoner.load()

    def step(self, footage: Footage, index: int, explores: bool) -> None:
        frame, poses = footage[index], tuple(it.pose for it in footage.viewpoints[: index + 1])
        request = PlanRequest(
            index, poses[-1], Point(poses[0].x, poses[0].y, 0.9), *STANCE_M, poses
        )
        with self.watch.timing("agent_step"):
            self._step(frame, footage.wanted, request)
            if explores and index % STEPS_A_LEG == 0:
                with self.watch.timing("exploration_choice"):
                    self._choose(footage.wanted, replace(request, avoided=poses[-_RECENT_POSES:]))

    def _choose(self, wanted: str, request: PlanRequest) -> None:
        state = self.scene.state(request.stamp_ns)
        survey = Survey.of(state.objects, find_frontiers(state.grid, request), request.start)
        if rows := len(survey.positions):
            self._reasoner.probabilities(survey, goal_of(Quest((wanted,))), np.zeros(rows))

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


def _walk(
    agents: Mapping[str, _Agent], footage: Footage, warm_up: int = WARM_UP, explores: bool = True
) -> Findings:
    """By their cases' suffixes. They take turns, so that a drift in speed falls on all alike."""
    findings = Findings()
    with ExitStack() as stack:
        for suffix, agent in agents.items():
            stack.enter_context(agent.watch.case(suffix, warm_up))
        for first, agent in product(range(0, len(footage), _FRAMES_A_TURN), agents.values()):
            for index in range(len(footage))[first : first + _FRAMES_A_TURN]:
                agent.step(footage, index, explores)
    for agent in agents.values():
        findings.add(agent.watch.findings)
    return findings


def time_shipped(
    small: Footage, large: Footage, threads: int, compute: Compute, launched_s: float
) -> Findings:
    """In a new process, which was asked for at `launched_s` on the monotonic clock."""
    agent = _Agent(Weights.load(), threads, compute)
    agent.step(small, 0, explores=True)
    start = Timing.of([time.monotonic() - launched_s], peak_mb())
    agent.scene.reset()
    _walk({"_1080p": agent}, large, explores=False)
    in_a_home = _Agent(Weights.load(), threads, compute)
    _fill(in_a_home.scene, small)
    agent.scene.reset()
    findings = _walk({"": agent, "_large_map": in_a_home}, small)
    for name, it in (("map", agent), ("large_map", in_a_home)):
        state = it.scene.state(len(small) - 1)
        findings.figures[name] = {"cells": state.grid.fits.shape, "objects": len(state.objects)}
    findings.timings["library_start"] = start
    return findings


def time_eager(footage: Footage, threads: int) -> Findings:
    agent = _Agent(Weights.load(), threads, Compute(Backend.TORCH_CPU))
    return _walk({"_eager": agent}, footage.first(_EAGER_FRAMES + WARM_UP))


def time_paper(footage: Footage, threads: int) -> Findings:
    """With random weights, which take as long as trained ones."""
    from scout.runtime.untrained import untrained
    from scout.training.config import PerceptionConfig

    weights = untrained(PerceptionConfig.named("paper").network)
    agent = _Agent(weights, threads, Compute(Backend.TORCH_CPU))
    few = footage.first(min(_PAPER_FRAMES, len(footage) - WARM_UP) + 1)
    return _walk({"_paper": agent}, few, warm_up=1, explores=False)


def _fill(scene: NeuralSceneModel, footage: Footage) -> None:
    """Maps copies of the room side by side around it, with their objects, to fill a square."""
    frames = [footage[it] for it in range(0, len(footage), -(-len(footage) // _FRAMES_A_COPY))]
    for frame in frames:
        scene.update(frame)
    grid = scene.state(frames[-1].stamp_ns).grid
    side = max(1.1 * math.sqrt(_LARGE_AREAS * grid.fits.size), _LARGE_SIDE_M / grid.cell_m)
    shifts_y, shifts_x = (
        grid.cell_m * np.linspace(-1, 1, math.ceil(side / it)) * math.ceil((side - it + 1) / 2)
        for it in grid.fits.shape
    )
    for x, y, frame in product(shifts_x.tolist(), shifts_y.tolist(), frames):
        pose = frame.viewpoint.pose
        moved = replace(frame.viewpoint, pose=Pose2D(pose.x + x, pose.y + y, pose.yaw_rad))
        scene.update(replace(frame, viewpoint=moved))
