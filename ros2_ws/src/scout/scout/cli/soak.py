"""`scout soak`"""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from scout.cli.options import Alfred, GraphWorld, GraphWorldName, Json, Rooms


def soak(
    tasks: Annotated[int, typer.Option(min=1, max=100_000, help="How many to do.")] = 200,
    world: GraphWorld = GraphWorldName.BUILT_IN,
    max_steps: Annotated[int, typer.Option(min=1, max=10**9, help="For each task.")] = 1000,
    split: Annotated[
        str, typer.Option(help="Take them from this ALFRED split, not from generated rooms.")
    ] = "",
    alfred: Alfred = None,
    rooms: Rooms = None,
    as_json: Json = False,
) -> None:
    """Do pick-and-place tasks on one running graph, and report successes and memory.

    The exit status is 1 if a node's memory grows, or a task ends in a fault of the graph.
    """
    from scout.ros import signals

    if world is GraphWorldName.THOR:
        raise typer.BadParameter("the soak runs on built-in or mock-robot")
    signals.interrupt_once()
    with signals.deferred():
        from scout.rollout.pick_and_place import pick_and_place_tasks
        from scout.ros.soak import run_soak

    specs = pick_and_place_tasks(tasks, split, alfred, rooms)
    report = run_soak(world, specs, max_steps, lambda line: typer.echo(line, err=True))
    if as_json:
        typer.echo(json.dumps(asdict(report)))
    else:
        typer.echo(f"{report.tasks} tasks in {report.seconds:.0f} s: SR {report.sr:.1f}%")
        typer.echo(f"{report.collisions} collisions, {report.faults} faults")
        typer.echo(f"{'resident MB':<22}{'early':>8}{'late':>8}")
        for name, it in report.memory.items():
            verdict = "" if it.flat else "  grows"
            typer.echo(f"{name:<22}{it.early_mb:>8.1f}{it.late_mb:>8.1f}{verdict}")
    flat = all(it.flat for it in report.memory.values())
    raise typer.Exit(0 if flat and not report.faults else 1)
