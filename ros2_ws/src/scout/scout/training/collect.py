"""Gathers labelled frames from ALFRED's train rooms and from generated ones."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from scout.alfred.episodes import Episode, load_split
from scout.rollout.tasks import thor_scene
from scout.rollout.workers import Pool, WorkerDiedError, once_more_after_a_crash
from scout.training.config import PerceptionConfig
from scout.training.shards import ShardWriter, write_shard
from scout.training.thor_views import thor_visit
from scout.training.variety import add_clutter, choose, restyled
from scout.training.views import stills, walk
from scout.worlds.generated.tasks import generate_task
from scout.worlds.ithor import episode_scenario
from scout.worlds.room import Scenario
from scout.worlds.simulator import Simulator
from scout.worlds.thor.settings import ThorSettings
from scout.worlds.thor.world import ThorWorld

_DONOR_ROOMS = 6
_FIRST_TRAINING_SEED = 1_000_000  # demos and tests use small seeds, so their rooms are unseen
Visit = tuple[Scenario, list[Scenario]]  # a room, and others that lend it clutter


@dataclass(frozen=True)
class _Job:
    config: PerceptionConfig
    out: Path
    alfred: Path
    world: Path | ThorSettings  # a folder of rooms is the built-in simulator
    episodes: tuple[Episode, ...] = ()  # none for generated rooms
    donors: tuple[Episode, ...] = ()


def collect(
    config: PerceptionConfig, alfred: Path, world: Path | ThorSettings, out: Path, pool: Pool
) -> None:
    """Writes `out/train` and `out/held_out`, skipping the files that are already there."""
    jobs = [job for job in _jobs(config, alfred, world, out) if not job.out.exists()]
    with tqdm(total=len(jobs), unit="room") as progress:
        for job, encoded in pool.map(_collect_shard, jobs):
            if isinstance(encoded, WorkerDiedError):
                raise WorkerDiedError(f"{job.out.name}: {encoded}")
            write_shard(job.out, encoded)
            progress.update()


def _jobs(
    config: PerceptionConfig, alfred: Path, world: Path | ThorSettings, out: Path
) -> list[_Job]:
    in_thor = isinstance(world, ThorSettings)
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
        name = f"FloorPlan{number}{'-thor' if in_thor else ''}.safetensors"
        path = out / ("held_out" if number in held_out else "train") / name
        jobs.append(_Job(config, path, alfred, world, chosen, donors))
    for number in range(0 if in_thor else config.collect.generated_shards):
        jobs.append(_Job(config, out / "train" / f"generated{number}.safetensors", alfred, world))
    return jobs


def _collect_shard(job: _Job) -> bytes:
    """The file's bytes, as a worker may share no disk with the command."""
    world = job.world
    if isinstance(world, ThorSettings):
        return once_more_after_a_crash(lambda: _in_thor(job, world), job.out.name)
    return _in_built_in(job, world)


def _rng(job: _Job) -> Generator:
    return np.random.default_rng([job.config.seed, zlib.crc32(job.out.name.encode())])


def _in_thor(job: _Job, settings: ThorSettings) -> bytes:
    rng, writer = _rng(job), ShardWriter(job.config.network)
    with closing(ThorWorld(settings)) as world:
        for episode in job.episodes:
            world.reset(thor_scene(episode, job.alfred))
            for step in thor_visit(world, job.config.collect, rng):
                writer.add(world.view(), step)
    return writer.encoded()


def _in_built_in(job: _Job, rooms: Path) -> bytes:
    rng, writer = _rng(job), ShardWriter(job.config.network)
    sim, config = Simulator(), job.config.collect
    for scenario, donors in (
        _ithor_visits(job, rooms, rng) if job.episodes else _generated_visits(job, rng)
    ):
        sim.reset(scenario)
        if donors:
            add_clutter(sim, donors, rng)
        for _ in stills(sim, config.stills_a_visit, rng):
            writer.add(sim)
        for step, _ in enumerate(walk(sim, config.walk_length, rng)):
            writer.add(sim, step)
    return writer.encoded()


def _ithor_visits(job: _Job, rooms: Path, rng: Generator) -> Iterator[Visit]:
    donors = [episode_scenario(episode, job.alfred, rooms) for episode in job.donors]
    for number, episode in enumerate(job.episodes):
        scenario = episode_scenario(episode, job.alfred, rooms)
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
