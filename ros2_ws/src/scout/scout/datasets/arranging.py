"""Moves furniture to where ALFRED's ids, object poses and reachable points say that it stood."""

import numpy as np

from scout.alfred.conventions import BODY_RADIUS_M
from scout.core.arrays import Array, Mask
from scout.core.geometry import transform_points
from scout.datasets.facts import Facts, parse_id
from scout.datasets.items import Draft, Item, span
from scout.datasets.naming import TABLES
from scout.worlds.boxes import Boxes
from scout.worlds.surfaces import Surfaces

BUILT_IN = frozenset({"Bathtub", "Cabinet", "CounterTop", "Drawer", "Shelf", "Sink"})

_FIXED = BUILT_IN | {"Faucet", "StoveBurner"}
_LOOSE = frozenset(
    "Chair DogBed Footstool GarbageBag LaundryHamper ShelvingUnit Stool VacuumCleaner".split()
)
_SPINE_M = np.linspace(0.25, 1.6, 15)  # the heights of the spheres that make the robot's body
_NUDGES_M = sorted(
    (0.03 * np.array([x, y]) for y in range(10, -11, -1) for x in range(-10, 11)),
    key=lambda nudge: float(nudge @ nudge),
)
_MAX_NUDGE_M = 0.31
_CLEARANCE_M = 0.003


def feet_of_movables(draft: Draft, facts: Facts) -> Array:
    """(n, 3): the middle of the underside of each thing in the sampled episodes."""
    points = {
        name: vertices
        for item in draft.items
        if "alfredNames" in item.notes and len(vertices := item.triangles())
        for name in item.notes["alfredNames"]
    }
    spans = [
        span(transform_points(pose, points[name])) for name, pose in facts.poses if name in points
    ]
    return np.reshape([(*it.mean(0)[:2], it[0, 2]) for it in spans], (-1, 3))


def offset_to_id(item: Item, id_: str) -> Array:
    """A basin's id gives its sink's place, and so says nothing."""
    return np.zeros(3) if id_.endswith("Basin") else parse_id(id_)[1] - item.position


def follow_id(draft: Draft, facts: Facts, item: Item, id_: str, feet: Array) -> bool:
    """Whether it moved. Origins have changed too, so a short move must be seen to help."""
    shift = (offset_to_id(item, id_) * (1, 1, 0)).round(3)
    distance_m = np.linalg.norm(shift)
    if distance_m <= 0.03 or item.part_of or item.category in _FIXED:
        return False
    surfaces = _surfaces(draft, item)
    held_before, held_after = (len(_depths(surfaces, item, feet - it, 0.07)) for it in (0, shift))
    blocked = newly_blocked(draft, facts, item, item.motion(shift))
    if distance_m <= 0.5 and held_after - held_before <= 3 * blocked:
        return False
    draft.move(item, shift)
    return True


def lower_tables(draft: Draft, feet: Array) -> None:
    """Some are taller than ALFRED's were, and its episodes would bury things in their tops."""
    for item in draft.items:
        if item.category in TABLES - {"Stool"} and not item.part_of and item.has_mesh:
            depths = _depths(_surfaces(draft, item), item, feet, 0.09)
            if len(depths) >= 5 and (depth_m := np.median(depths)) > _CLEARANCE_M:
                draft.move(item, np.round((0, 0, -depth_m - _CLEARANCE_M), 3))


def clear_paths(draft: Draft, facts: Facts) -> None:
    """Nudges loose furniture, whose place ALFRED doesn't record, off the reachable points."""
    for item in (it for it in draft.items if it.category in _LOOSE and not it.hidden):
        family = draft.family(item)
        solid = Boxes.joined(it.colliders() for it in family)
        near = facts.reachable[np.linalg.norm(facts.reachable - item.position[:2], axis=1) < 1.5]
        is_recorded = any("alfredId" in it.notes for it in family)
        if is_recorded or not _blocked(solid, near, draft.floor_m, slack_m=0.002).any():
            continue
        if "notInAlfred" in item.notes and item.category != "ShelvingUnit":
            item.hidden = True
            continue
        for nudge in (it for it in _NUDGES_M if np.linalg.norm(it) < _MAX_NUDGE_M):
            if not _blocked(solid, near - nudge, draft.floor_m).any():
                draft.move(item, np.append(nudge, 0))
                break


def newly_blocked(draft: Draft, facts: Facts, item: Item, motion: Array) -> int:
    """How many more reachable points it would block after a motion."""
    solid = Boxes.joined(it.colliders() for it in draft.family(item))
    before, after = (
        _blocked(it, facts.reachable, draft.floor_m).sum() for it in (solid, solid.moved(motion))
    )
    return int(after - before)


def _blocked(solid: Boxes, points: Array, floor_m: float, slack_m: float = 0.0) -> Mask:
    apart = np.abs(points[:, None] - solid.centres[:, :2]) - solid.extents()[:, :2]
    blocked: Mask = (apart < BODY_RADIUS_M).all(2).any(1)
    if blocked.any():
        spines = [(x, y, floor_m + z) for x, y in points[blocked] for z in _SPINE_M]
        gaps = np.linalg.norm(solid.offsets_from(np.array(spines)), axis=2).min(0)
        blocked[blocked] = gaps.reshape(-1, len(_SPINE_M)).min(1) < BODY_RADIUS_M - slack_m
    return blocked


def _surfaces(draft: Draft, item: Item) -> Surfaces:
    return Surfaces([it.thing() for it in draft.family(item)])


def _depths(surfaces: Surfaces, item: Item, feet: Array, reach_m: float) -> list[float]:
    """How far under the item's surface each foot is, of those within reach of it."""
    near = feet[np.linalg.norm(feet[:, :2] - item.position[:2], axis=1) < 1.5]
    tops = ((surfaces.height_near(foot, reach_m), foot[2]) for foot in near)
    return [top - foot for top, foot in tops if top is not None]
