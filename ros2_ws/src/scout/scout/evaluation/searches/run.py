"""Scores a benchmark: runs the episodes that the folder lacks, and sums them up."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tqdm import tqdm

from scout.core.errors import InputError
from scout.core.files import write_json
from scout.evaluation.folder import FORMAT, RunFolder
from scout.evaluation.searches.episode import SearchJob, run_episode
from scout.evaluation.searches.kinds import Benchmark
from scout.evaluation.searches.records import SearchRecord, figures_of
from scout.evaluation.settings import EvalSettings
from scout.evaluation.split import chosen_episodes
from scout.rollout.workers import Pool, answers_of


def score_searches(
    settings: EvalSettings, benchmark: Benchmark, out: Path, pool: Pool
) -> dict[str, Any]:
    """An episode of ALFRED gives the room, its objects and the start."""
    if settings.thor or not settings.runs_scout or settings.oracles or settings.goal_only:
        raise InputError(
            f"--benchmark {benchmark} runs SCOUT in the built-in simulator: "
            "drop --world, --expert, --agent, --oracle and --goal-only"
        )
    keys, folder = chosen_episodes(settings).keys(), RunFolder(out, SearchRecord)
    with folder.claimed(settings.header("process") | {"benchmark": benchmark}, keys) as header:
        jobs = [SearchJob(settings, benchmark, it, out) for it in keys if it not in folder.records]
        answers, done = answers_of(pool, run_episode, jobs), len(keys) - len(jobs)
        for record in tqdm(answers, total=len(keys), initial=done, unit="episode"):
            folder.add([record])
        summary = FORMAT | header | figures_of([folder.records[it] for it in keys])
        write_json(out / "summary.json", summary)
    return summary


def described(summary: dict[str, Any], out: Path) -> Iterator[str]:
    yield f"{summary['goals']} goals in {summary['split']}, in the built-in simulator; see {out}"
    for name, it in ({"all": summary} | summary["by_kind"]).items():
        yield f"{name:<12} SR {it['sr']:.1f}%  SPL {it['spl']:.1f}%  {it['steps']:.1f} steps"
    if known := summary.get("seen_before"):
        kept, forgotten = known["kept"]["path_m"], known["forgotten"]["path_m"]
        count = known["reached_both_ways"]
        yield f"To {count} goals seen before: {kept} m, and {forgotten} m with no memory"
