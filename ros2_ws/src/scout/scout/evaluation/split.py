"""Scores a split. Each finished episode is saved at once, so a killed run resumes."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from scout.alfred.conditions import WorldState, goal_conditions
from scout.alfred.episodes import Episode, load_split
from scout.alfred.metrics import EpisodeScore, summarise
from scout.core.errors import InputError, ScoutError
from scout.core.files import atomic_path, read_json, reading, write_json
from scout.rollout.expert import ExpertRunner
from scout.rollout.runner import LocalRunner, Rollout
from scout.rollout.tasks import TaskSpec, load_episode
from scout.rollout.workers import in_parallel
from scout.runtime.weights import Weights

Record = dict[str, Any]
Run = Callable[[TaskSpec, bool], Rollout]

_FORMAT = {"format": "scout-evaluation", "version": 1, "world": "built-in simulator"}


@dataclass(frozen=True)
class EvalSettings:
    alfred: Path
    rooms: Path
    split: str
    sample: int | None = None
    seed: int = 0
    goal_only: bool = False
    oracles: tuple[str, ...] = ()
    weights: Path | None = None
    expert: bool = False


def evaluate(settings: EvalSettings, out: Path, workers: int = 0, run: Run | None = None) -> Record:
    """Writes `episodes.jsonl` and `summary.json`. `run` replaces the local workers."""
    episodes = load_split(settings.alfred, settings.split)
    chosen = _chosen(episodes, settings)
    header = _claim(out, settings, via="ros" if run else "process")
    log = out / "episodes.jsonl"
    records = _read_finished(log)
    specs = [
        TaskSpec(alfred=settings.alfred, rooms=settings.rooms, split=settings.split, episode=index)
        for index in chosen
        if index not in records
    ]
    started = time.monotonic()
    with log.open("a") as file:
        results = _results(specs, settings, workers, run)
        for record in tqdm(results, total=len(chosen), initial=len(records), unit="episode"):
            records[record["episode"]] = record
            print(json.dumps(record), file=file, flush=True)
    summary = header | _summary(list(records.values()))
    if specs:
        steps = sum(records[spec.episode]["steps"] for spec in specs)
        summary["steps_per_s"] = round(steps / (time.monotonic() - started), 1)
    elif (out / "summary.json").exists():
        summary = read_json(out / "summary.json") | summary
    write_json(out / "summary.json", summary)
    return summary


def _chosen(episodes: Sequence[Episode], settings: EvalSettings) -> list[int]:
    """Ordered by room, so that each is loaded once."""
    sampled = np.random.default_rng(settings.seed).permutation(len(episodes))[: settings.sample]
    return sorted(sampled.tolist(), key=lambda index: (episodes[index].room_name, index))


def _claim(out: Path, settings: EvalSettings, via: str) -> Record:
    """Refuses a folder that holds another run's episodes."""
    header = _FORMAT | {
        key: getattr(settings, key) for key in ("split", "sample", "seed", "goal_only", "expert")
    }
    header |= {
        "oracles": sorted(settings.oracles),
        "via": via,
        "weights": Weights.load(settings.weights).digest()[:16],
    }
    path = out / "run.json"
    if path.exists():
        earlier = read_json(path)
        if differing := [key for key, value in header.items() if earlier.get(key) != value]:
            raise InputError(
                f"{out} holds a run with another {', '.join(differing)}: choose a new --out"
            )
    elif (out / "episodes.jsonl").exists():
        raise InputError(f"{out} holds an episodes.jsonl of unknown origin: choose a new --out")
    with reading(out):
        write_json(path, header)
    return header


def _read_finished(log: Path) -> dict[int, Record]:
    """Drops a last line that a kill cut short."""
    if not log.exists():
        return {}
    with reading(log):
        whole, newline, _ = log.read_text().rpartition("\n")
        records = [json.loads(line) for line in whole.splitlines()]
        with atomic_path(log) as scratch:
            scratch.write_text(whole + newline)
        return {record["episode"]: record for record in records}


def _results(
    specs: Sequence[TaskSpec], settings: EvalSettings, workers: int, run: Run | None
) -> Iterator[Record]:
    if run:
        return (_record(settings, spec, run) for spec in specs)
    return in_parallel(partial(_record, settings), specs, workers)


@cache
def _local_run(settings: EvalSettings) -> Run:
    if settings.expert:
        return ExpertRunner().run
    return LocalRunner(oracles=settings.oracles, weights=settings.weights).run


def _record(settings: EvalSettings, spec: TaskSpec, run: Run | None = None) -> Record:
    episode, run = load_episode(spec), run or _local_run(settings)
    record = {
        "episode": spec.episode,
        "id": episode.id,
        "room": episode.room_name,
        "task_type": episode.goal.task_type,
    }
    try:
        rollout = run(spec, settings.goal_only)
    except ScoutError:
        raise  # bad data or set-up would spoil every episode
    except Exception as error:  # a bug costs its episode, and is listed in the summary
        conditions = len(goal_conditions(episode.goal, WorldState(frozenset(), {})))
        score = EpisodeScore(False, 0, conditions, 0, 0, episode.expert_length)
        return record | asdict(score) | {"result": "error", "message": repr(error), "actions": []}
    return record | asdict(rollout.score) | asdict(rollout.report) | {"actions": rollout.actions}


def _summary(records: Sequence[Record]) -> Record:
    scores = [EpisodeScore(*(it[field.name] for field in fields(EpisodeScore))) for it in records]
    by_type = defaultdict(list)
    for record, score in zip(records, scores, strict=True):
        by_type[str(record["task_type"])].append(score)
    return summarise(scores) | {
        "by_task_type": {name: summarise(group) for name, group in sorted(by_type.items())},
        "errors": sorted(it["id"] for it in records if it["result"] == "error"),
    }
