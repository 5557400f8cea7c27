"""Gives AI2-THOR 2.4.1's objects the names, ids and categories that they had in ALFRED's 2.1.0."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from scout.datasets.facts import Facts, category_of, parse_id
from scout.datasets.items import Draft, Item
from scout.worlds.boxes import Boxes

TABLES = frozenset(
    "Cart CoffeeTable Desk DiningTable Dresser ShelvingUnit SideTable Stool TVStand".split()
)
# Within each, some objects changed their category between the two versions.
_KINDRED = (
    TABLES,
    {"DeskLamp", "FloorLamp"},
    {"ArmChair", "Chair", "Sofa"},
    {"Bathtub", "BathtubBasin"},
)
_KINDRED_WITHIN_M = 0.6
_UNMATCHED_COST, _FORBIDDEN_COST = 8.0, 99.0
_FAUCET_REACH_M = 1.2


def name_movables(draft: Draft, facts: Facts, settled: dict[str, str]) -> None:
    """Some episodes leave a thing where the scene has it, which tells twins apart.

    `settled` maps ALFRED's names to the nodes that they are known to mean.
    """

    def cost(name: str, item: Item) -> float:
        if name in settled:
            return 0.0 if settled[name] == item.name else _FORBIDDEN_COST
        return 1 + min(np.linalg.norm(facts.positions[name] - item.position, axis=1).min(), 0.1)

    for item in draft.items:
        if item.category == "Bottle":
            item.category = "Glassbottle"
    for category in sorted({category_of(name) for name in facts.positions}):
        names = [name for name in facts.positions if category_of(name) == category]
        twins = [it for it in draft.items if it.pickupable and it.category == category]
        if not twins:
            raise ValueError(f"the scene has no {category}, which ALFRED's episodes place in it")
        costs = np.array([[cost(name, it) for it in twins] for name in names])
        choices = costs.argmin(1)  # for the names that are left over
        rows, columns = linear_sum_assignment(costs)
        choices[rows] = columns
        for name, choice in zip(names, choices, strict=True):
            twins[choice].notes.setdefault("alfredNames", []).append(name)


def match_fixtures(draft: Draft, facts: Facts, settled: dict[str, Item]) -> dict[str, Item]:
    """The item for each of ALFRED's ids that has one, by the position in the id."""
    ids = [id_ for id_ in facts.fixture_ids if id_ not in settled]
    fixtures = [it for it in draft.items[1:] if it.has_mesh and not it.pickupable]
    free = [it for it in fixtures if it not in settled.values()]
    costs = np.full((len(ids), len(free) + len(ids)), _UNMATCHED_COST)
    for row, id_ in enumerate(ids):
        costs[row, : len(free)] = [_cost(id_, item) for item in free]
    pairs = zip(*linear_sum_assignment(costs), strict=True)
    return settled | {ids[row]: free[column] for row, column in pairs if column < len(free)}


def label(draft: Draft, facts: Facts, matches: dict[str, Item]) -> None:
    """Writes the ids down, and marks what ALFRED's room doesn't have."""
    for id_, item in matches.items():
        item.notes["alfredId"] = id_
        _relabel(item, parse_id(id_)[0])
        if item.category.endswith("Basin") and not item.bodies[0].receptacles:
            whole = Boxes.between(*item.bounds())  # a tub that 2.4.1 gives no basin
            item.bodies[0].receptacles = Boxes(whole.centres, 0.6 * whole.halves, whole.axes)
            item.properties.add("receptacle")
    known = facts.categories | ({"DeskLamp"} if "Lamp" in facts.categories else set())
    for item in draft.items[1:]:
        if item.category == "Stool" and "Chair" in known:
            _relabel(item, "Chair")
        is_named = "alfredId" in item.notes or "alfredNames" in item.notes
        if not is_named and (item.pickupable or item.category not in known):
            item.notes["notInAlfred"], item.hidden = True, item.pickupable


def link_faucets(draft: Draft) -> None:
    """AI2-THOR doesn't store which basin a faucet runs into."""
    basins = [it for it in draft.items if it.category.endswith("Basin")]
    for faucet in (it for it in draft.items if it.category == "Faucet" and basins):
        offsets = np.array([basin.position for basin in basins]) - faucet.position
        nearest = np.linalg.norm(offsets, axis=1).argmin()
        if np.linalg.norm(offsets[nearest, :2]) < _FAUCET_REACH_M:
            faucet.basin = basins[nearest]


def _cost(id_: str, item: Item) -> float:
    """Concave in the distance, so that one object that moved far doesn't displace its twins."""
    category, position = parse_id(id_)
    kindred = any(category in group and item.category in group for group in _KINDRED)
    if category != item.category and not kindred:
        return _FORBIDDEN_COST
    anchor = item.part_of if item.part_of and item.category.endswith("Basin") else item
    height_weight = 0.2 if category in TABLES else 1  # many had their origin moved to the floor
    distance_m = float(np.linalg.norm((anchor.position - position) * (1, 1, height_weight)))
    if category == item.category:
        return float(distance_m**0.8)
    return distance_m**0.8 + 0.25 if distance_m < _KINDRED_WITHIN_M else _FORBIDDEN_COST


def _relabel(item: Item, category: str) -> None:
    if category != item.category:
        item.notes["thorCategory"], item.category = item.category, category
