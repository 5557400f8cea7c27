"""What `scout segment` writes for a picture: its masks, and an overlay that names them."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from scout.core.arrays import Array, Bytes
from scout.core.files import atomic_path, reading

_FORMAT = b"scout-masks 1"
_LEAST_NAMED_DEPTH = 2  # pixels from a region's edge to its middle. Names would bury the specks


def write_masks(path: Path, labels: Array, categories: Sequence[str]) -> None:
    """An .npz file with a boolean mask for each category that is there, but for `Other`."""
    with (
        reading(path),
        atomic_path(path) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.comment = _FORMAT
        for index in _found(labels):
            with archive.open(f"{categories[index]}.npy", "w") as member:
                np.save(member, labels == index)


def write_overlay(path: Path, rgb: Bytes, labels: Array, categories: Sequence[str]) -> None:
    hues = (np.arange(256) * 0.618 % 1 * 180).astype(np.uint8)
    palette = cv2.cvtColor(np.insert(hues[None, :, None], [1, 1], 230, 2), cv2.COLOR_HSV2BGR)
    picture = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    tinted = cv2.addWeighted(picture, 0.55, cv2.LUT(cv2.merge([labels] * 3), palette), 0.45, 0)
    cv2.copyTo(tinted, labels, picture)
    scale = max(min(labels.shape) / 900, 0.33)
    step = max(min(labels.shape) // 300, 1)
    coarse = labels[::step, ::step]
    for index in _found(coarse):
        depths = cv2.distanceTransform((coarse == index).view(np.uint8), cv2.DIST_L1, 3)
        _, depth, _, (x, y) = cv2.minMaxLoc(depths)
        if depth > _LEAST_NAMED_DEPTH:
            _name(picture, categories[index], x * step, y * step, scale)
    with reading(path), atomic_path(path) as scratch:
        cv2.imencode(path.suffix, picture)[1].tofile(scratch)


def _name(picture: Array, text: str, x: int, y: int, scale: float) -> None:
    font, stroke = cv2.FONT_HERSHEY_SIMPLEX, max(round(scale), 1)
    (width, height), _ = cv2.getTextSize(text, font, scale, stroke)
    left, bottom = max(min(x - width // 2, picture.shape[1] - width), 0), max(y, height)
    cv2.rectangle(picture, (left, bottom - height), (left + width, bottom + 2), (0, 0, 0), -1)
    cv2.putText(picture, text, (left, bottom), font, scale, (255, 255, 255), stroke, cv2.LINE_AA)


def _found(labels: Array) -> list[int]:
    found: list[int] = np.flatnonzero(cv2.calcHist([labels], [0], None, [256], [0, 256])).tolist()
    return [index for index in found if index]
