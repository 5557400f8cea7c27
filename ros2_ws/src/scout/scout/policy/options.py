"""Where the robot could look next for something, and what it has tried."""

import math
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

from scout.core.categories import CONTAINERS, PICKUPABLE, STORES
from scout.core.geometry import Point, Pose2D
from scout.core.grid import STEP_M
from scout.core.scene import Frontier, RememberedObject
from scout.policy.approach import FAINT, GLIMPSE_SHARE, SURE, Want
from scout.policy.body import Body
from scout.policy.habits import ONE_A_ROOM, VISITS_A_STORE, span_m

_VISITS_A_PLACE = 2
_STORES_A_ROUND = 14  # looked into before the rest of the room has had its turn


class Kind(Enum):
    OBJECT = auto()  # it may be what is wanted
    STORE = auto()  # it may hold what is wanted, out of sight
    FRONTIER = auto()


@dataclass(frozen=True, eq=False)
class Option:
    kind: Kind
    row: int  # among the objects, and then the frontiers
    cost: float  # in steps
    visits: int = 0
    place: Point = Point(0, 0, 0)  # of an object or a store


@dataclass(frozen=True, eq=False)
class Outlook:
    pose: Pose2D
    objects: tuple[RememberedObject, ...]
    frontiers: tuple[Frontier, ...]
    options: list[Option]

    def frontier(self, option: Option) -> Frontier:
        return self.frontiers[option.row - len(self.objects)]

    def of_kind(self, kind: Kind) -> list[Option]:
        return [it for it in self.options if it.kind is kind]


class Ledger:
    """Of one search."""

    def __init__(self, body: Body, want: Want) -> None:
        self._body, self._want = body, want
        self._visited: list[tuple[Kind, int, Point]] = []
        self.viewed_from: list[Pose2D] = []
        self.most_stores: float = _STORES_A_ROUND

    def note(self, outlook: Outlook, option: Option) -> None:
        self._visited.append((option.kind, outlook.objects[option.row].id, option.place))

    def forget_objects(self) -> None:
        """A lower standard makes them worth another visit."""
        self._visited = [it for it in self._visited if it[0] is not Kind.OBJECT]
        if not self._want.failed_at:
            self._want.tried_from.clear()

    def outlook(self, frontiers: tuple[Frontier, ...] = ()) -> Outlook:
        want, objects = self._want, self._body.remembered()
        visits = Counter((kind, id_) for kind, id_, _ in self._visited)
        hidden = want.categories[0] in PICKUPABLE and want.may_open
        hidden &= sum(it[0] is Kind.STORE for it in self._visited) < self.most_stores
        options, pose = [], self._body.stance.pose
        for row, it in enumerate(objects):
            places = []
            if it.belief(want.categories) >= GLIMPSE_SHARE * FAINT and want.suits(it, objects):
                allowed = filter(want.allows, it.parts or (it.position,))
                places += [(Kind.OBJECT, at) for at in allowed if self._is_worth_a_visit(at)]
            stored = hidden and it.category in STORES and it.score >= 0.8 * SURE
            if stored and self._looks_into(it) < VISITS_A_STORE.get(it.category, 1):
                shut = it.category in CONTAINERS
                places += [(Kind.STORE, at) for at in ((it.position,) if shut else it.parts)]
            for kind, at in places:
                options.append(Option(kind, row, _steps(pose, at), visits[kind, it.id], at))
        options += [
            Option(Kind.FRONTIER, row, it.cost) for row, it in enumerate(frontiers, len(objects))
        ]
        return Outlook(pose, objects, frontiers, options)

    def _looks_into(self, store: RememberedObject) -> int:
        """An open door is easily taken for a second fridge."""
        span = span_m(store.category) if store.category in ONE_A_ROOM else 0
        return sum(
            kind is Kind.STORE and (id_ == store.id or math.dist(at, store.position) < span)
            for kind, id_, at in self._visited
        )

    def _is_worth_a_visit(self, place: Point) -> bool:
        span = span_m(self._want.categories[0])
        earlier = (at for kind, _, at in self._visited if kind is Kind.OBJECT)
        visits = sum(math.dist(at, place) < span for at in earlier)
        # A visit that ended in a failure counts against the want's own limit instead.
        return visits - self._want.failures_near(place, span) < _VISITS_A_PLACE


def _steps(pose: Pose2D, place: Point) -> float:
    """A guess at the way to a stance a metre off, with its turns."""
    there = Pose2D(place.x, place.y).seen_from(pose)
    turns = abs(math.atan2(there.y, there.x)) / (math.pi / 2)
    return max(abs(there.x) + abs(there.y) - 1, 0) / STEP_M + turns
