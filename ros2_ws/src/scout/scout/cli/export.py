"""`scout export`"""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scout.cli import options
from scout.core.errors import InputError
from scout.runtime.compute import Precision

if TYPE_CHECKING:
    from scout.runtime.weights import Weights


class Target(StrEnum):
    ONNX = "onnx"
    TENSORRT = "tensorrt"


def export(
    out: Annotated[Path, typer.Option(help="The folder for each stage's files.")],
    target: Annotated[
        Target, typer.Option(case_sensitive=False, help="tensorrt adds engines to the ONNX files.")
    ] = Target.ONNX,
    sm: Annotated[
        int | None,
        typer.Option(help="Build for this GPU, present or not: 89 is an RTX 4090."),
    ] = None,
    weights: options.Weights = None,
    preset: Annotated[
        str,
        typer.Option(
            help="compact, paper or a YAML file. If not the shipped one, it is untrained."
        ),
    ] = "",
    precision: Annotated[
        Precision, typer.Option(case_sensitive=False, help="half is FP16. int8 is for CPUs.")
    ] = Precision.HALF,
    as_json: options.Json = False,
) -> None:
    """Write the networks as ONNX files or TensorRT engines, with outputs to check them against."""
    from scout.runtime.deployment import write_engines, write_onnx

    if sm is not None and target is Target.ONNX:
        raise InputError("--sm needs --target tensorrt")
    if weights and preset:
        raise InputError("a weights file carries its own config: drop --preset")
    chosen = _weights(weights, preset)
    if target is Target.ONNX:
        files = write_onnx(chosen, precision, out)
    else:
        files = write_engines(chosen, precision, sm, out)
    for line in [json.dumps([str(it) for it in files])] if as_json else files:
        typer.echo(line)


def _weights(path: Path | None, preset: str) -> "Weights":
    from scout.runtime.weights import Weights

    weights = Weights.load(path)
    if preset:
        from scout.runtime.untrained import untrained
        from scout.training.config import PerceptionConfig

        if (network := PerceptionConfig.named(preset).network) != weights.config:
            typer.echo(f"No trained weights of {preset} ship, so these are random", err=True)
            return untrained(network)
    return weights
