"""`scout train`"""

import json
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scout.cli.options import Alfred, Config, Preset, Rooms, Weights, Workers
from scout.core.errors import InputError
from scout.core.files import shipped

train = typer.Typer(help="Train a model, and print its figures.", no_args_is_help=True)
Out = Annotated[Path, typer.Option(help="The weights file to write.")]


@train.command()
def language(
    out: Out,
    alfred: Alfred = None,
    config: Config = None,
    checkpoints: Annotated[
        Path | None,
        typer.Option(help="A folder for progress. A rerun resumes. [default: OUT.progress]"),
    ] = None,
) -> None:
    """The goal parser, from ALFRED's train split."""
    from scout.training.language.pipeline import train_language

    if alfred is None:
        raise InputError("training needs --alfred, or SCOUT_ALFRED")
    config = config or shipped("config") / "language.yaml"
    figures = train_language(alfred, config, out, checkpoints or Path(f"{out}.progress"))
    typer.echo(json.dumps(figures, indent=2))


@train.command()
def reasoner(
    checkpoints: Annotated[
        Path, typer.Option(help="A folder for the searches and for progress. A rerun resumes.")
    ],
    out: Out,
    alfred: Alfred = None,
    rooms: Rooms = None,
    config: Config = None,
    weights: Weights = None,
    workers: Workers = 0,
) -> None:
    """Learned exploration, from searches that it first collects in the train rooms."""
    from scout.rollout.tasks import alfred_folder, rooms_folder
    from scout.rollout.workers import LocalPool
    from scout.training.exploration.collect import collect_searches
    from scout.training.exploration.config import ReasonerConfig
    from scout.training.exploration.pipeline import train_reasoner

    settings = ReasonerConfig.read(config or shipped("config") / "reasoner.yaml")
    data = alfred_folder(alfred), rooms_folder(rooms)
    with closing(LocalPool(workers)) as pool:
        searches = collect_searches(settings, *data, weights, checkpoints / "searches", pool)
    typer.echo(json.dumps(train_reasoner(settings, searches, checkpoints, out), indent=2))


class Device(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"


@train.command()
def perception(
    frames: Annotated[
        list[Path], typer.Option(help="A folder that `scout collect` wrote. May be repeated.")
    ],
    checkpoints: Annotated[Path, typer.Option(help="A folder for progress. A rerun resumes.")],
    out: Out,
    config: Preset = "compact",
    start_from: Annotated[
        Path | None, typer.Option(help="Weights to go on from: a file, or `shipped`.")
    ] = None,
    device: Annotated[Device | None, typer.Option(help="By default a GPU, if any.")] = None,
) -> None:
    """The scene model and the short-term planner."""
    from scout.training.config import PerceptionConfig
    from scout.training.perception import train_perception
    from scout.training.ranks import joined

    settings = PerceptionConfig.named(config)
    if start_from == Path("shipped"):
        start_from = shipped("models") / "perception.safetensors"
    with joined(device) as ranks:
        figures = train_perception(settings, frames, checkpoints, out, ranks, start_from)
    if ranks.leads:
        typer.echo(json.dumps(figures, indent=2))


@train.command()
def int8(
    frames: Annotated[Path, typer.Option(help="A folder that `scout collect` wrote.")],
    out: Out,
    weights: Weights = None,
) -> None:
    """INT8's ranges, for perception weights that have none or are to see other pictures."""
    from scout.runtime import weights as perception
    from scout.training.calibration import calibrated, precision_figures
    from scout.training.shards import load_shards

    if not (shards := load_shards([frames / "train"])):
        raise InputError(f"{frames / 'train'} holds no frames: run `scout collect` first")
    calibrated(perception.Weights.load(weights), shards).save(out)
    held_out = load_shards([frames / "held_out"])
    figures = precision_figures(perception.Weights.load(out), held_out) if held_out else {}
    typer.echo(json.dumps(figures, indent=2))
