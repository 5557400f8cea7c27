"""Reads one of the client's events: its objects, its instance image and where the camera is."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from scout.alfred.conventions import viewpoint_from_unity
from scout.alfred.selection import INTERACTIVE, selected_instance
from scout.core.arrays import Array, Mask
from scout.core.categories import FLOOR, OTHER
from scout.core.geometry import Camera, Viewpoint
from scout.core.grid import CAMERA_HEIGHT_M
from scout.worlds.world import TrueView

_FLOOR_WITHIN_M = 0.03
_FARTHEST_M = 4.99  # the client clips depth at 5 m


@dataclass(frozen=True, eq=False)
class ThorObject:
    id: str
    category: str
    metadata: dict[str, Any]

    @property
    def position(self) -> Array:
        """In Unity's axes."""
        return np.array([self.metadata["position"][axis] for axis in "xyz"])

    @property
    def contents(self) -> list[str]:
        return self.metadata.get("receptacleObjectIds") or []


# Unity's walls and floors are not objects, and have only a colour.
_STRUCTURES = tuple(ThorObject(name, name, {"visible": False}) for name in (OTHER, FLOOR))


class Snapshot:
    def __init__(self, event: Any) -> None:
        self.event, self.metadata = event, event.metadata
        self.objects = [
            ThorObject(it["objectId"], it["objectType"], it) for it in self.metadata["objects"]
        ]

    @cached_property
    def held(self) -> ThorObject | None:
        in_hand = [it["objectId"] for it in self.metadata["inventoryObjects"]]
        return next((it for it in self.objects if it.id in in_hand[:1]), None)

    @property
    def viewpoint(self) -> Viewpoint:
        agent = self.metadata["agent"]
        at, rotation = agent["position"], agent["rotation"]["y"]
        return viewpoint_from_unity(
            at["x"], at["z"], rotation, agent["cameraHorizon"], CAMERA_HEIGHT_M
        )

    def having(self, *flags: str) -> list[ThorObject]:
        return [it for it in self.objects if all(it.metadata[flag] for flag in flags)]

    def selected_by(self, mask: Mask) -> ThorObject | None:
        def eligible(index: int) -> bool:
            it = self.objects[index] if index >= 0 else None
            return bool(it and it is not self.held and any(map(it.metadata.get, INTERACTIVE)))

        index = selected_instance(self._pixels, mask, eligible)
        return None if index is None else self.objects[index]

    def view(self, camera: Camera, free_cells: frozenset[tuple[int, int]]) -> TrueView:
        viewpoint, depth_m = self.viewpoint, self.event.depth_frame / 1000
        up = viewpoint.base_from_optical()[2]
        height_m = camera.rays() @ up[:3] * depth_m + up[3]
        is_floor = (np.abs(height_m) < _FLOOR_WITHIN_M) & (depth_m < _FARTHEST_M)
        instances = (*self.objects, *_STRUCTURES)
        in_hand = [self.held.id, *self.held.contents] if self.held else []
        return TrueView(
            np.ascontiguousarray(self.event.frame),
            np.where(self._pixels >= 0, self._pixels, len(self.objects) + is_floor),
            depth_m,
            instances,
            [it for it in self.objects if it.id in in_hand],
            lambda index: bool(instances[index].metadata["visible"]),
            camera,
            viewpoint,
            free_cells,
        )

    @cached_property
    def _pixels(self) -> Array:
        """An index into `objects`, or -1 for a colour that is no object's."""
        index_of = {it.id: index for index, it in enumerate(self.objects)}
        names = self.event.color_to_object_id
        image = self.event.instance_segmentation_frame.astype(np.int32)
        packed = image[..., 0] << 16 | image[..., 1] << 8 | image[..., 2]
        colours = np.unique(packed)
        found = [names.get(tuple(colour.to_bytes(3))) for colour in colours.tolist()]
        indices = np.array([index_of.get(name, -1) for name in found])
        pixels: Array = indices[np.searchsorted(colours, packed)]
        return pixels
