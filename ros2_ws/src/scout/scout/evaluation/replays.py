"""Chooses the episodes that the report replays, and has them filmed."""

import itertools
import zlib
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from scout.alfred.episodes import Episode
from scout.core.errors import InputError, ScoutError
from scout.core.files import atomic_path, reading
from scout.core.goal import Instruction
from scout.evaluation.records import Key, Record
from scout.evaluation.settings import EvalSettings
from scout.evaluation.summary import grouped
from scout.rollout.replay import filmed
from scout.rollout.session import Session, Trace
from scout.rollout.workers import Pool

MAX_REPLAYS = 50


@dataclass(frozen=True)
class ReplayChoice:
    episodes: tuple[str, ...] = ()  # each by its id, or by its index in the split
    failures: int = 3  # and as many more

    def keys(self, episodes: Mapping[Key, Episode]) -> list[Key]:
        """Those named, under the first seed that ran each."""
        if len(self.episodes) + self.failures > MAX_REPLAYS:
            raise InputError(f"a report holds at most {MAX_REPLAYS} replays")
        chosen: dict[Episode, Key] = {}
        for name in self.episodes:
            named = [(key, it) for key, it in episodes.items() if name in (it.id, str(key.episode))]
            if not named:
                raise InputError(f"--replay {name}: no episode of this run has that id or index")
            chosen |= {episode: key for key, episode in reversed(named)}
        return list(chosen.values())


@dataclass(frozen=True)
class Replay:
    record: Record
    instruction: Instruction
    video: bytes | str  # an MP4, or why there is none


def some_failures(records: Sequence[Record], count: int, besides: Collection[Key]) -> list[Key]:
    """The commonest causes take turns, each with its shortest episode of a new trajectory."""
    failed = [it for it in records if it.cause and it.targets is not None and it.key not in besides]
    causes = sorted((group for _, group in grouped(failed, "cause")), key=len, reverse=True)
    turns = itertools.zip_longest(*(sorted(group, key=lambda it: it.steps) for group in causes))
    chosen: dict[str, Key] = {}
    for record in filter(None, itertools.chain(*turns)):
        chosen.setdefault(record.task_id, record.key)
    return list(chosen.values())[:count]


def film(
    records: Sequence[Record], settings: EvalSettings, folder: Path, pool: Pool
) -> dict[Key, bytes | str]:
    """Videos are kept in `folder`, so that a rerun needn't film them again."""
    paths = {it.key: folder / _file_name(it) for it in records}
    videos: dict[Key, bytes | str] = {}
    jobs = []
    for record in records:
        if record.targets is None:
            videos[record.key] = "its record holds no targets to act on"
        elif paths[record.key].exists():
            with reading(folder):
                videos[record.key] = paths[record.key].read_bytes()
        else:
            jobs.append((settings, record))
    for (_, record), video in pool.map(_film_one, jobs):
        videos[record.key] = video if isinstance(video, bytes) else str(video)
        if isinstance(video, bytes):
            with reading(folder), atomic_path(paths[record.key]) as scratch:
                scratch.write_bytes(video)
    return videos


def _file_name(record: Record) -> str:
    """Another attempt at the same episode gets another name."""
    digest = zlib.crc32(record.model_dump_json().encode())
    return f"{record.split}-{record.episode}-{digest:08x}.mp4"


def _film_one(job: tuple[EvalSettings, Record]) -> bytes | str:
    settings, record = job
    try:
        session = Session(thor=settings.thor)
        with closing(session.world):
            session.load(settings.spec(*record.key))
            if settings.expert:
                session.lift_the_list()
            video = filmed(session, Trace(record.actions, record.targets or ()))
            if session.score() != record.score:
                return (
                    "the same actions gave another score, so this is not the world that it ran in"
                )
    except ScoutError as error:  # the scores are safe, and their report matters more
        return str(error)
    return video
