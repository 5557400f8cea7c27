"""Scores splits: chooses the episodes, runs those that the folder lacks, and reports."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from scout.alfred.episodes import TEST_SPLITS, Episode, load_split
from scout.core.errors import InputError
from scout.core.files import read_json, reading, write_json
from scout.evaluation.folder import FORMAT, RunFolder
from scout.evaluation.jobs import Job, Run, failed, jobs_for, run_job
from scout.evaluation.leaderboard import write_leaderboard
from scout.evaluation.records import ERROR, Key, Record
from scout.evaluation.replays import Replay, ReplayChoice, film, some_failures
from scout.evaluation.report import write_report
from scout.evaluation.settings import EvalSettings
from scout.evaluation.summary import Summary, summary_of
from scout.rollout.workers import Pool, WorkerDiedError

_TEST_EPISODES = dict(zip(TEST_SPLITS, (1533, 1529), strict=True))


def evaluate(
    settings: EvalSettings,
    out: Path,
    pool: Pool,
    run: Run | None = None,
    replays: ReplayChoice | None = None,
) -> Summary:
    """Writes `episodes.jsonl`, `summary.json` and `report.html`.

    `run` is the graph of ROS nodes, which takes the episodes in place of the pool.
    """
    episodes, replays = chosen_episodes(settings), replays or ReplayChoice()
    shown = replays.keys(episodes)
    wanted, folder = settings.header(via="ros" if run else "process"), RunFolder(out, Record)
    with folder.claimed(wanted, episodes.keys()) as header:
        missing = (it for it in episodes.items() if it[0] not in folder.records)
        jobs = jobs_for(settings, missing, share=not run)
        speed = _run(jobs, folder, pool, run, len(episodes)) if jobs else _earlier_speed(out)
        records = [folder.records[key] for key in sorted(episodes)]
        summary: Summary = FORMAT | header | summary_of(records, settings) | {"steps_per_s": speed}
        if settings.for_leaderboard:
            counts = {name: it["episodes"] for name, it in summary["by_split"].items()}
            summary["leaderboard"] = write_leaderboard(out, records).name
            summary["complete"] = counts == _TEST_EPISODES
        write_json(out / "summary.json", summary)

        if header != wanted and (out / "report.html").exists():
            return summary  # this simulator can't film what an earlier one did
        shown += some_failures(records, replays.failures, besides=shown)
        shown = shown if header == wanted else []
        videos = film([folder.records[key] for key in shown], settings, out / "replays", pool)
        films = [Replay(folder.records[it], episodes[it].instruction, videos[it]) for it in shown]
        write_report(out / "report.html", summary, records, films)
    return summary


def chosen_episodes(settings: EvalSettings) -> dict[Key, Episode]:
    """Ordered by room, so that each is loaded once."""
    chosen: dict[Key, Episode] = {}
    for split in settings.splits:
        episodes = load_split(settings.alfred, split)
        for seed in settings.seeds:
            sample = np.random.default_rng(seed).permutation(len(episodes))[: settings.sample]
            chosen |= {Key(split, index, seed): episodes[index] for index in sample.tolist()}
    if not chosen:
        raise InputError(f"{settings.alfred} lists no episode of {', '.join(settings.splits)}")
    return dict(sorted(chosen.items(), key=lambda it: (it[1].room_name, it[0])))


def _run(
    jobs: Sequence[Job], folder: RunFolder[Record], pool: Pool, run: Run | None, total: int
) -> float:
    """Returns the steps a second."""
    started, steps = time.monotonic(), 0
    answers = ((job, run_job(job, run)) for job in jobs) if run else pool.map(run_job, jobs)
    done = total - sum(len(job.keys) for job in jobs)
    with tqdm(total=total, initial=done, unit="episode") as progress:
        for job, records in answers:
            if isinstance(records, WorkerDiedError):
                records = failed(job, f"{records}, on the retry too")
            folder.add(records)
            for record in {it.actions: it for it in records}.values():
                steps += record.steps
                if record.result == ERROR:
                    tqdm.write(f"{record.id}: {record.message}", sys.stderr)
            progress.update(len(records))
    return round(steps / (time.monotonic() - started), 1)


def _earlier_speed(out: Path) -> float | None:
    path = out / "summary.json"
    with reading(path):
        return dict(read_json(path)).get("steps_per_s") if path.exists() else None
