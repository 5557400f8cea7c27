"""Searches the train rooms with learned perception, for goals drawn at random."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from scout.alfred.episodes import load_split
from scout.core.categories import CATEGORIES
from scout.core.errors import InputError
from scout.core.goal import Quest
from scout.planning.survey import Survey, goal_of, likeness_to
from scout.policy.body import Body
from scout.policy.tactics import Explore, Tactics
from scout.rollout.runner import LocalRunner
from scout.rollout.stock import Stock, photograph
from scout.rollout.tasks import TaskSpec
from scout.rollout.workers import Pool, answers_of
from scout.scene.pictured import pictured
from scout.training.exploration.config import ReasonerConfig
from scout.training.exploration.teacher import Teacher
from scout.training.exploration.visits import Visit

_LAST_KITCHEN = 30
_MOST_GOALS = 8


@dataclass(frozen=True)
class _Job:
    config: ReasonerConfig
    spec: TaskSpec
    room: int
    weights: Path | None
    path: Path


def collect_searches(
    config: ReasonerConfig, alfred: Path, rooms: Path, weights: Path | None, out: Path, pool: Pool
) -> list[Path]:
    """Returns a file for each visit. Those that exist are kept."""
    by_room: dict[int, dict[Path, int]] = defaultdict(dict)
    for number, episode in enumerate(load_split(alfred, "train")):
        by_room[int(episode.room_name.removeprefix("FloorPlan"))][episode.path] = number
    jobs, random = [], np.random.default_rng(config.seed)
    for room in random.permutation(sorted(by_room)).tolist():
        count = config.kitchen_visits if room <= _LAST_KITCHEN else config.visits
        for number in random.permutation(list(by_room[room].values()))[:count].tolist():
            spec = TaskSpec(alfred=alfred, rooms=rooms, split="train", episode=number)
            jobs.append(_Job(config, spec, room, weights, out / f"{number}.safetensors"))
    missing = [it for it in jobs if not it.path.exists()]
    for _ in tqdm(answers_of(pool, _visit, missing), "searches", len(missing), mininterval=5):
        pass
    return [it.path for it in jobs]


def _visit(job: _Job) -> None:
    config, runner = job.config, _runner(job.weights)
    random = np.random.default_rng([config.seed, job.spec.episode])
    runner.session.load(job.spec)
    stock = Stock.of(runner.session.simulator)
    pictures = _pictures(runner, stock, config.pictures_a_visit, random)
    runner.scene.reset()
    body = Body(runner.embodied(runner.scene), lambda: False)
    teacher, endings = Teacher(body, random, config.random_share, config.steps_a_visit), []
    loose = {
        int(it)
        for it, thing in zip(stock.categories, stock.things, strict=True)
        if thing.pickupable
    }
    for category in random.permutation(sorted(loose))[:_MOST_GOALS]:
        known = max((it.belief([CATEGORIES[category]]) for it in body.remembered()), default=0)
        if known < 0.5 and body.steps < config.steps_a_visit and not runner.session.over:
            boxes = stock.boxes[stock.categories == category]
            endings.append(str(teacher.search(CATEGORIES[category], boxes)))
    surveys = [Survey.of(it.objects, it.frontiers, it.pose) for it in teacher.decisions]
    likenesses = [
        np.array([likeness_to(it, outlook.objects, len(survey.boxes)) for it in pictures.values()])
        for outlook, survey in zip(teacher.decisions, surveys, strict=True)
    ]
    truth = stock.categories, stock.boxes, stock.hosts, stock.shut_in
    goals = np.array(list(pictures), int), np.array([goal_of(it) for it in pictures.values()])
    Visit(job.room, endings, surveys, likenesses, *truth, *goals).save(job.path)


def _pictures(runner: LocalRunner, stock: Stock, count: int, random: Generator) -> dict[int, Quest]:
    sim = runner.session.simulator
    start, pictures = sim.viewpoint, {}
    for row in random.permutation(np.flatnonzero(~stock.shut_in))[:count].tolist():
        if (rgb := photograph(sim, stock.things[row])) is not None:
            with suppress(InputError):
                pictures[row] = pictured(runner.scene.perception, rgb, sim.camera)
    sim.teleport(start)
    return pictures


@cache
def _runner(weights: Path | None) -> LocalRunner:
    return LocalRunner(weights=weights, tactics=Tactics(Explore.FRONTIER))
