"""The order in which the robot looks for something: in the open, behind doors, then higher up."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from scout.core.action import Result
from scout.core.categories import LAMPS
from scout.core.scene import Detection
from scout.policy.approach import Want, offer
from scout.policy.body import Body, Stance, TaskEndedError
from scout.policy.habits import likely_containers, other_containers
from scout.policy.hands import open_up, shut
from scout.policy.search import FAINT, LIKELY, SURE, Search

_SHELF_TILTS = (3, 2, 1)  # between them, they show all of a fridge
_MOST_CONTAINERS = 10  # of one group, opened in search of an object


class Finder:
    def __init__(self, body: Body, reconsider: Callable[[], None], may_guess: bool) -> None:
        """`reconsider` is called when the whole room has been explored in vain.

        Only with `may_guess` does it offer what is probably something else.
        """
        self._body, self._reconsider, self._may_guess = body, reconsider, may_guess
        self.search = Search(body)
        self._left_open: tuple[Stance, Detection, Detection] | None = None

    @property
    def open_container(self) -> list[Detection]:
        """The one that held the last find, if the robot still stands at it."""
        left = self._left_open
        return [left[2]] if left and left[0] == self._body.stance else []

    def close_up(self) -> None:
        """Shuts the container that held the last find, if the robot still stands at it."""
        if self._left_open:
            stance, container, opening = self._left_open
            if stance.pose == self._body.stance.pose and self._body.return_to(stance):
                shut(self._body, container, opening)
        self._left_open = None

    def find(self, want: Want) -> Iterator[Detection]:
        """Every chance to act on what is wanted, from the surest to the most desperate."""
        search, category = self.search, want.categories[0]
        yield from search.turn_around(want)
        if category in LAMPS:
            yield from search.remembered(want, SURE, Counter())
            yield from search.turn_around_looking_up(want)
        yield from search.explore(want, SURE)
        self._reconsider()
        doubtful = LIKELY if self._may_guess else SURE
        yield from self._in_containers(want, likely_containers(category), doubtful)
        want.tried_from.clear()
        yield from search.remembered(want, doubtful, Counter())
        yield from self._in_containers(want, other_containers(category), doubtful)
        yield from search.explore(want, doubtful, look_up=True)
        if self._may_guess:
            want.tried_from.clear()
            yield from search.remembered(want, FAINT, Counter())
        result = Result.INTERACTION_FAILED if want.failed_at else Result.OBJECT_NOT_FOUND
        raise TaskEndedError(result, f"found no {' or '.join(want.categories)} that it could use")

    def _in_containers(
        self, want: Want, kinds: tuple[str, ...], least_score: float
    ) -> Iterator[Detection]:
        if not kinds:
            return
        body, unopened = self._body, Want(kinds)
        for container in islice(
            self.search.remembered(unopened, SURE, Counter()), _MOST_CONTAINERS
        ):
            if opening := open_up(body, container):
                self._left_open = body.stance, container, opening
                yield from offer(body, want, least_score)
                if container.category == "Fridge":
                    yield from self._on_other_shelves(want, least_score)
                else:  # a fridge gets a second visit, as one from its side shows little
                    unopened.excluded.append(container.position)
                self.close_up()

    def _on_other_shelves(self, want: Want, least_score: float) -> Iterator[Detection]:
        body, stance = self._body, self._body.stance
        for tilt in (it for it in _SHELF_TILTS if it != stance.tilt):
            body.look(tilt)
            yield from offer(body, want, least_score)
        body.look(stance.tilt)
