"""`scout collect`"""

from pathlib import Path
from typing import Annotated

import typer

from scout.cli.options import Alfred, Config, Rooms, Workers
from scout.core.files import shipped


def collect(
    out: Annotated[Path, typer.Option(help="The folder for the frames. A rerun resumes.")],
    alfred: Alfred = None,
    rooms: Rooms = None,
    config: Config = None,
    workers: Workers = 0,
) -> None:
    """Gather labelled frames from the train rooms, for `scout train perception`."""
    from scout.rollout.tasks import data_folders
    from scout.training.collect import collect as collect_frames
    from scout.training.config import PerceptionConfig

    settings = PerceptionConfig.read(config or shipped("config") / "perception.yaml")
    collect_frames(settings, *data_folders(alfred, rooms), out, workers)
