"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scout.policy.tactics import Explore, Policy
from scout.runtime.compute import Backend, Precision
from scout.worlds.thor.settings import EXECUTABLE_VARIABLE, WorldName

Alfred = Annotated[Path | None, typer.Option(envvar="SCOUT_ALFRED", help="An ALFRED checkout.")]
Rooms = Annotated[Path | None, typer.Option(envvar="SCOUT_ROOMS", help="A folder of iTHOR rooms.")]
Room = Annotated[
    Path | None, typer.Option(help="A glTF room of your own, in place of a generated one.")
]
Workers = Annotated[int, typer.Option(min=0, help="Processes to run; 0 is one a core.")]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
Config = Annotated[Path | None, typer.Option(help="A YAML file; by default the shipped model's.")]
Preset = Annotated[str, typer.Option(help="compact, paper, finetune, or a YAML file like theirs.")]
Weights = Annotated[
    Path | None, typer.Option(help="Perception weights; by default the shipped ones.")
]
BackendOption = Annotated[
    Backend,
    typer.Option(
        case_sensitive=False, help="Runs the networks. auto: tensorrt, torch-cuda, then openvino."
    ),
]
PrecisionOption = Annotated[
    Precision, typer.Option(case_sensitive=False, help="Of the networks. auto is the fastest.")
]
ExploreOption = Annotated[
    Explore, typer.Option(case_sensitive=False, help="How the robot chooses where to look next.")
]
PolicyOption = Annotated[
    Policy,
    typer.Option(
        case_sensitive=False, help="SCOUT's own, that with no interruptions, or the paper's."
    ),
]
Ray = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on this Ray cluster: HOST:PORT, or auto."),
]
Namespace = Annotated[str, typer.Option(help="SCOUT's namespace.")]
Robot = Annotated[
    str, typer.Option(help="A robot file, or an example's name: stretch or usb_base.")
]
World = Annotated[
    WorldName, typer.Option(case_sensitive=False, help="The built-in simulator, or AI2-THOR 2.1.0.")
]
ThorExecutable = Annotated[
    Path | None,
    typer.Option(
        envvar=EXECUTABLE_VARIABLE, help="Unity's build; by default the client fetches it."
    ),
]
ThorTimeout = Annotated[float, typer.Option(help="Seconds that AI2-THOR gets to start or answer.")]


class GraphWorldName(StrEnum):
    BUILT_IN = "built-in"
    THOR = "thor"
    MOCK_ROBOT = "mock-robot"


GraphWorld = Annotated[
    GraphWorldName,
    typer.Option(case_sensitive=False, help="A simulator on a grid, or a mock of a real robot."),
]
