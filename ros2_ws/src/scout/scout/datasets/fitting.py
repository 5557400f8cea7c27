"""Makes the table in `fits`, by moving each fixture until it fills Unity's masks of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from scout.core.arrays import Array
from scout.core.files import reading
from scout.datasets import arranging, naming
from scout.datasets.build import Sources
from scout.datasets.drafting import draft_room
from scout.datasets.facts import episodes_in, parse_id, read_facts
from scout.datasets.fits import Fits, Mixup, Move, Name, size_cm
from scout.datasets.items import Body, Item, bare
from scout.datasets.views import View, Viewer, posed, start_scene

_TURNS_DEG = (0, 90, 180, 270)
_SEARCH_STEPS_M = (0.06, 0.015)
_RECOGNISED = 0.45  # the least overlap at which another node is taken to be the one in a mask


@dataclass
class Findings:
    room: int
    moves: list[Move] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    mixups: list[Mixup] = field(default_factory=list)
    absent: dict[str, list[View]] = field(default_factory=dict)  # ids that no node matches
    spares: list[Item] = field(default_factory=list)  # plain furniture that other rooms may copy


def fit_room(sources: Sources, room: int) -> Findings:
    return _Fitter(sources, room).findings()


def gathered(rooms: Iterable[Findings]) -> Fits:
    """Also looks through all rooms for the furniture that some have lost."""
    found = sorted(rooms, key=lambda it: it.room)
    copies = [
        move
        for it in found
        for id_, views in it.absent.items()
        if (move := _best_copy(it.room, id_, views, found))
    ]
    return Fits(
        moves=tuple([move for it in found for move in it.moves] + copies),
        names=tuple(name for it in found for name in it.names),
        mixups=tuple(dict.fromkeys(mixup for it in found for mixup in it.mixups)),
    )


class _Fitter:
    def __init__(self, sources: Sources, room: int) -> None:
        self._room, self._facts = room, read_facts(sources.alfred, room)
        self._draft = draft_room(sources.project, room)
        with reading(sources.project.scene_path(room)):
            naming.name_movables(self._draft, self._facts, {})
        self._matches = naming.match_fixtures(self._draft, self._facts, {})
        naming.label(self._draft, self._facts, self._matches)
        arranging.clear_paths(self._draft, self._facts)
        episodes = episodes_in(sources.alfred, "train", room)
        self._viewer = Viewer(self._draft, self._matches, episodes)

    def findings(self) -> Findings:
        found = Findings(self._room, names=list(self._names()))
        found.spares = [_spare(it) for it in self._draft.items if _is_plain(it)]
        pulls = defaultdict(list)
        for id_, views in self._viewer.fixtures.items():
            if (item := self._matches.get(id_)) is None:
                found.absent[id_] = views
            elif sibling := self._sibling(item, views):
                found.moves.append(Move(room=self._room, node=sibling.name, id=id_))
                found.mixups.append(Mixup(nearest_cm=size_cm(item), meant_cm=size_cm(sibling)))
            elif move := self._move(item, id_, views):
                if item.part_of:
                    pulls[item.part_of].append(move.shift_m)
                else:
                    found.moves.append(move)
        # A drawer can't move alone. It takes its dresser along, unless masks show the dresser too.
        for whole, shifts in pulls.items():
            if whole.notes.get("alfredId") not in self._viewer.fixtures:
                found.moves.append(_move(self._room, whole, "", np.median(shifts, axis=0), 0))
        return found

    def _names(self) -> Iterator[Name]:
        for name, views in self._viewer.movables.items():
            scores = {
                twin: np.mean(
                    [it.overlap([posed(self._viewer.models[twin], it.pose)]) for it in views]
                )
                for twin in self._viewer.twins(name)
            }
            current = next(it for it in scores if name in it.notes.get("alfredNames", ()))
            best = max(scores, key=scores.__getitem__)
            if scores[best] > max(scores[current] + 0.1, 0.5):
                yield Name(room=self._room, name=name, node=best.name)

    def _sibling(self, item: Item, views: list[View]) -> Item | None:
        """Another shelf of the same unit, if that is in the masks and this one isn't."""
        if not item.part_of or self._score(item, views, np.zeros(3), 0) > 0.1:
            return None
        scores = {
            other: np.mean([it.overlap([other.thing()], hidden=False) for it in views])
            for other in self._draft.siblings(item)
        }
        best = max(scores, key=scores.__getitem__)
        return best if scores[best] > _RECOGNISED and best is not item else None

    def _move(self, item: Item, id_: str, views: list[View]) -> Move | None:
        """Starts from where it is or where its id says, and keeps only a clear gain."""
        offset = arranging.offset_to_id(item, id_)
        distance_m = np.linalg.norm(offset[:2])
        before = self._score(item, views, np.zeros(3), 0)
        if before > (0.8 if distance_m < 0.02 else 0.9):
            return None
        is_far = distance_m > 0.25
        shifts = [np.zeros(3), offset * (1, 1, 0)]
        if is_far or abs(offset[2]) < 0.09:  # or else it is only the origin that is higher or lower
            shifts.append(offset)
        turns = _TURNS_DEG if is_far and not item.part_of else (0,)
        starts = [(shift, turn) for shift in shifts for turn in turns]
        shift, turn = max(starts, key=lambda it: self._score(item, views, *it) - 0.03 * bool(it[1]))
        score = self._score(item, views, shift, turn)
        if not item.part_of and item.category not in arranging.BUILT_IN:
            climbed, top = _climb(lambda it: self._score(item, views, it, turn), shift)
            if top > max(score + 0.08, 0.75) and abs(climbed[2] - shift[2]) < 0.07:
                shift, score = climbed, top
        is_credible = score > 0.4 or distance_m > 0.2 or item.part_of
        if score <= before + 0.03 or not is_credible:
            return None
        blocked = arranging.newly_blocked(self._draft, self._facts, item, item.motion(shift, turn))
        return _move(self._room, item, id_, shift, turn) if before < 0.5 or blocked <= 2 else None

    def _score(self, item: Item, views: list[View], shift: Array, turn_deg: int) -> float:
        motion, models = item.motion(shift, turn_deg), self._viewer.models
        family = self._draft.family(item.part_of or item)
        built_in = [posed(models[it], motion @ it.pose) for it in family if it is not item]
        overlaps = [
            it.overlap([posed(models[item], motion @ item.pose, it.is_open), *built_in])
            for it in views
        ]
        return float(np.mean(overlaps))


