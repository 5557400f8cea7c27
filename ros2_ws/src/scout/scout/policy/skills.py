"""One method for each skill that a subgoal can name."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain

from scout.core.action import Result, Verb
from scout.core.categories import PICKUPABLE
from scout.core.geometry import Point
from scout.core.goal import Skill, Subgoal
from scout.core.scene import Detection
from scout.policy import nearby
from scout.policy.approach import SAME_SPOT_M, SURE, Want, offer
from scout.policy.body import Body, Stance, TaskEndedError
from scout.policy.finder import Finder
from scout.policy.habits import SURFACES, tries_at_putting, varies_in_size
from scout.policy.hands import Deposit, cut, deposit, holds_something_else, plainly_holds, shut
from scout.policy.paper import PaperFinder
from scout.policy.search import has_in_mind, try_at, try_remembered
from scout.policy.tactics import Policy

# From a category, and whether it is the last that the task fetches, to where it may lie.
Whereabouts = Callable[[str, bool], dict[str, float]]

_MOST_SWAPS = 2  # of what the hand holds for another of its kind
_SURELY = 0.7  # a belief worth passing over what is nearer


class Skills:
    def __init__(self, body: Body, finder: Finder | PaperFinder, whereabouts: Whereabouts) -> None:
        self.body, self.find, self._stores = body, finder.find, finder.stores
        self._finder, self._whereabouts = finder, whereabouts
        self._held, self._held_plainly = "", False
        self._fetched: Subgoal | None = None  # while another of its kind would do as well
        self._discards: list[Point] = []
        self._swaps = 0
        self._delivery: Deposit | None = None
        self._sliced: tuple[Stance, Detection] | None = None

    def pick_up(self, subgoal: Subgoal) -> None:
        categories, delivery = subgoal.categories, self._delivery
        want = self._fetching(subgoal)
        known: Iterable[Detection] = ()
        filled = delivery and delivery.receptacle.category in categories
        if delivery and filled:
            want = Want(categories, near=delivery.receptacle.position)
            known = chain([delivery.opening], try_at(self.body, want, delivery.receptacle.position))
        elif delivery and delivery.item:
            want.excluded.append(delivery.item.position)
        if self._sliced and categories[0].endswith("Sliced"):
            known = nearby.slices(self.body, categories[0], *self._sliced)
        chances = chain(known, self.find(want))
        taken, self._held = self.act_on_first(Verb.PICK_UP, chances), categories[0]
        # A bowl that has just been filled looks like what is in it.
        checks = not filled and self.body.policy is not Policy.PAPER
        while checks and self._is_mistaken(want, taken):
            want.rejects.add(self._put_back() or taken.position, taken.score, self.body.steps)
            taken = self.act_on_first(Verb.PICK_UP, chances)
        self._held_plainly = checks and plainly_holds(self.body, categories)
        self._fetched = subgoal if checks else None
        self._stores.note_find(categories)
        self._stores.close_up()

    def put(self, subgoal: Subgoal) -> None:
        earlier = self._delivery  # a pair must share one place
        first = earlier if earlier and earlier.receptacle.category in subgoal.categories else None
        known = nearby.same_receptacle(self.body, first) if first else ()
        places = self._holders if subgoal.categories[0] in PICKUPABLE else self._receptacles
        self._delivery = self._deposit_in(chain(known, places(subgoal)))
        shut(self.body, self._delivery.receptacle, self._delivery.opening)

    def put_aside(self, subgoal: Subgoal) -> Deposit:
        want = Want(subgoal.categories)
        return self._deposit_in(chain(offer(self.body, want, SURE), self.find(want)))

    def slice(self, subgoal: Subgoal) -> None:
        whole = next(it for it in self._things_to_cut(subgoal) if cut(self.body, it))
        self._sliced = self.body.stance, whole
        self._stores.leave_open()

    def switch_on(self, subgoal: Subgoal) -> None:
        """A lamp that fails twice from close by is lit already, so it tries another."""
        want = Want(subgoal.categories, beside=subgoal.beside)
        named = replace(want, categories=subgoal.categories[:1])
        known = has_in_mind(self.body, named, _SURELY)
        first = try_remembered(self.body, named, _SURELY) if known else ()
        self.act_on_first(Verb.TOGGLE_ON, chain(first, self.find(want)))

    def heat(self, subgoal: Subgoal) -> None:
        inside = self._deposit_in(self._receptacles(subgoal))
        self._insist(shut(self.body, inside.receptacle, inside.opening), "close the microwave")
        for verb in (Verb.TOGGLE_ON, Verb.TOGGLE_OFF, Verb.OPEN):
            self._insist(self.body.act(verb, inside.receptacle), "work the microwave")
        self._take_back(inside)

    def cool(self, subgoal: Subgoal) -> None:
        inside = self._deposit_in(self._receptacles(subgoal))
        self._insist(shut(self.body, inside.receptacle, inside.opening), "close the fridge")
        self._insist(self.body.act(Verb.OPEN, inside.receptacle), "open the fridge again")
        self._take_back(inside)

    def clean(self, subgoal: Subgoal) -> None:
        basin = self._deposit_in(self.find(Want(subgoal.categories, failures_allowed=3)))
        tap = self.act_on_first(Verb.TOGGLE_ON, nearby.taps(self.body, basin.receptacle.position))
        self.body.act(Verb.TOGGLE_OFF, tap)
        self._take_back(basin)

    def act_on_first(self, verb: Verb, chances: Iterable[Detection]) -> Detection:
        for target in chances:
            if self.body.act(verb, target):
                return target
        raise TaskEndedError(Result.INTERACTION_FAILED, f"every try at {verb} failed")

    def _fetching(self, subgoal: Subgoal) -> Want:
        landmarks = self._whereabouts(subgoal.categories[0], bool(self._delivery))
        want = Want(subgoal.categories, beside=subgoal.beside, landmarks=landmarks)
        for place in self._discards if subgoal == self._fetched else ():
            want.rejects.add(place, 0, self.body.steps)
        return want

    def _receptacles(self, subgoal: Subgoal) -> Iterator[Detection]:
        """Only in a benchmark does it risk a door's swing, to reach further inside."""
        want = replace(_room_in(subgoal), close=self._finder.may_guess)
        for receptacle in self.find(want):
            yield receptacle
            want.close = self._finder.may_guess and self.body.refused is Verb.PUT

    def _holders(self, subgoal: Subgoal) -> Iterator[Detection]:
        """Vases and slices come in many sizes: if this one fits no box or bowl, another may."""
        for holder in self.find(want := _room_in(subgoal)):
            yield holder
            untried = replace(want, excluded=[holder.position])
            unpromising = bool(want.failed_at) or not has_in_mind(self.body, untried, SURE)
            unpromising &= varies_in_size(self._held)
            hopeless = want.failures_near(holder.position, SAME_SPOT_M) and not self._swaps
            if (hopeless or (unpromising and self._knows_another())) and self._swap():
                yield from self._holders(subgoal)

    def _things_to_cut(self, subgoal: Subgoal) -> Iterator[Detection]:
        """What twice fails to cut may be a spoon."""
        for whole in self.find(want := self._fetching(subgoal)):
            yield whole
            if want.failed_at and not self._held_plainly and self._swap():
                yield from self._things_to_cut(subgoal)

    def _is_mistaken(self, want: Want, taken: Detection) -> bool:
        settled = want.rejects.has_pardoned(taken.position)
        return not settled and holds_something_else(self.body, want.categories, taken.score)

    def _knows_another(self) -> bool:
        if not self._fetched or self._held.endswith("Sliced"):
            return bool(self._fetched and self._sliced)
        return has_in_mind(self.body, self._fetching(self._fetched), _SURELY)

    def _swap(self) -> bool:
        """Puts down what the hand holds and fetches another of its kind, if it still may."""
        if not self._fetched or self._swaps >= _MOST_SWAPS:
            return False
        self._swaps += 1
        self._stores.close_up()
        if place := self._put_back():
            self._discards.append(place)
        with self._aside():
            self.pick_up(self._fetched)
        return True

    def _put_back(self) -> Point | None:
        """Returns where it landed, if that shows."""
        if (container := self._stores.open_container) and self.body.act(Verb.PUT, container):
            return None
        with self._aside():
            item = self.put_aside(Subgoal(Skill.PUT_ASIDE, SURFACES)).item
        return item.position if item else None

    @contextmanager
    def _aside(self) -> Iterator[None]:
        """A search that isn't the subgoal's own says nothing of how to read the instruction."""
        before, self._finder.may_reconsider = self._finder.may_reconsider, False
        try:
            yield
        finally:
            self._finder.may_reconsider = before

    def _take_back(self, left: Deposit) -> None:
        body, self._fetched = self.body, None
        self.act_on_first(Verb.PICK_UP, chances := nearby.deposited(body, self._held, left))
        # Only a hand that knew the thing before can tell that this is its neighbour.
        mistaken = self._held_plainly and holds_something_else(body, [self._held])
        if mistaken and body.stance == left.stance:
            if not body.act(Verb.PUT, left.opening):
                self._put_back()
                body.return_to(left.stance)
            self.act_on_first(Verb.PICK_UP, chances)
        if left.receptacle.category != "SinkBasin" and body.return_to(left.stance):
            shut(body, left.receptacle, left.opening)

    def _deposit_in(self, receptacles: Iterable[Detection]) -> Deposit:
        for receptacle in receptacles:
            if done := deposit(self.body, receptacle, self._held):
                return done
        raise TaskEndedError(Result.INTERACTION_FAILED, f"could not put the {self._held} down")

    def _insist(self, worked: bool, deed: str) -> None:
        if not worked:
            raise TaskEndedError(Result.INTERACTION_FAILED, f"could not {deed}")


def _room_in(subgoal: Subgoal) -> Want:
    tries = tries_at_putting(subgoal.categories[0])
    return Want(subgoal.categories, failures_allowed=tries, beside=subgoal.beside)


BUILT_IN: dict[str, Callable[[Skills, Subgoal], object]] = {
    it: getattr(Skills, it.name.lower()) for it in Skill
}
