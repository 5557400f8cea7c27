"""Pairs the masks in ALFRED's train episodes with what a room would show from the same place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from scout.alfred.episodes import Episode
from scout.core.action import Verb
from scout.core.arrays import Array, Mask
from scout.core.geometry import Viewpoint
from scout.core.grid import MOTIONS, after_motion, cell_of, heading_of
from scout.datasets.facts import category_of, parse_id
from scout.datasets.items import Draft, Item
from scout.worlds.renderer import Renderer
from scout.worlds.room import Light, Model, Placement, Room
from scout.worlds.simulator import ALFRED_CAMERA
from scout.worlds.thing import Thing

_CANDIDATES, _VIEWS_OF_A_FIXTURE, _VIEWS_OF_A_MOVABLE = 8, 3, 4
_LIGHT = Light("directional", (1, 1, 1))


@dataclass(frozen=True, eq=False)
class View:
    viewpoint: Viewpoint
    mask: Mask  # as Unity recorded it
    others_m: Array  # the depth of all but the target and the furniture that it is part of
    is_open: bool
    pose: Array  # the target's, if it can be picked up

    def overlap(self, things: Sequence[Thing], hidden: bool = True) -> float:
        """Intersection over union of the mask and the first thing, which the rest may hide."""
        frame = _renderer().render(things, self.viewpoint)
        shown = frame.things == 0
        if hidden:
            shown &= frame.depth_m <= self.others_m
        both, either = (int(np.count_nonzero(it)) for it in (shown & self.mask, shown | self.mask))
        return both / max(either, 1)


@dataclass(frozen=True, eq=False)
class _Moment:
    """An interaction in an episode, and the state of the room just before it."""

    verb: Verb
    target: str  # a fixture's id or a movable's name
    viewpoint: Viewpoint
    mask: Mask
    holding: bool
    opened: frozenset[str]
    movables: list[tuple[str, Array]]  # but for the target
    pose: Array = field(default_factory=lambda: np.eye(4))


class Viewer:
    """`fixtures` and `movables` hold a few views for each id and for each name of a twin."""

    def __init__(self, draft: Draft, matches: dict[str, Item], episodes: list[Episode]) -> None:
        self._draft, self._matches = draft, matches
        self.models = {item: item.model() for item in draft.items}
        self._named = {name: it for it in draft.items for name in it.notes.get("alfredNames", ())}
        start_scene(draft.items[0].thing())
        stances: defaultdict[str, dict[object, _Moment]] = defaultdict(dict)
        pickups = defaultdict(list)
        for moment in (moment for episode in episodes for moment in _moments(episode)):
            if moment.verb is Verb.PICK_UP:
                if len(self.twins(moment.target)) > 1 and not moment.opened:
                    pickups[moment.target].append(moment)
            elif len(stances[moment.target]) < _CANDIDATES:
                stances[moment.target].setdefault(_stance(moment), moment)
        self.fixtures = {
            id_: [
                self._view(it) for it in sorted(found.values(), key=_stance)[:_VIEWS_OF_A_FIXTURE]
            ]
            for id_, found in sorted(stances.items())
        }
        self.movables = {
            name: [self._view(it) for it in found[:_VIEWS_OF_A_MOVABLE]]
            for name, found in sorted(pickups.items())
        }

    def twins(self, name: str) -> list[Item]:
        return [
            it for it in self._draft.items if it.pickupable and it.category == category_of(name)
        ]

    def _view(self, moment: _Moment) -> View:
        target = self._matches.get(moment.target)
        family = self._draft.family(target.part_of or target) if target else []
        opened = [self._matches.get(id_) for id_ in moment.opened]
        others = [
            posed(self.models[it], it.pose, it in opened)
            for it in self._draft.items
            if not (it.pickupable or it.hidden or it in family)
        ]
        others += [posed(self.models[self._named[name]], pose) for name, pose in moment.movables]
        frame = _renderer().render(others, moment.viewpoint)
        others_m = np.where(frame.things < 0, np.float32(np.inf), frame.depth_m)
        is_open = moment.target in moment.opened
        return View(moment.viewpoint, moment.mask, others_m, is_open, moment.pose)


def posed(model: Model, pose: Array, opened: bool = False) -> Thing:
    thing = Thing(Placement(model.category, model, pose))
    if opened:
        thing.set_open(True)
    return thing


def start_scene(anything: Thing) -> None:
    """Frees the meshes that were drawn so far."""
    fixture = Placement(anything.id, anything.model, anything.pose)
    _renderer().load(Room("", (fixture,), frozenset(), (_LIGHT,), (_LIGHT.color,) * 3), [anything])


@cache
def _renderer() -> Renderer:
    return Renderer(ALFRED_CAMERA)


def _stance(moment: _Moment) -> tuple[float, ...]:
    """Sorts the clearest first: a held object or an open door hides part of Unity's mask."""
    pose, tilt_rad = moment.viewpoint.pose, round(moment.viewpoint.tilt_rad, 2)
    return moment.holding, moment.verb is Verb.CLOSE, *cell_of(pose), heading_of(pose), tilt_rad


def _moments(episode: Episode) -> Iterator[_Moment]:
    """Each act on a fixture, and each pick-up of a thing from where the episode began with it."""
    setup = episode.setup()
    viewpoint, holding, opened = setup.start, False, frozenset[str]()
    movables = [(name, pose) for name, _, pose in setup.objects]
    portable, handled = {category_of(name) for name, _ in movables}, set()
    for action, id_ in episode.expert_plan():
        verb, mask = action.verb, action.mask
        if verb in MOTIONS or mask is None:
            viewpoint = after_motion(viewpoint, verb)
            continue
        category, position = parse_id(id_)
        if id_.split("|")[0] not in portable:
            yield _Moment(verb, id_, viewpoint, mask, holding, opened, movables)
            opened = opened ^ {id_} if verb in (Verb.OPEN, Verb.CLOSE) else opened
        elif verb is Verb.PICK_UP and category in portable and id_ not in handled:
            handled.add(id_)
            alike = [it for it in movables if category_of(it[0]) == category]
            taken = min(alike, key=lambda it: np.linalg.norm(it[1][:3, 3] - position), default=None)
            if taken:
                movables = [it for it in movables if it is not taken]
                yield _Moment(verb, taken[0], viewpoint, mask, holding, opened, movables, taken[1])
        holding = verb is Verb.PICK_UP or (holding and verb is not Verb.PUT)
