"""Reads a COCO file of instance masks."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pycocotools import mask as coco_mask
from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    FiniteFloat,
    NonNegativeInt,
    StringConstraints,
)

from scout.core.arrays import Mask
from scout.core.categories import CATEGORIES, CHANGED, HELD, OTHER
from scout.core.errors import InputError
from scout.core.files import read_json, reading

Id = int | str


class _Image(BaseModel):
    id: Id
    file_name: str
    width: int
    height: int


class _Category(BaseModel):
    id: Id
    name: Annotated[
        str,
        StringConstraints(strip_whitespace=True, pattern=r"^\P{Cc}{1,60}$"),
        AfterValidator(lambda it: " ".join(it.split())),
    ]


class _Runs(BaseModel):
    size: tuple[int, int]
    counts: str | list[NonNegativeInt]


class _Annotation(BaseModel):
    image_id: Id
    category_id: Id
    segmentation: _Runs | Annotated[list[list[FiniteFloat]], Field(min_length=1)]


class _File(BaseModel):
    images: Annotated[list[_Image], Field(min_length=1)]
    categories: list[_Category]
    annotations: Annotated[list[_Annotation], Field(min_length=1)]


@dataclass(frozen=True)
class LabelledPicture:
    path: Path
    size: tuple[int, int]  # height and width
    shapes: tuple[tuple[str, _Runs | list[list[float]]], ...]  # each with its category

    def mask(self, shape: _Runs | list[list[float]]) -> Mask:
        height, width = self.size
        runs: Any
        if isinstance(shape, list):
            if any(len(it) < 6 or len(it) % 2 for it in shape):
                raise InputError(f"{self.path}: a polygon needs three or more pairs of numbers")
            limit = 2 * max(self.size)  # drawing costs memory by a polygon's length
            polygons = [np.clip(it, -limit, limit).tolist() for it in shape]
            runs = coco_mask.merge(coco_mask.frPyObjects(polygons, height, width))
        elif shape.size != self.size:
            raise InputError(f"{self.path}: a mask is {shape.size}, and the picture {self.size}")
        elif isinstance(shape.counts, list):
            if sum(shape.counts) != height * width:
                raise InputError(f"{self.path}: a mask's runs don't add up to its pixels")
            runs = coco_mask.frPyObjects(shape.model_dump(), height, width)
        else:
            runs = shape.model_dump()
        with reading(self.path):
            return np.asarray(coco_mask.decode(runs), bool)


def read_coco(path: Path, images: Path) -> list[LabelledPicture]:
    """A name that differs from one of ALFRED's only by case, spaces or hyphens becomes ALFRED's."""
    with reading(path):
        file = _File.model_validate(read_json(path))
    spellings = {_plain(name): name for name in CATEGORIES}
    names = {it.id: spellings.setdefault(_plain(it.name), it.name) for it in file.categories}
    listed, shapes = {it.id for it in file.images}, defaultdict(list)
    for number, annotation in enumerate(file.annotations):
        name = names.get(annotation.category_id)
        if name is None or annotation.image_id not in listed:
            raise InputError(f"{path}: annotation {number} has an unknown category_id or image_id")
        if name in (OTHER, HELD, CHANGED):
            raise InputError(f"{path}: the name {name} is reserved. Rename that category")
        shapes[annotation.image_id].append((name, annotation.segmentation))
    return [
        LabelledPicture(
            images / it.file_name.replace("\\", "/"), (it.height, it.width), tuple(shapes[it.id])
        )
        for it in file.images
    ]


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()
