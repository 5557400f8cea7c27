"""One method for each skill that a subgoal can name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from scout.core.action import Result, Verb
from scout.core.categories import PICKUPABLE
from scout.core.goal import Skill, Subgoal
from scout.core.scene import Detection
from scout.policy import nearby
from scout.policy.approach import SAME_SPOT_M, SURE, SURELY, Want
from scout.policy.body import Body, TaskEndedError
from scout.policy.carrier import Carrier, Whereabouts
from scout.policy.finder import Finder
from scout.policy.habits import tries_at_putting, varies_in_size
from scout.policy.hands import Deposit, act_on_first, cut, run_tap, shut
from scout.policy.paper import PaperFinder
from scout.policy.search import has_in_mind, try_remembered


class Skills:
    def __init__(self, body: Body, finder: Finder | PaperFinder, whereabouts: Whereabouts) -> None:
        self.body, self.find, self._finder = body, finder.find, finder
        self._carrier = Carrier(body, finder, whereabouts)

    def pick_up(self, subgoal: Subgoal) -> None:
        self._carrier.fetch(subgoal)

    def put(self, subgoal: Subgoal) -> None:
        earlier = self._carrier.delivery  # a pair must share one place
        first = earlier if earlier and earlier.receptacle.category in subgoal.categories else None
        known = nearby.same_receptacle(self.body, first) if first else ()
        places = self._holders if subgoal.categories[0] in PICKUPABLE else self._receptacles
        self._carrier.delivery = done = self._carrier.deposit_in(chain(known, places(subgoal)))
        shut(self.body, done.receptacle, done.opening)

    def put_aside(self, subgoal: Subgoal) -> Deposit:
        return self._carrier.put_on_nearest(subgoal.categories)

    def slice(self, subgoal: Subgoal) -> None:
        whole = next(it for it in self._things_to_cut(subgoal) if cut(self.body, it))
        self._carrier.sliced = self.body.stance, whole
        self._finder.stores.leave_open()

    def switch_on(self, subgoal: Subgoal) -> None:
        """A lamp that fails twice from close by is lit already, so it tries another."""
        want = Want(subgoal.categories, beside=subgoal.beside)
        named = replace(want, categories=subgoal.categories[:1])
        known = has_in_mind(self.body, named, SURELY)
        first = try_remembered(self.body, named, SURELY) if known else ()
        self.act_on_first(Verb.TOGGLE_ON, chain(first, self.find(want)))

    def heat(self, subgoal: Subgoal) -> None:
        inside = self._carrier.deposit_in(self._receptacles(subgoal))
        self._insist(shut(self.body, inside.receptacle, inside.opening), "close the microwave")
        for verb in (Verb.TOGGLE_ON, Verb.TOGGLE_OFF, Verb.OPEN):
            self._insist(self.body.act(verb, inside.receptacle), "work the microwave")
        self._carrier.take_back(inside)

    def cool(self, subgoal: Subgoal) -> None:
        inside = self._carrier.deposit_in(self._receptacles(subgoal))
        self._insist(shut(self.body, inside.receptacle, inside.opening), "close the fridge")
        self._insist(self.body.act(Verb.OPEN, inside.receptacle), "open the fridge again")
        self._carrier.take_back(inside)

    def clean(self, subgoal: Subgoal) -> None:
        basin = self._carrier.deposit_in(self.find(Want(subgoal.categories, failures_allowed=3)))
        taps = enumerate(nearby.taps(self.body, basin.receptacle.position))
        self._insist(any(run_tap(self.body, it, bool(tries)) for tries, it in taps), "run the tap")
        self._carrier.take_back(basin)

    def act_on_first(self, verb: Verb, chances: Iterable[Detection]) -> Detection:
        return act_on_first(self.body, verb, chances)

    def _receptacles(self, subgoal: Subgoal) -> Iterator[Detection]:
        """Only in a benchmark does it risk a door's swing, to reach further inside."""
        want = replace(_room_in(subgoal), close=self._finder.may_guess)
        for receptacle in self.find(want):
            yield receptacle
            want.close = self._finder.may_guess and self.body.refused is Verb.PUT

    def _holders(self, subgoal: Subgoal) -> Iterator[Detection]:
        """Vases and slices come in many sizes: if this one fits no box or bowl, another may."""
        carrier = self._carrier
        for holder in self.find(want := _room_in(subgoal)):
            yield holder
            untried = replace(want, excluded=[holder.position])
            unpromising = bool(want.failed_at) or not has_in_mind(self.body, untried, SURE)
            unpromising &= varies_in_size(carrier.held)
            hopeless = want.failures_near(holder.position, SAME_SPOT_M) and not carrier.swaps
            if (hopeless or (unpromising and carrier.knows_another())) and carrier.swap():
                yield from self._holders(subgoal)

    def _things_to_cut(self, subgoal: Subgoal) -> Iterator[Detection]:
        """What twice fails to cut may be a spoon."""
        for whole in self.find(want := self._carrier.want(subgoal)):
            yield whole
            if want.failed_at and not self._carrier.held_plainly and self._carrier.swap():
                yield from self._things_to_cut(subgoal)

    def _insist(self, worked: bool, deed: str) -> None:
        if not worked:
            raise TaskEndedError(Result.INTERACTION_FAILED, f"could not {deed}")


def _room_in(subgoal: Subgoal) -> Want:
    tries = tries_at_putting(subgoal.categories[0])
    return Want(subgoal.categories, failures_allowed=tries, beside=subgoal.beside)


BUILT_IN: dict[str, Callable[[Skills, Subgoal], object]] = {
    it: getattr(Skills, it.name.lower()) for it in Skill
}
