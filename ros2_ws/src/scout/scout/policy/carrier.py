"""What the hand holds: fetching it, checking it, swapping it and putting it down."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

from scout.core.action import Result, Verb
from scout.core.geometry import Point
from scout.core.goal import Subgoal
from scout.core.scene import Detection
from scout.policy import nearby
from scout.policy.approach import FAINT, SURE, SURELY, Want, offer
from scout.policy.body import Body, Stance, TaskEndedError
from scout.policy.finder import Finder
from scout.policy.habits import SURFACES
from scout.policy.hands import (
    Deposit,
    act_on_first,
    deposit,
    holds_something_else,
    plainly_holds,
    shut,
)
from scout.policy.paper import PaperFinder
from scout.policy.search import has_in_mind, try_at
from scout.policy.tactics import Policy

# From a category, and whether it is the last that the task fetches, to where it may lie.
Whereabouts = Callable[[str, bool], dict[str, float]]

_MOST_SWAPS = 2  # of what the hand holds for another of its kind


class Carrier:
    def __init__(self, body: Body, finder: Finder | PaperFinder, whereabouts: Whereabouts) -> None:
        self._body, self._finder, self._whereabouts = body, finder, whereabouts
        self._stores = finder.stores
        self.held, self.held_plainly, self.swaps = "", False, 0
        self.delivery: Deposit | None = None  # the task's last
        self.sliced: tuple[Stance, Detection] | None = None  # the last thing that was cut
        self._fetched: Subgoal | None = None  # while another of its kind would do as well
        self._discards: list[Point] = []

    def want(self, subgoal: Subgoal) -> Want:
        landmarks = self._whereabouts(subgoal.categories[0], bool(self.delivery))
        want = Want(subgoal.categories, beside=subgoal.beside, landmarks=landmarks)
        for place in self._discards if subgoal == self._fetched else ():
            want.rejects.add(place, 0, self._body.steps)
        return want

    def fetch(self, subgoal: Subgoal) -> None:
        body, categories, delivery = self._body, subgoal.categories, self.delivery
        want = self.want(subgoal)
        known: Iterable[Detection] = ()
        filled = delivery and delivery.receptacle.category in categories
        if delivery and filled:
            want = Want(categories, near=delivery.receptacle.position)
            known = chain([delivery.opening], try_at(body, want, delivery.receptacle.position))
        elif delivery and delivery.item:
            want.excluded.append(delivery.item.position)
        if self.sliced and categories[0].endswith("Sliced"):
            known = nearby.slices(body, categories[0], *self.sliced)
        chances = chain(known, self._finder.find(want))
        taken, self.held = act_on_first(body, Verb.PICK_UP, chances), categories[0]
        # A bowl that has just been filled looks like what is in it.
        checks = not filled and body.policy is not Policy.PAPER
        while checks and self._is_mistaken(want, taken):
            want.rejects.add(self._put_back() or taken.position, taken.score, body.steps)
            taken = act_on_first(body, Verb.PICK_UP, chances)
        self.held_plainly = checks and plainly_holds(body, categories)
        self._fetched = subgoal if checks else None
        self._stores.note_find(categories)
        self._stores.close_up()

    def deposit_in(self, receptacles: Iterable[Detection]) -> Deposit:
        for receptacle in receptacles:
            if done := deposit(self._body, receptacle, self.held):
                return done
        raise TaskEndedError(Result.INTERACTION_FAILED, f"could not put the {self.held} down")

    def put_on_nearest(self, categories: tuple[str, ...]) -> Deposit:
        want = Want(categories)
        return self.deposit_in(chain(offer(self._body, want, SURE), self._finder.find(want)))

    def take_back(self, left: Deposit) -> None:
        body, self._fetched = self._body, None
        act_on_first(body, Verb.PICK_UP, chances := nearby.deposited(body, self.held, left))
        if body.stance == left.stance and self._took_a_neighbour(left):
            if not body.act(Verb.PUT, left.opening):
                self._put_back()
                body.return_to(left.stance)
            act_on_first(
                body, Verb.PICK_UP, chain(chances, nearby.deposited(body, self.held, left))
            )
        if left.receptacle.category != "SinkBasin" and body.return_to(left.stance):
            shut(body, left.receptacle, left.opening)

    def knows_another(self) -> bool:
        if not self._fetched or self.held.endswith("Sliced"):
            return bool(self._fetched and self.sliced)
        return has_in_mind(self._body, self.want(self._fetched), SURELY)

    def swap(self) -> bool:
        """Puts down what the hand holds and fetches another of its kind, if it still may."""
        if not self._fetched or self.swaps >= _MOST_SWAPS:
            return False
        self.swaps += 1
        self._stores.close_up()
        if place := self._put_back():
            self._discards.append(place)
        with self._aside():
            self.fetch(self._fetched)
        return True

    def _is_mistaken(self, want: Want, taken: Detection) -> bool:
        settled = want.rejects.has_pardoned(taken.position)
        return not settled and holds_something_else(self._body, want.categories, taken.score)

    def _took_a_neighbour(self, left: Deposit) -> bool:
        """A thing may come back turned, and look strange. So its kind must still show there."""
        if not self.held_plainly or self.held.endswith("Sliced"):  # the hand can't tell slices
            return False
        there = Want((self.held,), near=left.place)
        remains = any(offer(self._body, there, FAINT))
        return remains and holds_something_else(self._body, [self.held])

    def _put_back(self) -> Point | None:
        """Returns where it landed, if that shows."""
        if (container := self._stores.open_container) and self._body.act(Verb.PUT, container):
            return None
        with self._aside():
            item = self.put_on_nearest(SURFACES).item
        return item.position if item else None

    @contextmanager
    def _aside(self) -> Iterator[None]:
        """A search that isn't the subgoal's own says nothing of how to read the instruction."""
        before, self._finder.may_reconsider = self._finder.may_reconsider, False
        try:
            yield
        finally:
            self._finder.may_reconsider = before
