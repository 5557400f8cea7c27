"""One visit to a room: its decisions and its truth, as a file."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import save

from scout.core.arrays import Array
from scout.core.files import atomic_path, reading
from scout.core.tensor_files import format_header, read_tensors
from scout.planning.survey import Survey

_FORMAT, _VERSION = "scout-searches", 1
_SURVEY = [it.name for it in fields(Survey)]
_TRUTH = ("categories", "boxes", "hosts", "shut_in", "pictured", "picture_goals")


@dataclass(frozen=True, eq=False)
class Visit:
    room: int
    endings: list[str]
    surveys: list[Survey]
    likenesses: list[Array]  # for each survey, (pictures, rows)
    categories: Array  # these four are a Stock's
    boxes: Array
    hosts: Array
    shut_in: Array
    pictured: Array  # the row of the thing in each picture
    picture_goals: Array  # and the goal that perception made of it

    def save(self, path: Path) -> None:
        tensors = {name: getattr(self, name) for name in _TRUTH}
        for number, (survey, likeness) in enumerate(
            zip(self.surveys, self.likenesses, strict=True)
        ):
            columns = {name: getattr(survey, name) for name in _SURVEY} | {"likeness": likeness}
            tensors |= {f"{number}.{name}": it.astype(np.float16) for name, it in columns.items()}
        header = format_header(_FORMAT, _VERSION)
        header["about"] = json.dumps([self.room, self.endings, len(self.surveys)])
        with reading(path), atomic_path(path) as scratch:
            scratch.write_bytes(save(tensors, header))

    @classmethod
    def load(cls, path: Path) -> Self:
        tensors, header = read_tensors(path, _FORMAT, _VERSION)
        with reading(path):
            room, endings, count = json.loads(header["about"])
            surveys = [
                Survey(*(tensors[f"{it}.{name}"].astype(np.float32) for name in _SURVEY))
                for it in range(count)
            ]
            likenesses = [tensors[f"{it}.likeness"] for it in range(count)]
            return cls(room, endings, surveys, likenesses, *(tensors[it] for it in _TRUTH))
