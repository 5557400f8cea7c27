"""One method for each skill that a subgoal can name."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from scout.core.action import Result, Verb
from scout.core.categories import PICKUPABLE
from scout.core.geometry import Point
from scout.core.goal import Skill, Subgoal
from scout.core.scene import Detection
from scout.policy.approach import Want, offer
from scout.policy.body import Body, Stance, TaskEndedError
from scout.policy.finder import Finder
from scout.policy.habits import SURFACES
from scout.policy.hands import Deposit, deposit, holds_something_else, shut
from scout.policy.search import FAINT, LIKELY, SURE

_ONE_A_ROOM = ("Fridge", "Microwave")  # so it is worth many tries


class Skills:
    def __init__(self, body: Body, finder: Finder) -> None:
        self._body, self._finder = body, finder
        self._find, self._search = finder.find, finder.search
        self._held = ""
        self._delivery: Deposit | None = None
        self._sliced: tuple[Stance, Detection] | None = None

    def perform(self, subgoal: Subgoal) -> None:
        {
            Skill.PICK_UP: self._pick_up,
            Skill.PUT: self._put,
            Skill.PUT_ASIDE: self._put_aside,
            Skill.SLICE: self._slice,
            Skill.HEAT: self._heat,
            Skill.COOL: self._cool,
            Skill.CLEAN: self._clean,
            Skill.SWITCH_ON: self._switch_on,
        }[subgoal.skill](subgoal.categories)

    def _pick_up(self, categories: tuple[str, ...]) -> None:
        want, delivery = Want(categories), self._delivery
        known: Iterable[Detection] = ()
        filled = delivery and delivery.receptacle.category in categories
        if delivery and filled:
            want = Want(categories, near=delivery.receptacle.position)
            known = chain(
                [delivery.receptacle], self._search.at(want, delivery.receptacle.position)
            )
        elif delivery and delivery.item:
            want.excluded.append(delivery.item.position)
        if self._sliced and categories[0].endswith("Sliced"):
            known = self._slices(categories[0], *self._sliced)
        chances = chain(known, self._find(want))
        taken, self._held = self._act_on_first(Verb.PICK_UP, chances), categories[0]
        # A bowl that has just been filled looks like what is in it.
        while not filled and holds_something_else(self._body, categories):
            want.excluded += [taken.position, *self._put_back()]
            taken = self._act_on_first(Verb.PICK_UP, chances)
        self._finder.close_up()

    def _put_back(self) -> list[Point]:
        """Returns where it landed, if that shows."""
        if any(self._body.act(Verb.PUT, it) for it in self._finder.open_container):
            return []
        item = self._put_aside(SURFACES).item
        return [item.position] if item else []

    def _put(self, categories: tuple[str, ...]) -> None:
        earlier = self._delivery
        known: Iterable[Detection] = ()
        if earlier and earlier.receptacle.category in categories:  # a pair must share one place
            known = self._revisit(earlier)
        self._delivery = self._deposit_in(chain(known, self._receptacles(categories)))
        shut(self._body, self._delivery.receptacle, self._delivery.opening)

    def _put_aside(self, categories: tuple[str, ...]) -> Deposit:
        want = Want(categories)
        return self._deposit_in(chain(offer(self._body, want, SURE), self._find(want)))

    def _slice(self, categories: tuple[str, ...]) -> None:
        whole = self._act_on_first(Verb.SLICE, self._find(Want(categories)))
        self._sliced = self._body.stance, whole

    def _switch_on(self, categories: tuple[str, ...]) -> None:
        """A lamp that fails twice from close by is lit already, so it tries another."""
        self._act_on_first(Verb.TOGGLE_ON, self._find(Want(categories)))

    def _heat(self, categories: tuple[str, ...]) -> None:
        inside = self._deposit_in(self._receptacles(categories))
        self._insist(shut(self._body, inside.receptacle, inside.opening), "close the microwave")
        for verb in (Verb.TOGGLE_ON, Verb.TOGGLE_OFF, Verb.OPEN):
            self._insist(self._body.act(verb, inside.receptacle), "work the microwave")
        self._take_back(inside)

    def _cool(self, categories: tuple[str, ...]) -> None:
        inside = self._deposit_in(self._receptacles(categories))
        self._insist(shut(self._body, inside.receptacle, inside.opening), "close the fridge")
        self._insist(self._body.act(Verb.OPEN, inside.receptacle), "open the fridge again")
        self._take_back(inside)

    def _clean(self, categories: tuple[str, ...]) -> None:
        basin = self._deposit_in(self._find(Want(categories, failures_allowed=3)))
        tap = self._act_on_first(Verb.TOGGLE_ON, self._taps(basin.receptacle.position))
        self._body.act(Verb.TOGGLE_OFF, tap)
        self._take_back(basin)

    def _receptacles(self, categories: tuple[str, ...]) -> Iterator[Detection]:
        tries = 6 if categories[0] in _ONE_A_ROOM else 2
        return self._find(Want(categories, failures_allowed=tries))

    def _slices(self, category: str, stance: Stance, whole: Detection) -> Iterator[Detection]:
        """Fresh slices can still look like the whole thing, and lie where it lay."""
        if self._body.return_to(stance):
            yield from offer(self._body, Want((category,), whole.position), LIKELY)
            yield replace(whole, category=category)
        for categories in ((category,), (category, whole.category)):
            yield from self._search.at(Want(categories, whole.position), whole.position, tries=1)

    def _taps(self, basin: Point) -> Iterator[Detection]:
        want = Want(("Faucet",), failures_allowed=3)
        yield from offer(self._body, want, LIKELY)
        self._body.look(self._body.stance.tilt - 1)
        yield from offer(self._body, want, FAINT)
        yield from self._search.at(want, basin._replace(z=basin.z + 0.2), tries=2)
        yield from self._search.remembered(want, FAINT, Counter())

    def _take_back(self, left: Deposit) -> None:
        body, place = self._body, (left.item or left.receptacle).position
        want = Want((self._held,), near=place, failures_allowed=3)
        known = [left.item] if body.return_to(left.stance) and left.item else []
        anything = Want((self._held, *(it for it in PICKUPABLE if it != self._held)), near=place)
        chances = chain(
            known,
            offer(body, want, FAINT),
            self._search.at(want, place),
            self._search.at(anything, place, 1),
        )
        self._act_on_first(Verb.PICK_UP, chances)
        if left.receptacle.category != "SinkBasin" and body.return_to(left.stance):
            shut(body, left.receptacle, left.opening)

    def _revisit(self, earlier: Deposit) -> Iterator[Detection]:
        if self._body.return_to(earlier.stance):
            yield earlier.receptacle
        place = earlier.receptacle.position
        yield from self._search.at(Want((earlier.receptacle.category,), near=place), place, tries=2)

    def _deposit_in(self, receptacles: Iterable[Detection]) -> Deposit:
        for receptacle in receptacles:
            if done := deposit(self._body, receptacle, self._held):
                return done
        raise TaskEndedError(Result.INTERACTION_FAILED, f"could not put the {self._held} down")

    def _act_on_first(self, verb: Verb, chances: Iterable[Detection]) -> Detection:
        for target in chances:
            if self._body.act(verb, target):
                return target
        raise TaskEndedError(Result.INTERACTION_FAILED, f"every try at {verb} failed")

    def _insist(self, worked: bool, deed: str) -> None:
        if not worked:
            raise TaskEndedError(Result.INTERACTION_FAILED, f"could not {deed}")
