"""The built-in simulator's state: the things in a room, the robot, and what it holds and sees."""

import itertools
import math
from collections.abc import Iterable
from copy import copy

import numpy as np

from scout.alfred.conditions import WorldState
from scout.alfred.conventions import BODY_RADIUS_M, FIELD_OF_VIEW_RAD, IMAGE_SIZE
from scout.core.arrays import Array
from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.core.grid import cell_of, lattice_pose
from scout.worlds.boxes import Boxes
from scout.worlds.renderer import Frame, Renderer
from scout.worlds.room import Room, Scenario
from scout.worlds.settling import settle
from scout.worlds.sight import Sight
from scout.worlds.surfaces import Surfaces
from scout.worlds.thing import Thing

REVISION = 2  # of the rules and looks. Scores from different revisions can't be compared
ALFRED_CAMERA = Camera.from_fov(IMAGE_SIZE, IMAGE_SIZE, FIELD_OF_VIEW_RAD)
_HAND_IN_OPTICAL = (0.0, 0.16, 0.38, 1.0)
_BODY_HEIGHTS_M = np.linspace(BODY_RADIUS_M + 0.05, 1.8 - BODY_RADIUS_M, 12)
# Colliders are boxes around the true shapes, so slight overlaps aren't real.
_HAND_SLACK_M, _DOOR_SLACK_M, _OFF_LIST_SLACK_M = 0.02, 0.03, 0.05
_STANDS_IN_M, _GRAZE_M = 0.04, 0.004


