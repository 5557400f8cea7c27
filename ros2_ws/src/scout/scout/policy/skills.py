"""One method for each skill that a subgoal can name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from scout.core.action import Result, Verb
from scout.core.categories import PICKUPABLE
from scout.core.geometry import Point
from scout.core.goal import Skill, Subgoal
from scout.core.scene import Detection
from scout.policy.approach import FAINT, LIKELY, SURE, Want, offer
from scout.policy.body import Body, Stance, TaskEndedError
from scout.policy.finder import Finder
from scout.policy.habits import SURFACES, tries_at_putting
from scout.policy.hands import Deposit, deposit, holds_something_else, shut
from scout.policy.paper import PaperFinder
from scout.policy.search import try_at, try_remembered
from scout.policy.tactics import Policy

# From a category, and whether it is the last that the task fetches, to where it may lie.
Whereabouts = Callable[[str, bool], dict[str, float]]


class Skills:
    def __init__(self, body: Body, finder: Finder | PaperFinder, whereabouts: Whereabouts) -> None:
        self.body, self.find, self._stores = body, finder.find, finder.stores
        self._whereabouts = whereabouts
        self._held = ""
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
            known = self._slices(categories[0], *self._sliced)
        chances = chain(known, self.find(want))
        taken, self._held = self.act_on_first(Verb.PICK_UP, chances), categories[0]
        # A bowl that has just been filled looks like what is in it.
        checks = not filled and self.body.policy is not Policy.PAPER
        while checks and holds_something_else(self.body, categories):
            want.excluded += [taken.position, *self._put_back()]
            taken = self.act_on_first(Verb.PICK_UP, chances)
        self._stores.note_find(categories)
        self._stores.close_up()

    def _put_back(self) -> list[Point]:
        """Returns where it landed, if that shows."""
        if (container := self._stores.open_container) and self.body.act(Verb.PUT, container):
            return []
        item = self.put_aside(Subgoal(Skill.PUT_ASIDE, SURFACES)).item
        return [item.position] if item else []

    def put(self, subgoal: Subgoal) -> None:
        earlier = self._delivery
        known: Iterable[Detection] = ()
        if (
            earlier and earlier.receptacle.category in subgoal.categories
        ):  # a pair must share one place
            known = self._revisit(earlier)
        self._delivery = self._deposit_in(chain(known, self._receptacles(subgoal)))
        shut(self.body, self._delivery.receptacle, self._delivery.opening)

    def put_aside(self, subgoal: Subgoal) -> Deposit:
        want = Want(subgoal.categories)
        return self._deposit_in(chain(offer(self.body, want, SURE), self.find(want)))

    def slice(self, subgoal: Subgoal) -> None:
        whole = self.act_on_first(Verb.SLICE, self.find(self._fetching(subgoal)))
        self._sliced = self.body.stance, whole
        self._stores.leave_open()

    def switch_on(self, subgoal: Subgoal) -> None:
        """A lamp that fails twice from close by is lit already, so it tries another."""
        self.act_on_first(
            Verb.TOGGLE_ON, self.find(Want(subgoal.categories, beside=subgoal.beside))
        )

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
        tap = self.act_on_first(Verb.TOGGLE_ON, self._taps(basin.receptacle.position))
        self.body.act(Verb.TOGGLE_OFF, tap)
        self._take_back(basin)

    def _fetching(self, subgoal: Subgoal) -> Want:
        landmarks = self._whereabouts(subgoal.categories[0], bool(self._delivery))
        return Want(subgoal.categories, beside=subgoal.beside, landmarks=landmarks)

    def _receptacles(self, subgoal: Subgoal) -> Iterator[Detection]:
        tries = tries_at_putting(subgoal.categories[0])
        return self.find(Want(subgoal.categories, failures_allowed=tries, beside=subgoal.beside))

    def _slices(self, category: str, stance: Stance, whole: Detection) -> Iterator[Detection]:
        """Fresh slices can still look like the whole thing, and lie where it lay."""
        if self.body.return_to(stance):
            yield from offer(self.body, Want((category,), whole.position), LIKELY)
            yield replace(whole, category=category)
        for categories in ((category,), (category, whole.category)):
            yield from try_at(self.body, Want(categories, whole.position), whole.position, tries=1)

    def _taps(self, basin: Point) -> Iterator[Detection]:
        want = Want(("Faucet",), failures_allowed=3)
        yield from offer(self.body, want, LIKELY)
        self.body.look(self.body.stance.tilt - 1)
        yield from offer(self.body, want, FAINT)
        yield from try_at(self.body, want, basin._replace(z=basin.z + 0.2), tries=2)
        yield from try_remembered(self.body, want, FAINT)

    def _take_back(self, left: Deposit) -> None:
        body, place = self.body, (left.item or left.receptacle).position
        want = Want((self._held,), near=place, failures_allowed=3)
        known = [left.item] if body.return_to(left.stance) and left.item else []
        anything = Want((self._held, *(it for it in PICKUPABLE if it != self._held)), near=place)
        chances = chain(
            known,
            offer(body, want, FAINT),
            try_at(self.body, want, place),
            try_at(self.body, anything, place, 1),
        )
        self.act_on_first(Verb.PICK_UP, chances)
        if left.receptacle.category != "SinkBasin" and body.return_to(left.stance):
            shut(body, left.receptacle, left.opening)

    def _revisit(self, earlier: Deposit) -> Iterator[Detection]:
        if self.body.return_to(earlier.stance):
            yield earlier.receptacle
        place = earlier.receptacle.position
        yield from try_at(
            self.body, Want((earlier.receptacle.category,), near=place), place, tries=2
        )

    def _deposit_in(self, receptacles: Iterable[Detection]) -> Deposit:
        for receptacle in receptacles:
            if done := deposit(self.body, receptacle, self._held):
                return done
        raise TaskEndedError(Result.INTERACTION_FAILED, f"could not put the {self._held} down")

    def act_on_first(self, verb: Verb, chances: Iterable[Detection]) -> Detection:
        for target in chances:
            if self.body.act(verb, target):
                return target
        raise TaskEndedError(Result.INTERACTION_FAILED, f"every try at {verb} failed")

    def _insist(self, worked: bool, deed: str) -> None:
        if not worked:
            raise TaskEndedError(Result.INTERACTION_FAILED, f"could not {deed}")


BUILT_IN: dict[str, Callable[[Skills, Subgoal], object]] = {
    it: getattr(Skills, it.name.lower()) for it in Skill
}
