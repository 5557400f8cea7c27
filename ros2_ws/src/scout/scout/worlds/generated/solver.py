"""An expert for rooms that come with no plan. It knows everything, and acts through the rules."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

import numpy as np

from scout.alfred.conditions import goal_conditions
from scout.alfred.conventions import MAX_STEPS
from scout.core.action import Action, Verb
from scout.core.categories import FLOOR
from scout.core.errors import ScoutError
from scout.core.goal import Goal, TaskType
from scout.worlds.generated.stances import stances
from scout.worlds.room import Scenario
from scout.worlds.rules import RefusalError, perform
from scout.worlds.simulator import Simulator
from scout.worlds.thing import Thing

_STANCES_TRIED = 40
_FRESH_STARTS = 4


class UnsolvedError(ScoutError):
    """The solver found no plan. That doesn't prove that there is none."""


def solve(sim: Simulator, scenario: Scenario, goal: Goal) -> list[Action]:
    """Actions that reach the goal from the start with none refused. It rehearses in `sim`."""
    for attempt in range(_FRESH_STARTS):
        sim.reset(scenario)
        try:
            return _Rehearsal(sim, attempt).reach(goal)
        except UnsolvedError as error:
            failure = error
    raise failure


class _Rehearsal:
    """A later attempt passes over the likeliest stances, so that things land elsewhere."""

    def __init__(self, sim: Simulator, attempt: int) -> None:
        self._sim, self._attempt = sim, attempt
        self._actions: list[Action] = []

    def reach(self, goal: Goal) -> list[Action]:
        if goal.object_sliced:
            self._slice(goal)
        item = self._first(self._named(goal.item, "pickupable"), self._fetch)
        match goal.task_type:
            case TaskType.HEAT:
                self._heat(item)
            case TaskType.COOL:
                self._cool(item)
            case TaskType.CLEAN:
                self._first(self._named("SinkBasin", "receptacle"), lambda it: self._wash(item, it))
            case TaskType.STACK:
                self._fetch(self._first(self._named(goal.mrecep_target, "receptacle"), self._put))
        if goal.task_type is TaskType.LOOK_IN_LIGHT:
            self._first(self._named(goal.toggle_target, "toggleable"), self._switch_on)
        else:
            places = self._named(goal.parent_target, "receptacle")
            turn = self._attempt % max(len(places), 1)
            place = self._first(places[turn:] + places[:turn], self._put)
            if goal.task_type is TaskType.PICK_TWO:
                others = [it for it in self._named(goal.item, "pickupable") if it is not item]
                self._first(others, self._fetch)
                self._put(place)
        if not all(goal_conditions(goal, self._sim.world_state())):
            raise UnsolvedError("every step worked, but the goal is not met")
        if len(self._actions) > MAX_STEPS:
            raise UnsolvedError(f"the plan takes {len(self._actions)} steps")
        return self._actions

    def _slice(self, goal: Goal) -> None:
        def cut(whole: Thing) -> None:
            with self._opened(self._holders(whole)):
                self._do(Verb.SLICE, whole)

        self._first(self._named("Knife", "pickupable"), self._fetch)
        self._first(self._named(goal.object_target, "sliceable"), cut)
        places = [it for it in self._named("", "receptacle") if not it.pickupable]
        spare = [it for it in places if it.category not in (goal.parent_target, "SinkBasin", FLOOR)]
        spare = [it for it in spare if "openable" not in it.properties]
        self._first(dict.fromkeys(spare + places), self._put)

    def _heat(self, item: Thing) -> None:
        microwave = self._first(self._named("Microwave", "receptacle"), self._put)
        self._switch_on(microwave)
        self._do(Verb.TOGGLE_OFF, microwave)
        self._fetch(item)

    def _cool(self, item: Thing) -> None:
        self._first(self._named("Fridge", "receptacle"), self._put)
        self._fetch(item)

    def _wash(self, item: Thing, basin: Thing) -> None:
        self._put(basin)
        faucets = self._named("Faucet", "toggleable")
        faucets.sort(key=lambda it: float(np.linalg.norm((it.pose - basin.pose)[:3, 3])))
        self._do(Verb.TOGGLE_OFF, self._first(faucets, lambda it: self._switch_on(it, basin)))
        self._fetch(item)

    def _switch_on(self, thing: Thing, in_view: Thing | None = None) -> None:
        if thing.is_on:
            self._do(Verb.TOGGLE_OFF, thing)
        self._do(Verb.TOGGLE_ON, thing, in_view)

    def _fetch(self, item: Thing) -> None:
        with self._opened(self._holders(item)):
            self._do(Verb.PICK_UP, item)

    def _put(self, place: Thing) -> None:
        with self._opened([place]):
            self._do(Verb.PUT, place)

    @contextmanager
    def _opened(self, things: list[Thing]) -> Iterator[None]:
        """Closes them again, as open doors are in the way."""
        shut = [it for it in things if "openable" in it.properties and not it.is_open]
        for thing in shut:
            self._do(Verb.OPEN, thing)
        try:
            yield
        finally:
            for thing in (it for it in shut if not it.pickupable):
                with suppress(UnsolvedError):
                    self._do(Verb.CLOSE, thing)

    def _do(self, verb: Verb, target: Thing, in_view: Thing | None = None) -> None:
        """Keeps the actions of the first stance from which nothing is refused."""
        sim, origin, cause = self._sim, self._sim.viewpoint, "nowhere to stand"
        volumes = target.shape.receptacles
        bottoms = volumes.centres - volumes.extents() * (0, 0, 1)
        if self._attempt % 2:  # leaves the middle free
            bottoms = bottoms + 0.9 * (volumes.axes[..., 0] * volumes.halves[:, :1])
        points = bottoms if verb is Verb.PUT else target.shape.corners.mean(0, keepdims=True)
        likeliest = list(islice(stances(sim, points), _STANCES_TRIED * (1 + self._attempt)))
        passed_over = 3 * self._attempt
        for route, looks in likeliest[passed_over:] + likeliest[:passed_over]:
            # What the hand holds may hit something as it tilts: here, or else there.
            for motions in (looks + route, route + looks) if sim.carried else (looks + route,):
                actions = [Action(it) for it in motions]
                try:
                    for action in actions:
                        perform(sim, action)
                    if in_view and not sim.sight.visible(in_view):
                        raise RefusalError(f"the {in_view.category} is out of view")
                    actions.append(Action(verb, sim.frame.things == sim.things.index(target)))
                    perform(sim, actions[-1])
                except RefusalError as refusal:
                    cause = str(refusal)
                    arrived = len(actions) > len(motions)
                    sim.teleport(origin)
                    if arrived:
                        break
                else:
                    self._actions += actions
                    return
        raise UnsolvedError(f"{verb} on {target.id} fails from every stance, last with: {cause}")

    def _named(self, name: str, ability: str) -> list[Thing]:
        """Those of that very category first, and then the nearest."""
        pose = self._sim.viewpoint.pose
        things = [it for it in self._sim.things if name in it.category and ability in it.properties]
        return sorted(
            things,
            key=lambda it: (it.category != name, np.hypot(*it.pose[:2, 3] - (pose.x, pose.y))),
        )

    def _holders(self, item: Thing) -> list[Thing]:
        return [it for it in self._named("", "openable") if item in self._sim.contents(it)]

    @staticmethod
    def _first(things: Iterable[Thing], attempt: Callable[[Thing], None]) -> Thing:
        """The first thing with which the attempt works."""
        failure = UnsolvedError("the room lacks something that the task needs")
        for thing in things:
            try:
                attempt(thing)
            except UnsolvedError as error:
                failure = error
            else:
                return thing
        raise failure
