"""What was picked up and put down again, because in the hand it looked like something else."""

import math

from scout.core.geometry import Point

_SPAN_M = 0.2
_PLAIN_SIGHTING = 0.8
_STEPS_TO_FIND_BETTER = 50


class Rejects:
    """The hand can be wrong too: it shows a pencil end on. So a search may pardon them."""

    def __init__(self) -> None:
        self._barred: list[tuple[Point, float]] = []  # each with the step of its pardon
        self._pardoned: list[Point] = []
        self.waived = False  # whatever the hand holds next will do

    def add(self, place: Point, score: float, step: int) -> None:
        """`score` is of the sighting that led to the pick-up."""
        wait = _STEPS_TO_FIND_BETTER if score >= _PLAIN_SIGHTING else math.inf
        self._barred.append((place, step + wait))

    def pardon(self, step: float) -> bool:
        """Those whose time has come, and at an infinite step all. Says if there were any."""
        due = [place for place, when in self._barred if when <= step]
        self._barred = [it for it in self._barred if it[1] > step]
        self._pardoned += due
        return bool(due)

    def pardon_plain_sightings(self) -> None:
        self.pardon(max((when for _, when in self._barred if when < math.inf), default=0))

    def bars(self, place: Point) -> bool:
        return any(math.dist(place, it) < _SPAN_M for it, _ in self._barred)

    def has_pardoned(self, place: Point) -> bool:
        return self.waived or any(math.dist(place, it) < 2 * _SPAN_M for it in self._pardoned)
