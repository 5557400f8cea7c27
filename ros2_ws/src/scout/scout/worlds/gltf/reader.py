"""Reads a room whose `extras` say all that the simulator needs, as the iTHOR rooms' do."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from scout.core.categories import LAMPS
from scout.core.files import reading
from scout.core.geometry import Pose2D
from scout.worlds.gltf.document import Document
from scout.worlds.gltf.extras import SceneExtras
from scout.worlds.gltf.nodes import Nodes, SavedObject
from scout.worlds.room import Model, Placement, Room


@dataclass(frozen=True)
class RoomFile:
    room: Room
    movables: dict[str, Model]  # by the names that ALFRED's episodes use
    floor_height_m: float  # above the file's origin; already subtracted from the room


def load_room(path: Path, free_cells: frozenset[tuple[int, int]]) -> RoomFile:
    with reading(path):
        nodes = Nodes(Document(path))
        floor_height_m = nodes.extras.floor_height
        if floor_height_m is None:
            raise KeyError("floorHeight")
        lowered = Pose2D().matrix(z=-floor_height_m)
        fixtures = {
            it.index: Placement(id_of(it, it.model), it.model, lowered @ it.pose)
            for it in nodes.objects()
            if "pickupable" not in it.model.properties
        }
        room = lit_room(path.stem, fixtures, free_cells, nodes.extras, floor_height_m)
        return RoomFile(room, nodes.named_models(), floor_height_m)


def id_of(saved: SavedObject, model: Model) -> str:
    return saved.extras.alfred_id or f"{model.category}|{saved.index}"


def lit_room(
    name: str,
    fixtures: Mapping[int, Placement],
    free_cells: frozenset[tuple[int, int]],
    extras: SceneExtras,
    floor_height_m: float,
) -> Room:
    """With the lights that the file gives. Fixtures are keyed by their nodes."""
    lamps: dict[int | None, str] = {
        index: it.id for index, it in fixtures.items() if it.model.category in LAMPS
    }
    lights = tuple(
        light.converted(floor_height_m, lamps.get(light.switch, ""))
        for light in extras.lights or ()
        if light.on or light.switch in lamps
    )
    ambient = (extras.ambient.sky, extras.ambient.equator, extras.ambient.ground)
    return Room(name, tuple(fixtures.values()), free_cells, lights, ambient)
