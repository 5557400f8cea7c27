"""Gathers labelled frames from ALFRED's train rooms and from generated ones."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from scout.alfred.episodes import Episode, load_split
from scout.rollout.tasks import TaskSpec, thor_scene
from scout.rollout.workers import Pool, WorkerDiedError, once_more_after_a_crash
from scout.training.config import PerceptionConfig
from scout.training.episodes import record_agent, record_experts
from scout.training.rigs import ALFRED_RIG, Rig
from scout.training.shards import ShardWriter, write_shard
from scout.training.thor_views import thor_visit
from scout.training.variety import add_clutter, choose, recast, restyled
from scout.training.views import spaced, stills, walk
from scout.worlds.generated.tasks import generate_task
from scout.worlds.ithor import episode_scenario
from scout.worlds.room import Scenario
from scout.worlds.simulator import Simulator
from scout.worlds.thor.settings import ThorSettings
from scout.worlds.thor.world import ThorWorld

_DONOR_ROOMS = 6
_HELD_OUT_VISITS = 4
_FIRST_TRAINING_SEED = 1_000_000  # demos and tests use small seeds, so their rooms are unseen
Visit = tuple[Scenario, list[Scenario]]  # a room, and others that lend it clutter


@dataclass(frozen=True)
class Sources:
    alfred: Path
    world: Path | ThorSettings  # a folder of rooms is the built-in simulator
    weights: Path | None = None  # for the agent's own attempts


@dataclass(frozen=True)
class _Job:
    config: PerceptionConfig
    out: Path
    sources: Sources
    episodes: tuple[Episode, ...] = ()  # to visit; none for generated rooms
    donors: tuple[Episode, ...] = ()
    replayed: tuple[int, ...] = ()  # numbers in the train split
    attempted: tuple[int, ...] = ()


def collect(config: PerceptionConfig, sources: Sources, out: Path, pool: Pool) -> None:
    """Writes `out/train` and `out/held_out`, skipping the files that are already there."""
    jobs = [job for job in _jobs(config, sources, out) if not job.out.exists()]
    with tqdm(total=len(jobs), unit="room") as progress:
        for job, encoded in pool.map(_collect_shard, jobs):
            if isinstance(encoded, WorkerDiedError):
                raise WorkerDiedError(f"{job.out.name}: {encoded}")
            write_shard(job.out, encoded)
            progress.update()


def _jobs(config: PerceptionConfig, sources: Sources, out: Path) -> list[_Job]:
    in_thor, wanted = isinstance(sources.world, ThorSettings), config.collect
    rng, split = np.random.default_rng(config.seed), load_split(sources.alfred, "train")
    by_room: dict[int, list[int]] = defaultdict(list)
    for index, episode in enumerate(split):
        by_room[int(episode.room_name.removeprefix("FloorPlan"))].append(index)

    def some(room: int, count: float) -> tuple[int, ...]:
        return tuple(rng.permutation(by_room[room])[: round(count)].tolist())

    held_out, jobs = wanted.held_out_rooms, []
    for room in sorted(by_room):
        # The hundreds of a room's number tell its kind.
        alike = [n for n in sorted(by_room) if n // 100 == room // 100 and n not in held_out]
        donors = tuple(
            split[choose(rng, by_room[n])] for n in rng.permutation(alike)[:_DONOR_ROOMS]
        )
        visits = wanted.kitchen_visits if room < 100 else wanted.visits
        visits = _HELD_OUT_VISITS if room in held_out else visits
        visited = tuple(split[choose(rng, by_room[room])] for _ in range(visits))
        whole = some(room, visits * wanted.expert_share), some(room, visits * wanted.agent_share)
        name = f"FloorPlan{room}{'-thor' if in_thor else ''}.safetensors"
        path = out / ("held_out" if room in held_out else "train") / name
        jobs.append(_Job(config, path, sources, visited, donors, *whole))
    for number in range(0 if in_thor else wanted.generated_shards):
        jobs.append(_Job(config, out / "train" / f"generated{number}.safetensors", sources))
    return jobs


def _collect_shard(job: _Job) -> bytes:
    """The file's bytes, as a worker may share no disk with the command."""
    return once_more_after_a_crash(lambda: _recorded(job), job.out.name)


def _recorded(job: _Job) -> bytes:
    config, world = job.config, job.sources.world
    rng = np.random.default_rng([config.seed, zlib.crc32(job.out.name.encode())])
    writer, spec, thor = ShardWriter(config.network), TaskSpec(alfred=job.sources.alfred), None
    if isinstance(world, ThorSettings):
        _visit_thor(job, thor := world, writer, rng)
    else:
        _visit_built_in(job, world, writer, rng)
        spec = replace(spec, rooms=world)
    replayed, attempted = (
        [replace(spec, split="train", episode=number) for number in numbers]
        for numbers in (job.replayed, job.attempted)
    )
    record_experts(replayed, writer, thor)
    record_agent(attempted, writer, thor, config.collect.agent_steps, job.sources.weights)
    return writer.encoded()


def _visit_thor(job: _Job, settings: ThorSettings, writer: ShardWriter, rng: Generator) -> None:
    with closing(ThorWorld(settings)) as world:
        for episode in job.episodes:
            world.reset(thor_scene(episode, job.sources.alfred))
            for step in thor_visit(world, job.config.collect, rng):
                writer.add(world.view(), step)


def _visit_built_in(job: _Job, rooms: Path, writer: ShardWriter, rng: Generator) -> None:
    sim, config = Simulator(), job.config.collect
    for scenario, donors in (
        _ithor_visits(job, rooms, rng) if job.episodes else _generated_visits(job, rng)
    ):
        rig = Rig.random(rng) if donors and rng.random() < config.robot_share else ALFRED_RIG
        sim.change_lens(rig.camera)
        sim.reset(scenario)
        if donors:
            add_clutter(sim, donors, rng)
        for _ in stills(sim, config.stills_a_visit, rng, rig):
            writer.add(sim)
        for step in spaced(partial(walk, sim, rng=rng, rig=rig), config, rng):
            writer.add(sim, step)


def _ithor_visits(job: _Job, rooms: Path, rng: Generator) -> Iterator[Visit]:
    donors = [episode_scenario(episode, job.sources.alfred, rooms) for episode in job.donors]
    for number, episode in enumerate(job.episodes):
        scenario = episode_scenario(episode, job.sources.alfred, rooms)
        if job.out.parent.name == "held_out":
            yield scenario, []
        elif number < len(job.episodes) / 3:
            yield scenario, donors
        else:
            room, movables = restyled(scenario.room, donors, rng), recast(scenario, rng)
            yield replace(scenario, room=room, movables=movables), donors


def _generated_visits(job: _Job, rng: Generator) -> Iterator[Visit]:
    for seed in rng.integers(_FIRST_TRAINING_SEED, 2**31, job.config.collect.visits).tolist():
        scenario = generate_task(seed).scenario
        yield scenario, [scenario]