def _climb(score: Callable[[Array], float], start: Array) -> tuple[Array, float]:
    """Steps along one axis at a time for as long as the score rises."""
    best, top = start, score(start)
    for step in (
        size * sign * axis for size in _SEARCH_STEPS_M for axis in np.eye(3) for sign in (1, -1)
    ):
        while (higher := score(best + step)) > top + 0.003:
            best, top = best + step, higher
    return best, top


def _best_copy(room: int, id_: str, views: list[View], rooms: list[Findings]) -> Move | None:
    category, position = parse_id(id_)
    best, top = None, _RECOGNISED
    for donor, item in ((it.room, item) for it in rooms for item in it.spares):
        shift = position - item.position
        if item.category == category and abs(shift[2]) < 0.1:
            start_scene(thing := item.thing())
            for turn in _TURNS_DEG:
                thing.move_to(item.motion(shift, turn) @ item.pose)
                if (score := float(np.mean([it.overlap([thing]) for it in views]))) > top:
                    best, top = _move(room, item, id_, shift, turn, donor), score
    return best


def _is_plain(item: Item) -> bool:
    return item.category in naming.TABLES | {"Shelf"} and len(item.bodies) == 1 and item.has_mesh


def _spare(item: Item) -> Item:
    """Its shape alone, which is light enough to send between processes."""
    body = Body(item.name, primitives=list(bare(item.triangles().astype(np.float32))))
    return Item(item.name, item.category, item.pose, [body])


def _move(
    room: int, item: Item, id_: str, shift: Array, turn_deg: int, donor: int | None = None
) -> Move:
    x, y, z = (shift.round(3) + 0.0).tolist()
    return Move(
        room=room, node=item.name, id=id_, shift_m=(x, y, z), turn_deg=turn_deg, donor=donor
    )
