"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Alfred = Annotated[Path | None, typer.Option(envvar="SCOUT_ALFRED", help="An ALFRED checkout.")]
Rooms = Annotated[Path | None, typer.Option(envvar="SCOUT_ROOMS", help="A folder of iTHOR rooms.")]
Room = Annotated[
    Path | None, typer.Option(help="A glTF room of your own, in place of a generated one.")
]
Workers = Annotated[int, typer.Option(min=0, help="Processes to run; 0 is one a core.")]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
Config = Annotated[Path | None, typer.Option(help="A YAML file; by default the shipped model's.")]
Weights = Annotated[
    Path | None, typer.Option(help="Perception weights; by default the shipped ones.")
]
