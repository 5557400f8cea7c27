"""`scout bench`"""

import json
from typing import Annotated

import typer

from scout.cli.options import Alfred, Json, Rooms


def bench(
    frames: Annotated[int, typer.Option(min=1, max=5000, help="Frames of a seeded walk.")] = 200,
    threads: Annotated[int, typer.Option(min=1, help="For the networks.")] = 1,
    ros: Annotated[bool, typer.Option(help="Time the round trip over DDS too.")] = True,
    split: Annotated[
        str, typer.Option(help="Walk in an ALFRED episode's room, not a generated one.")
    ] = "",
    episode: Annotated[int, typer.Option(min=0, help="Index in the split.")] = 0,
    alfred: Alfred = None,
    rooms: Rooms = None,
    as_json: Json = False,
) -> None:
    """Time the simulator, each network, each planner and the ROS round trip."""
    from scout.evaluation.bench import benchmark
    from scout.rollout.tasks import TaskSpec

    round_trips = None
    if ros:
        from scout.ros import timing

        round_trips = timing.round_trips
    spec = TaskSpec(alfred=alfred, rooms=rooms, split=split, episode=episode)
    report = benchmark(spec, frames, threads, round_trips)
    if as_json:
        typer.echo(json.dumps(report))
        return
    typer.echo("{frames} frames of {room}; {threads} of {cores} cores, {cpu}".format(**report))
    typer.echo(f"{'ms':<32}{'median':>8}{'p99':>8}")
    for name, it in report["timings"].items():
        typer.echo(f"{name:<32}{it['median_ms']:>8.2f}{it['p99_ms']:>8.2f}")
