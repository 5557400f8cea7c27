"""The table of what ALFRED's train masks show to be different in AI2-THOR 2.4.1."""

import json
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict

from scout.alfred.schema import read_as
from scout.core.files import atomic_path, reading
from scout.datasets.items import Item

SHIPPED = Path(__file__).with_name("fits.json")

Size = tuple[int, int, int]


class _Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Move(_Entry):
    """Of a node and what is built into it, in SCOUT's axes."""

    room: int
    node: str
    id: str = ""  # ALFRED's, if it has one
    shift_m: tuple[float, float, float] = (0.0, 0.0, 0.0)
    turn_deg: int = 0
    donor: int | None = None  # the room to copy the node from, if this one lacks it


class Name(_Entry):
    """Which of several things of one category one of ALFRED's names means."""

    room: int
    name: str
    node: str


class Mixup(_Entry):
    """In one model of furniture, the id at a shelf of one size means the shelf of another."""

    nearest_cm: Size
    meant_cm: Size


class Fits(_Entry):
    version: Literal[1] = 1
    moves: tuple[Move, ...] = ()
    names: tuple[Name, ...] = ()
    mixups: tuple[Mixup, ...] = ()

    @classmethod
    def read(cls, path: Path = SHIPPED) -> "Fits":
        return read_as(cls, path)

    def write(self, path: Path) -> None:
        """An entry a line, so that a new fit gives a readable diff."""
        sections = [f'"version": {self.version}']
        for key, entries in self.model_dump(exclude={"version"}, exclude_defaults=True).items():
            sections.append(f'"{key}": [\n' + ",\n".join(map(json.dumps, entries)) + "\n]")
        with reading(path), atomic_path(path) as scratch:
            scratch.write_text("{\n" + ",\n".join(sections) + "\n}\n")

    def of(self, room: int) -> "Fits":
        moves = tuple(it for it in self.moves if it.room == room)
        names = tuple(it for it in self.names if it.room == room)
        return Fits(moves=moves, names=names, mixups=self.mixups)


def size_cm(item: Item) -> Size:
    depth, width, height = np.round(100 * np.ptp(item.bounds(), axis=0)).astype(int).tolist()
    return depth, width, height
