"""`scout segment`"""

import os
from pathlib import Path
from typing import Annotated

import typer

from scout.cli.options import BackendOption, PrecisionOption
from scout.cli.options import Weights as WeightsOption
from scout.core.errors import InputError
from scout.runtime.compute import Backend, Compute, Precision


def segment(
    images: Annotated[list[Path], typer.Argument(help="Pictures of any size.")],
    out: Annotated[Path, typer.Option(help="The folder for NAME.npz and NAME.overlay.png.")],
    weights: WeightsOption = None,
    backend: BackendOption = Backend.AUTO,
    precision: PrecisionOption = Precision.AUTO,
) -> None:
    """Find each category's pixels in pictures, with no pose or map."""
    from tqdm import tqdm

    from scout.runtime.weights import Weights
    from scout.scene.mask_files import write_masks, write_overlay
    from scout.scene.pictures import Segmenter, read_picture

    named: dict[str, Path] = {}
    for path in images:
        if (other := named.setdefault(path.stem, path)) != path:
            raise InputError(f"{other} and {path} would both be written as {path.stem}.npz")
    threads = len(os.sched_getaffinity(0))
    segmenter = Segmenter(Weights.load(weights), threads, Compute(backend, precision))
    categories, unread = segmenter.config.categories, []
    for name, path in tqdm(named.items(), unit="picture", delay=2):
        try:
            rgb = read_picture(path)
        except InputError as error:
            unread.append(str(error))
            continue
        labels = segmenter.segment(rgb)
        write_masks(out / f"{name}.npz", labels, categories)
        write_overlay(out / f"{name}.overlay.png", rgb, labels, categories)
    if unread:
        raise InputError("\n".join(unread))
