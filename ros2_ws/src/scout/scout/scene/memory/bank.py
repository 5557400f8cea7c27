"""Remembers each object that is seen, and follows those that move."""

from collections import deque
from collections.abc import Callable, Mapping

import numpy as np

from scout.core.arrays import Array, Mask
from scout.core.categories import CATEGORIES, CATEGORY_INDEX, HELD, PICKUPABLE
from scout.core.geometry import transform_points
from scout.core.scene import RememberedObject
from scout.scene.evidence import DenseView
from scout.scene.memory.entries import absorb, beliefs, entry_type, fuse, remembered, vote
from scout.scene.memory.matching import kinship, matches
from scout.scene.memory.merging import doubles
from scout.scene.memory.sightings import IS_SMALL, Sightings, trust

MOST_ENTRIES = 1000
_IS_LOOSE = np.isin(CATEGORIES, PICKUPABLE)
_FORGOTTEN_BELOW, _BELIEVED = 0.04, 0.5
_MISS_WEIGHT = 0.6
_FARTHEST_M = 7.0  # entries beyond this take no part in a frame
_MOST_ABSENT, _SAME_KINSHIP = 16, 0.8


class MemoryBank:
    """When it is full, a new entry takes the place of the least believed."""

    def __init__(self, channels: int) -> None:
        self._entries = np.zeros(MOST_ENTRIES, entry_type(channels))
        self._objects: dict[int, RememberedObject] = {}  # by row
        self._absent = deque[tuple[int, Array]](maxlen=_MOST_ABSENT)  # ids and beliefs
        self._last_id, self._last_seen = 0, np.empty(0, int)

    def objects(self) -> tuple[RememberedObject, ...]:
        return tuple(self._objects.values())

    def update(
        self, seen: Sightings, view: DenseView, changes: Callable[[], Mask | None]
    ) -> list[RememberedObject]:
        """Returns what should have shown and didn't, as it was believed before.

        `changes` gives the blocks that differ from the last frame, if the camera has stood still.
        """
        pose, used = view.viewpoint.pose, np.flatnonzero(self._entries["id"])
        gaps_m = np.abs(self._entries["position"][used, :2] - (pose.x, pose.y))
        near = used[gaps_m.max(1) < _FARTHEST_M]
        chosen, possible = matches(seen, self._entries[near])
        unseen = ~np.isin(np.arange(len(near)), chosen)
        missed = self._miss(near[unseen], possible[unseen], view, changes)
        rows = np.append(near, -1)[chosen]
        for number in np.flatnonzero(chosen < 0).tolist():
            rows[number] = self._new_row(seen.probabilities[number], taken=rows[rows >= 0])
        entries = self._entries[rows]
        fuse(entries, seen)
        self._entries[rows] = entries
        self._last_seen = self._merge(rows, np.union1d(rows, near[self._entries["id"][near] > 0]))
        return missed

    def arrays(self) -> dict[str, Array]:
        entries = self._entries[list(self._objects)]
        fields = {name: np.ascontiguousarray(entries[name]) for name in entries.dtype.names or ()}
        return fields | {"last_id": np.array([self._last_id])}

    def restore(self, arrays: Mapping[str, Array]) -> None:
        """Into an empty bank. A field that is left out is zero."""
        entries = self._entries[: len(arrays["id"])].copy()
        for name in arrays.keys() - {"last_id"}:
            entries[name] = arrays[name]
        self._write(np.arange(len(entries)), entries)
        self._last_id = int(arrays["last_id"][0])

    def _merge(self, seen: Array, near: Array) -> Array:
        """Returns the rows of the objects that showed."""
        entries, shown = self._entries[near], np.isin(near, seen)
        pairs, spare = doubles(entries, shown), np.zeros(len(near), bool)
        for kept, double in pairs:
            if not (spare[kept] or spare[double]):
                absorb(entries[kept], entries[double])
                shown[kept], spare[double] = True, True
        self._write(near[shown & ~spare], entries[shown & ~spare])
        for row in near[spare].tolist():
            self._clear(row)
        rows: Array = near[shown & ~spare]
        return rows

    def _miss(
        self, rows: Array, outbid: Mask, view: DenseView, changes: Callable[[], Mask | None]
    ) -> list[RememberedObject]:
        """Doubts the entries that are in plain view, and those whose sighting went to another."""
        optical_from_world = np.linalg.inv(view.viewpoint.world_from_optical())
        optical = transform_points(optical_from_world, self._entries["position"][rows])
        pixels, inside = view.camera.project(optical)
        size = np.array(view.depth_m.shape[::-1])
        rows, optical, places = rows[inside], optical[inside], pixels[inside] / size
        plain = _at(view.depth_m, places) > 0.9 * optical[:, 2] - 0.1
        central = (np.abs(places - 0.5) < 0.44).all(1)
        entries, doubted = self._entries[rows], central & (plain | outbid[inside])
        kinds = entries["support"].argmax(1)
        gone = plain & _IS_LOOSE[kinds] & np.isin(rows, self._last_seen)
        if gone.any():  # it showed a frame ago: if the picture changed there, it was taken or cut
            changed = changes()
            gone &= _at(view.category, places) != CATEGORY_INDEX[HELD]
            gone &= changed is not None and _at(changed, places)
        missed = [self._objects[row] for row in rows[doubted | gone].tolist()]
        absent = entries["support"].copy()
        ranges_m = np.linalg.norm(optical, axis=1)
        vote(entries, 0.0, doubted * _MISS_WEIGHT * trust(IS_SMALL[kinds], ranges_m))
        gone |= doubted & (beliefs(entries).max(1) < _FORGOTTEN_BELOW)
        self._write(rows[doubted & ~gone], entries[doubted & ~gone])
        for it in np.flatnonzero(gone).tolist():
            if _IS_LOOSE[kinds[it]] and entries["peak"][it] > _BELIEVED:
                self._absent.append((int(entries["id"][it]), absent[it]))
            self._clear(int(rows[it]))
        return missed

    def _new_row(self, probabilities: Array, taken: Array) -> int:
        row = int(self._entries["id"].argmin())
        if self._entries["id"][row]:
            scores = beliefs(self._entries).max(1)
            scores[taken] = np.inf
            self._clear(row := int(scores.argmin()))
        self._entries["id"][row] = self._id_for(probabilities)
        self._entries["closest_m"][row] = np.inf
        return row

    def _id_for(self, probabilities: Array) -> int:
        """An object that turns up is taken for the last of its kind to have gone."""
        if probabilities.max() > _BELIEVED:
            for index, (id_, support) in reversed(list(enumerate(self._absent))):
                if kinship(probabilities[None], support[None]) > _SAME_KINSHIP:
                    del self._absent[index]
                    return id_
        self._last_id += 1
        return self._last_id

    def _write(self, rows: Array, entries: Array) -> None:
        self._entries[rows] = entries
        self._objects.update(zip(rows.tolist(), remembered(entries), strict=True))

    def _clear(self, row: int) -> None:
        self._entries[row] = np.zeros((), self._entries.dtype)
        self._objects.pop(row, None)


def _at(plane: Array, places: Array) -> Array:
    """At (n, 2) shares of the image's width and height."""
    columns, rows = (places * plane.shape[::-1]).astype(int).T
    values: Array = plane[rows, columns]
    return values
