"""`scout train`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from scout.cli.options import Alfred, Config
from scout.core.errors import InputError
from scout.core.files import shipped

train = typer.Typer(help="Train a model, and print its figures.", no_args_is_help=True)
Out = Annotated[Path, typer.Option(help="The weights file to write.")]


@train.command()
def language(out: Out, alfred: Alfred = None, config: Config = None) -> None:
    """The goal parser, from ALFRED's train split."""
    from scout.training.language import train_language

    if alfred is None:
        raise InputError("training needs --alfred, or SCOUT_ALFRED")
    figures = train_language(alfred, config or shipped("config") / "language.yaml", out)
    typer.echo(json.dumps(figures, indent=2))


@train.command()
def perception(
    frames: Annotated[Path, typer.Option(help="The folder that `scout collect` wrote.")],
    checkpoints: Annotated[Path, typer.Option(help="A folder for progress. A rerun resumes.")],
    out: Out,
    config: Config = None,
) -> None:
    """The scene model and the short-term planner."""
    from scout.training.config import PerceptionConfig
    from scout.training.perception import train_perception

    settings = PerceptionConfig.read(config or shipped("config") / "perception.yaml")
    typer.echo(json.dumps(train_perception(settings, frames, checkpoints, out), indent=2))
