"""Runs one episode of a benchmark: each of its legs in turn, on one map."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from scout.core.action import Observation, Result, TaskReport, Verb
from scout.core.arrays import Bytes
from scout.core.errors import InputError
from scout.core.files import atomic_path, write_json
from scout.core.goal import Instruction
from scout.core.grid import STEP_M
from scout.evaluation.records import Key
from scout.evaluation.searches.kinds import Benchmark
from scout.evaluation.searches.legs import Leg, Room
from scout.evaluation.searches.records import Attempt, LegRecord, SearchRecord
from scout.evaluation.searches.shortest import shortest_m
from scout.evaluation.settings import EvalSettings
from scout.policy.body import Parts
from scout.policy.switch_policy import SwitchPolicy
from scout.rollout.runner import LocalRunner
from scout.rollout.tasks import load_episode
from scout.scene.model import NeuralSceneModel
from scout.scene.pictured import pictured
from scout.worlds.thing import Thing

STEPS_A_LEG = 200
_SEEN_PIXELS = 50
_EXPORTED_FRAMES = 25


@dataclass(frozen=True)
class SearchJob:
    settings: EvalSettings
    benchmark: Benchmark
    key: Key
    out: Path


def run_episode(job: SearchJob) -> SearchRecord:
    runner, spec = _runner(job.settings), job.settings.spec(job.key.split, job.key.episode)
    runner.session.load(spec)
    sim, episode = runner.session.simulator, load_episode(spec)
    frames, seen = list[Bytes](), set[Thing]()

    def watch(frame: Observation) -> None:
        frames.append(frame.rgb)
        areas = runner.session.world.view().areas()
        seen.update(sim.things[it] for it in np.flatnonzero(areas >= _SEEN_PIXELS).tolist())

    runner.scene.reset()
    parts, legs = runner.embodied(runner.scene, watch), list[LegRecord]()
    room = Room(sim, np.random.default_rng([job.key.seed, job.key.episode]))
    for leg in room.legs(job.benchmark, episode.goal):
        start, way_m = sim.viewpoint, shortest_m(sim, leg.targets)
        known, forgetful = bool(legs) and not seen.isdisjoint(leg.targets), None
        if known and job.benchmark is Benchmark.LIFELONG:
            runner.session.restart(level=True)
            blank = NeuralSceneModel(runner.scene.perception)
            forgetful = _attempt(runner, runner.embodied(blank), leg)
            sim.teleport(start)
        about = {"kind": leg.kind, "goal": leg.text, "shortest_m": way_m, "seen_before": known}
        outcome = _attempt(runner, parts, leg).model_dump()
        legs.append(LegRecord.model_validate(outcome | about | {"forgetful": forgetful}))
        if leg.question:
            _export(job.out / "questions" / "-".join(map(str, job.key)), leg.question, frames)
    return SearchRecord(**job.key._asdict(), room=episode.room_name, legs=legs)


def _attempt(runner: LocalRunner, parts: Parts, leg: Leg) -> Attempt:
    session, policy = runner.session, SwitchPolicy(*parts, runner.parser, runner.mind)
    session.restart()
    try:
        if leg.picture is None:
            report = policy.execute(Instruction(leg.text))
        else:
            report = policy.seek(pictured(runner.scene.perception, leg.picture, session.camera))
    except InputError as refusal:
        report = TaskReport(Result.NOT_UNDERSTOOD, str(refusal))
    bumps = sum(it.startswith(Verb.MOVE_AHEAD) for it in session.refusals)
    arrived = any(map(session.simulator.visible, leg.targets))
    return Attempt(
        success=report.result is Result.SUCCEEDED and arrived,
        result=report.result,
        path_m=STEP_M * (session.actions.count(Verb.MOVE_AHEAD) - bumps),
        steps=len(session.actions),
    )


def _export(folder: Path, question: tuple[str, list[str]], frames: Sequence[Bytes]) -> None:
    """Evenly spaced frames, with the last among them."""
    chosen = np.unique(np.linspace(0, len(frames) - 1, _EXPORTED_FRAMES).round().astype(int))
    names = [f"{it:03}.png" for it in chosen]
    for number, name in zip(chosen, names, strict=True):
        with atomic_path(folder / name) as scratch:
            Image.fromarray(frames[number]).save(scratch, compress_level=1)
    about = {"question": question[0], "answers": question[1], "frames": names}
    write_json(folder / "question.json", {"format": "scout-question", "version": 1} | about)


@cache
def _runner(settings: EvalSettings) -> LocalRunner:
    return LocalRunner(
        STEPS_A_LEG, weights=settings.weights, compute=settings.compute, tactics=settings.tactics
    )
