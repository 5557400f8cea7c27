"""Gathers labelled frames from ALFRED's train rooms and from generated ones."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from scout.alfred.episodes import Episode, load_split
from scout.rollout.workers import in_parallel
from scout.training.config import PerceptionConfig
from scout.training.shards import ShardWriter
from scout.training.variety import add_clutter, choose, restyled
from scout.training.views import stills, walk
from scout.worlds.generated.tasks import generate_task
from scout.worlds.ithor import episode_scenario
from scout.worlds.room import Scenario
from scout.worlds.simulator import Simulator

_DONOR_ROOMS = 6
_FIRST_TRAINING_SEED = 1_000_000  # demos and tests use small seeds, so their rooms are unseen
Visit = tuple[Scenario, list[Scenario]]  # a room, and others that lend it clutter


@dataclass(frozen=True)
class _Job:
    config: PerceptionConfig
    out: Path
    alfred: Path
    rooms: Path
    episodes: tuple[Episode, ...] = ()  # none for generated rooms
    donors: tuple[Episode, ...] = ()


def collect(config: PerceptionConfig, alfred: Path, rooms: Path, out: Path, workers: int) -> None:
    """Writes `out/train` and `out/held_out`, skipping the files that are already there."""
    rng = np.random.default_rng(config.seed)
    by_room: dict[int, list[Episode]] = defaultdict(list)
    for episode in load_split(alfred, "train"):
        by_room[int(episode.room_name.removeprefix("FloorPlan"))].append(episode)
    held_out, jobs = config.collect.held_out_rooms, []
    for number, episodes in sorted(by_room.items()):
        # The hundreds of a room's number tell its kind.
        alike = [n for n in sorted(by_room) if n // 100 == number // 100 and n not in held_out]
        donors = tuple(choose(rng, by_room[n]) for n in rng.permutation(alike)[:_DONOR_ROOMS])
        visits = config.collect.kitchen_visits if number < 100 else config.collect.visits
        chosen = tuple(choose(rng, episodes) for _ in range(4 if number in held_out else visits))
        path = (
            out / ("held_out" if number in held_out else "train") / f"FloorPlan{number}.safetensors"
        )
        jobs.append(_Job(config, path, alfred, rooms, chosen, donors))
    for number in range(config.collect.generated_shards):
        jobs.append(_Job(config, out / "train" / f"generated{number}.safetensors", alfred, rooms))
    jobs = [job for job in jobs if not job.out.exists()]
    for _ in tqdm(in_parallel(_collect_shard, jobs, workers), total=len(jobs), unit="room"):
        pass


def _collect_shard(job: _Job) -> None:
    rng = np.random.default_rng([job.config.seed, zlib.crc32(job.out.name.encode())])
    sim, writer, config = Simulator(), ShardWriter(job.config.network), job.config.collect
    for scenario, donors in (
        _ithor_visits(job, rng) if job.episodes else _generated_visits(job, rng)
    ):
        sim.reset(scenario)
        if donors:
            add_clutter(sim, donors, rng)
        for _ in stills(sim, config.stills_a_visit, rng):
            writer.add(sim)
        for step, _ in enumerate(walk(sim, config.walk_length, rng)):
            writer.add(sim, step)
    writer.save(job.out)


def _ithor_visits(job: _Job, rng: Generator) -> Iterator[Visit]:
    donors = [episode_scenario(episode, job.alfred, job.rooms) for episode in job.donors]
    for number, episode in enumerate(job.episodes):
        scenario = episode_scenario(episode, job.alfred, job.rooms)
        if job.out.parent.name == "held_out":
            yield scenario, []
        elif number < len(job.episodes) / 3:
            yield scenario, donors
        else:
            yield replace(scenario, room=restyled(scenario.room, donors, rng)), donors


def _generated_visits(job: _Job, rng: Generator) -> Iterator[Visit]:
    for seed in rng.integers(_FIRST_TRAINING_SEED, 2**31, job.config.collect.visits).tolist():
        scenario = generate_task(seed).scenario
        yield scenario, [scenario]
