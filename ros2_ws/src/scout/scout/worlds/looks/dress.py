"""Gives a loaded room the looks that its file lacks. Only what is drawn changes."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from random import Random

from scout.core.categories import LAMPS
from scout.core.errors import InputError
from scout.worlds.gltf import RoomFile
from scout.worlds.looks.bread import bread
from scout.worlds.looks.fridge import fridge
from scout.worlds.looks.lamps import missing_lights, with_ceiling_lit, with_glow
from scout.worlds.looks.laptop import laptop
from scout.worlds.looks.microwave import microwave, with_lit_door
from scout.worlds.looks.pot import pot
from scout.worlds.looks.water import with_water
from scout.worlds.room import Model, Placement

_STAND_INS: dict[str, Callable[[Model, Random], Model]] = {
    "Bread": bread,
    "Fridge": fridge,
    "Laptop": laptop,
    "Microwave": microwave,
    "Pot": pot,
}


def dressed(loaded: RoomFile) -> RoomFile:
    room = loaded.room

    @cache  # several names may mean one model
    def improved(model: Model) -> Model:
        if not (model.stand_in and model.category in _STAND_INS):
            return model
        seed = zlib.crc32(f"{room.name}/{model.category}".encode())
        try:
            return _STAND_INS[model.category](model, Random(seed))
        except (IndexError, ValueError) as error:
            lack = "lacks a mesh, door, lid or receptacle that its kind has"
            raise InputError(f"{room.name}: the stand-in {model.category} {lack}") from error

    def with_cues(fixture: Placement) -> Model:
        if fixture.model.category == "Faucet":
            return with_water(fixture, room.fixtures)
        if fixture.model.category in LAMPS:
            return with_glow(fixture.model)
        if fixture.model.category == "Structure":
            return with_ceiling_lit(fixture.model)
        if fixture.model.category == "Microwave" and not fixture.model.stand_in:
            return with_lit_door(fixture.model)
        return improved(fixture.model)

    fixtures = tuple(replace(it, model=with_cues(it)) for it in room.fixtures)
    return replace(
        loaded,
        room=replace(room, fixtures=fixtures, lights=room.lights + missing_lights(room)),
        movables={name: improved(model) for name, model in loaded.movables.items()},
    )
