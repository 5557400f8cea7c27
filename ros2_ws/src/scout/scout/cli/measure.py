"""`scout measure`"""

import json
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scout.cli.options import Alfred, Rooms, Weights, Workers

if TYPE_CHECKING:
    from scout.rollout.tasks import TaskSpec

measure = typer.Typer(help="Print perception's figures, as JSON.", no_args_is_help=True)
Split = Annotated[str, typer.Option(help="train, valid_seen or valid_unseen.")]


@measure.command()
def accuracy(
    split: Split,
    sample: Annotated[int | None, typer.Option(min=1, help="Only this many trajectories.")] = None,
    alfred: Alfred = None,
    rooms: Rooms = None,
    weights: Weights = None,
    workers: Workers = 0,
) -> None:
    """Masks, map, free space and manipulability, along the experts' trajectories."""
    from scout.evaluation.perception.trajectories import trajectory_figures
    from scout.rollout.workers import LocalPool

    specs = _trajectories(split, sample, alfred, rooms)
    with closing(LocalPool(workers)) as pool:
        _show(trajectory_figures(specs, weights, pool))


@measure.command()
def memory(
    split: Split,
    sample: Annotated[int, typer.Option(min=1, help="How many episodes' rooms to walk.")] = 4,
    alfred: Alfred = None,
    rooms: Rooms = None,
    weights: Weights = None,
) -> None:
    """The map after a long walk, after an object has moved, and from an oblique view."""
    from scout.evaluation.perception.memory import memory_figures

    _show(memory_figures(_trajectories(split, sample, alfred, rooms), weights))


@measure.command()
def objects(
    split: Split,
    sample: Annotated[int, typer.Option(min=1, help="How many episodes' rooms to tour.")] = 12,
    alfred: Alfred = None,
    rooms: Rooms = None,
    weights: Weights = None,
    workers: Workers = 0,
) -> None:
    """The object memory after a full tour: duplicates, what it found, and its boxes."""
    from scout.evaluation.perception.tours import tour_figures
    from scout.rollout.workers import LocalPool

    specs = _trajectories(split, sample, alfred, rooms)
    with closing(LocalPool(workers)) as pool:
        _show(tour_figures(specs, weights, pool))


@measure.command()
def transfer(
    frames: Annotated[Path, typer.Argument(help="Unity's NAME.png, with metadata in NAME.json.")],
    rooms: Rooms = None,
    weights: Weights = None,
) -> None:
    """Masks on Unity's frames, against masks on ours from the same poses."""
    from scout.evaluation.perception.transfer import transfer_figures
    from scout.rollout.tasks import rooms_folder

    _show(transfer_figures(frames, rooms_folder(rooms), weights))


def _trajectories(
    split: str, sample: int | None, alfred: Path | None, rooms: Path | None
) -> list["TaskSpec"]:
    from scout.evaluation.perception.sampling import spread_over_rooms
    from scout.rollout.tasks import alfred_folder, rooms_folder

    return spread_over_rooms(alfred_folder(alfred), rooms_folder(rooms), split, sample)


def _show(figures: object) -> None:
    rounded = json.loads(json.dumps(figures), parse_float=lambda it: round(float(it), 3))
    typer.echo(json.dumps(rounded, indent=2))