class Simulator:
    """Mechanics only. `scout.worlds.rules` decides which actions are allowed."""

    def __init__(self, camera: Camera = ALFRED_CAMERA) -> None:
        self.camera = camera
        self._renderer = Renderer(camera)
        self._loaded: Room | None = None
        self._sight: Sight | None = None

    def reset(self, scenario: Scenario) -> None:
        self.room, self.viewpoint = scenario.room, scenario.start
        if self._loaded is not self.room:
            self._untouched = [Thing(placement) for placement in self.room.fixtures]
            self._renderer.load(self.room, self._untouched)
            self.surfaces, self._loaded = Surfaces(self._untouched), self.room
        # Copies share their shapes until they move, so each is worked out once a room.
        self.things = [copy(thing) for thing in self._untouched]
        self.things += [Thing(placement) for placement in scenario.movables]
        for thing in self.things[len(self.room.fixtures) :]:
            settle(thing, self.surfaces)
        for thing in self.things:
            if thing.category in scenario.toggles:
                thing.switch(scenario.toggles[thing.category])
        self.carried: list[Thing] = []  # the held object, then what lies in it
        self.heated: set[str] = set()
        self.cooled: set[str] = set()
        self.cleaned: set[str] = set()
        self._moved_doors: set[Thing] = set()
        self.free_cells = self.room.free_cells | self._way_onto_the_grid()
        self.keeps_to_list = True  # if not, as in Unity, the robot goes wherever its body fits
        self.changed()

    @property
    def sight(self) -> Sight:
        if self._sight is None:
            self._sight = self._look(self.things)
        return self._sight

    @property
    def frame(self) -> Frame:
        return self.sight.frame

    def visible(self, thing: Thing) -> bool:
        """ALFRED's `visible`, which also looks through glass. `sight.visible` doesn't."""
        if self.sight.visible(thing):
            return True
        in_view = {self.things[index] for index in np.unique(self.frame.things) if index >= 0}
        glass = {it for it in in_view if "seeThrough" in it.properties and it is not thing}
        return bool(glass) and self._look([it for it in self.things if it not in glass]).visible(
            thing
        )

    def change_lens(self, camera: Camera) -> None:
        """To a camera of the same size."""
        self.camera = self._renderer.camera = camera
        self.changed()

    def changed(self) -> None:
        """Marks the frame as out of date."""
        self._sight = None

    def teleport(self, viewpoint: Viewpoint) -> None:
        """Moves the robot and what it carries, whatever is in the way."""
        motion = viewpoint.world_from_optical() @ np.linalg.inv(self.viewpoint.world_from_optical())
        self.viewpoint = viewpoint
        self.shift(self.carried, motion)

    def shift(self, things: list[Thing], motion: Array) -> None:
        for thing in things:
            thing.move_to(motion @ thing.pose)
        self.changed()

    def take(self, thing: Thing) -> None:
        """Brings a thing and its contents to the hand, upright."""
        hand = self.viewpoint.pose.matrix()
        hand[:, 3] = self.viewpoint.world_from_optical() @ _HAND_IN_OPTICAL
        self.carried = [thing, *(it for it in self.contents(thing) if _comes_along(it, thing))]
        self.shift(self.carried, hand @ np.linalg.inv(thing.pose))

    def release(self, pose: Array) -> None:
        self.shift(self.carried, pose @ np.linalg.inv(self.carried[0].pose))
        self.carried = []

    def set_open(self, thing: Thing, is_open: bool) -> None:
        """What lies in a moving part, such as a drawer, goes with it."""
        before = thing.shape.parts
        riders = [self._within(part.receptacles.moved(pose), thing) for part, pose in before]
        thing.set_open(is_open)
        for (part, old), (_, new), load in zip(before, thing.shape.parts, riders, strict=True):
            middles = np.reshape([it.shape.corners.mean(0) for it in load], (-1, 3))
            gaps = np.linalg.norm(part.receptacles.moved(old).offsets_from(middles), axis=-1)
            inside = [it for it, gap in zip(load, gaps.T, strict=True) if gap.min() < 0.04]
            self.shift(inside if part.poses else [], new @ np.linalg.inv(old))
        self._moved_doors.add(thing)

    def contents(self, receptacle: Thing) -> list[Thing]:
        """The loose things that overlap its volumes."""
        return self._within(receptacle.shape.receptacles, receptacle)

    def occupants(self, receptacle: Thing) -> list[Thing]:
        """Its contents, less what stands beside it and only reaches in, such as a pan's handle."""
        volumes = receptacle.shape.receptacles

        def stands_in(thing: Thing) -> bool:
            gaps = volumes.offsets_from(thing.shape.corners.mean(0, keepdims=True))
            return bool(np.linalg.norm(gaps[..., :2], axis=-1).min() < _STANDS_IN_M)

        return list(filter(stands_in, self.contents(receptacle)))

    def can_stand(self, pose: Pose2D) -> bool:
        free = cell_of(pose) in self.free_cells
        if not (free or self.keeps_to_list):
            # Chairs and bins aren't quite where ALFRED had them, so they say nothing.
            built_in = (it for it in self.things if not it.properties & {"pickupable", "moveable"})
            # Unity's sweep doesn't meet what it starts in, and some experts start in a bathtub.
            free = all(
                body_touches(it.shape.colliders, self.viewpoint.pose, _OFF_LIST_SLACK_M)
                for it in built_in
                if body_touches(it.shape.colliders, pose, _OFF_LIST_SLACK_M)
            )
        doors = (it for it in self._moved_doors if it.is_open and not it.pickupable)
        return free and not any(self.door_touches_body(it, pose) for it in doors)

    def door_touches_body(self, thing: Thing, pose: Pose2D) -> bool:
        return body_touches(thing.shape.moving_colliders, pose, _DOOR_SLACK_M)

    def hand_touches(self, things: Iterable[Thing]) -> bool:
        """Whether the held object overlaps any of these things, other than those carried."""
        if not self.carried:
            return False
        boxes = Boxes.joined(it.shape.colliders for it in things if it not in self.carried)
        return bool(self.carried[0].shape.colliders.grown(-_HAND_SLACK_M).overlaps(boxes).any())

    def world_state(self) -> WorldState:
        lit = (it for it in self.things if it.is_on and "toggleable" in it.properties)
        return WorldState(
            pickupable=frozenset(it.id for it in self.things if it.pickupable),
            contents={
                it.id: frozenset(inner.id for inner in self.contents(it))
                for it in self.things
                if "receptacle" in it.properties
            },
            held=self.carried[0].id if self.carried else None,
            lit_and_visible=frozenset(it.id for it in lit if self.visible(it)),
            heated=frozenset(self.heated),
            cooled=frozenset(self.cooled),
            cleaned=frozenset(self.cleaned),
        )

    def _look(self, things: list[Thing]) -> Sight:
        frame = self._renderer.render(things, self.viewpoint)
        return Sight(things, frame, self.camera, self.viewpoint)

    def _way_onto_the_grid(self) -> set[tuple[int, int]]:
        """Some of ALFRED's episodes start outside its own list of reachable points."""
        start = cell_of(self.viewpoint.pose)
        if start in self.room.free_cells:
            return set()
        nearest = min(sorted(self.room.free_cells), key=lambda cell: math.dist(cell, start))
        spans = (range(min(ends), max(ends) + 1) for ends in zip(start, nearest, strict=True))
        solid = Boxes.joined(it.shape.colliders for it in self.things if not it.pickupable)
        between = itertools.product(*spans)
        return {start} | {
            (x, y) for x, y in between if not body_touches(solid, lattice_pose(x, y, 0))
        }

    def _within(self, volumes: Boxes, owner: Thing) -> list[Thing]:
        in_hand = owner in self.carried
        loose = [it for it in self.things if it.pickupable and it is not owner]
        loose = [it for it in loose if (it in self.carried) == in_hand]
        if not (loose and volumes):
            return []
        corners = np.array([thing.shape.corners for thing in loose])
        volumes = volumes.grown(0.005)
        near = Boxes.between(corners[:, 0], corners[:, 1]).overlaps(volumes).any(1)
        return [
            thing
            for thing, is_near in zip(loose, np.ravel(near), strict=True)
            if is_near and thing.shape.colliders.overlaps(volumes).any()
        ]


def body_touches(boxes: Boxes, pose: Pose2D, slack_m: float = 0.0) -> bool:
    spine = np.array([(pose.x, pose.y, z) for z in _BODY_HEIGHTS_M])
    gaps_m = np.linalg.norm(boxes.offsets_from(spine), axis=-1)
    return bool((gaps_m < BODY_RADIUS_M - slack_m).any())


def _comes_along(thing: Thing, receptacle: Thing) -> bool:
    """As in Unity, even what only pokes in does. But not what the receptacle itself stands in."""
    middle, (low, high) = thing.shape.corners.mean(0), receptacle.shape.corners
    if ((low[:2] < middle[:2]) & (middle[:2] < high[:2])).all():
        return bool(thing.shape.corners[0, 2] > low[2] - 0.01)
    volumes = receptacle.shape.receptacles.grown(-_GRAZE_M)
    return not thing.shape.receptacles and bool(thing.shape.colliders.overlaps(volumes).any())
