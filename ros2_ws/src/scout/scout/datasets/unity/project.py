"""Finds the files of an AI2-THOR checkout."""

import re
from functools import cached_property
from pathlib import Path

from scout.core.errors import InputError
from scout.core.files import reading

MAX_FILE_BYTES = 512 * 2**20

# The rooms behind SCOUT's published scores were built without these, and have stand-ins for them.
_OBJECTS = "Physics/SimObjsPhysics/"
LEFT_OUT = frozenset(
    {
        f"{_OBJECTS}Bedroom Objects/Book/Materials/Book_Cover_AlbedoTransparency.png",
        f"{_OBJECTS}Kitchen Objects/Bread/Models/bread_grp.fbx",
        f"{_OBJECTS}Kitchen Objects/Fridge/Models/fridges_grp.fbx",
        f"{_OBJECTS}Kitchen Objects/Microwave/Models/microwaves_grp.fbx",
        f"{_OBJECTS}Kitchen Objects/Pot/Models/pots_grp.fbx",
        f"{_OBJECTS}Kitchen Objects/Toaster/Models/toasters_grp.fbx",
        f"{_OBJECTS}Living Room Objects/HousePlant/Models/houseplants_grp.fbx",
        f"{_OBJECTS}Living Room and Bedroom Objects/Laptop_Full/Models/laptops_grp.fbx",
        "Prefabs/SourceFiles/SmallObjects/SmallObjects.fbx",
        "Scenes/SourceFiles_physics/FloorPlan3_physics.fbx",
    }
)
_TYPES_SCRIPT = "Scripts/SimObjType.cs"


class Project:
    """Unity's files refer to each other by the GUID in the `.meta` file beside each."""

    def __init__(self, checkout: Path, all_models: bool = False) -> None:
        self.assets = checkout / "unity" / "Assets"
        if not (self.assets / _TYPES_SCRIPT).is_file():
            raise InputError(
                f"{checkout} is not an AI2-THOR checkout: it has no unity/Assets/{_TYPES_SCRIPT}"
            )
        self._left_out = set() if all_models else {self.assets / name for name in LEFT_OUT}

    def scene_path(self, room: int) -> Path:
        return self.assets / "Scenes" / f"FloorPlan{room}_physics.unity"

    def path(self, guid: str) -> Path | None:
        """None for what is built into Unity, or was deleted from the project."""
        return self._paths.get(guid)

    def is_left_out(self, guid: str) -> bool:
        return self.path(guid) in self._left_out

    @cached_property
    def categories(self) -> dict[int, str]:
        """The names of the numbers that scenes store as object types."""
        path = self.assets / _TYPES_SCRIPT
        members = read_text(path).partition("enum SimObjType")[2].partition("}")[0]
        found = re.findall(r"^\s*(\w+)\s*=\s*(\d+)", members, re.MULTILINE)
        if not found:
            raise InputError(f"{path}: the enum SimObjType is missing")
        return {int(number): name for name, number in found}

    @cached_property
    def _paths(self) -> dict[str, Path]:
        paths = {}
        for meta in sorted(self.assets.rglob("*.meta"), key=str):
            with reading(meta), meta.open("rb") as file:
                if guid := re.search(rb"guid: (\w+)", file.read(256)):
                    paths[guid[1].decode()] = meta.with_suffix("")
        return paths


def checked(path: Path) -> Path:
    """The same path, if a file of a readable size is there."""
    with reading(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"larger than {MAX_FILE_BYTES >> 20} MiB")
    return path


def read_text(path: Path) -> str:
    with reading(path):
        return checked(path).read_text("utf-8-sig", errors="replace")
