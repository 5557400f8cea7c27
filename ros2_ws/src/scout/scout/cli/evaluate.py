"""`scout eval`"""

import json
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scout.cli.options import Alfred, Json, Rooms, Weights, Workers
from scout.core.errors import InputError


class Via(StrEnum):
    PROCESS = "process"
    ROS = "ros"


def evaluate(
    split: Annotated[str, typer.Option(help="train, valid_seen or valid_unseen.")],
    out: Annotated[
        Path | None,
        typer.Option(help="A rerun into this folder resumes. [default: a new one in runs/]"),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, help="Run this many episodes, not all.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the sample.")] = 0,
    goal_only: Annotated[
        bool, typer.Option("--goal-only", help="Withhold the step-by-step text.")
    ] = False,
    oracle: Annotated[
        str, typer.Option(help="For diagnosis: perception, language or both, with a comma.")
    ] = "",
    expert: Annotated[
        bool, typer.Option("--expert", help="Replay the expert's plan, not the agent.")
    ] = False,
    via: Annotated[
        Via, typer.Option(help="In one process a core, or through the five nodes.")
    ] = Via.PROCESS,
    alfred: Alfred = None,
    rooms: Rooms = None,
    weights: Weights = None,
    workers: Workers = 0,
    as_json: Json = False,
) -> None:
    """Score ALFRED's episodes in the built-in simulator."""
    from datetime import datetime

    from scout.evaluation.split import EvalSettings
    from scout.evaluation.split import evaluate as score_split
    from scout.rollout.oracle import oracles_named
    from scout.rollout.tasks import data_folders

    oracles = oracles_named(oracle)
    settings = EvalSettings(
        *data_folders(alfred, rooms), split, sample, seed, goal_only, oracles, weights, expert
    )
    out = out or Path("runs") / f"{split}-{datetime.now():%Y%m%d-%H%M%S}"
    with ExitStack() as stack:
        run = None
        if via is Via.ROS:
            if oracles or weights or expert:
                raise InputError(
                    "--via ros runs the shipped agent: drop --oracle, --weights and --expert"
                )
            from scout.ros.runner import RosRunner

            run = stack.enter_context(RosRunner()).run
        summary = score_split(settings, out, workers, run)
    if as_json:
        typer.echo(json.dumps(summary))
        return
    typer.echo(f"{summary['episodes']} episodes of {split}, in the built-in simulator; see {out}")
    typer.echo(
        "  ".join(f"{name.upper()} {summary[name]:.1f}%" for name in ("sr", "gc", "plwsr", "plwgc"))
    )
    if summary["errors"]:
        typer.echo(f"{len(summary['errors'])} episodes raised an error, and count as failures")
