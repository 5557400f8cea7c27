"""`scout bench`"""

import json
import os
from typing import Annotated

import typer

from scout.cli.options import Alfred, BackendOption, Json, PrecisionOption, Rooms
from scout.runtime.compute import Backend, Compute, Precision


def bench(
    frames: Annotated[int, typer.Option(min=1, max=5000, help="Frames of a seeded walk.")] = 200,
    threads: Annotated[
        int, typer.Option(min=0, max=1024, help="For the networks. 0 is one a core, up to two.")
    ] = 0,
    ros: Annotated[bool, typer.Option(help="Time the ROS nodes.")] = True,
    baselines: Annotated[
        bool, typer.Option(help="Time the shipped model and the paper's in eager PyTorch.")
    ] = True,
    commands: Annotated[bool, typer.Option(help="Time other commands, launch to exit.")] = True,
    first_start: Annotated[
        bool, typer.Option("--first-start", help="Time a command with no engine cached too.")
    ] = False,
    split: Annotated[
        str, typer.Option(help="Walk in an ALFRED episode's room, not a generated bathroom.")
    ] = "",
    episode: Annotated[int, typer.Option(min=0, help="Index in the split.")] = 0,
    alfred: Alfred = None,
    rooms: Rooms = None,
    backend: BackendOption = Backend.AUTO,
    precision: PrecisionOption = Precision.AUTO,
    as_json: Json = False,
) -> None:
    """Time each feature through the library, the command line and ROS."""
    if first_start and not commands:
        raise typer.BadParameter("--first-start times a command: leave out --no-commands")
    from scout.evaluation.bench.run import benchmark
    from scout.evaluation.bench.table import table
    from scout.rollout.tasks import TaskSpec

    time_ros = None
    if ros:
        from scout.ros import timing

        time_ros = timing.time_ros
    report = benchmark(
        TaskSpec(alfred=alfred, rooms=rooms, split=split, episode=episode),
        frames,
        threads or min(2, len(os.sched_getaffinity(0))),
        Compute(backend, precision),
        time_ros=time_ros,
        baselines=baselines,
        commands=commands,
        first_start=first_start,
    )
    typer.echo(json.dumps(report) if as_json else "\n".join(table(report)))
