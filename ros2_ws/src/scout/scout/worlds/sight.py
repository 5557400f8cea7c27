"""ALFRED's rules about what the robot sees: visibility, and which object a mask selects."""

from collections.abc import Collection, Sequence

import numpy as np

from scout.alfred.selection import INTERACTIVE, selected_instance
from scout.core.arrays import Array, Mask
from scout.core.geometry import Camera, Viewpoint, transform_points
from scout.worlds.boxes import Boxes
from scout.worlds.renderer import Frame
from scout.worlds.thing import Thing

REACH_M = 1.5
_RAY_M = 2.0
# A ray is cast at a collider, which is fatter than the mesh: look at the pixels around it too.
_AROUND = np.array([(du, dv) for du in (-2, 0, 2) for dv in (-2, 0, 2)] + [(1, 1), (-1, -1)])


class Sight:
    """Answers from the rendered ids and depth, and casts rays only where those say no."""

    def __init__(
        self, things: Sequence[Thing], frame: Frame, camera: Camera, viewpoint: Viewpoint
    ) -> None:
        self.things, self.frame = tuple(things), frame
        self._camera, self._viewpoint = camera, viewpoint
        self._optical_from_world = np.linalg.inv(viewpoint.world_from_optical())

    def selected_by(self, mask: Mask, carried: Collection[Thing]) -> Thing | None:
        """The interactive object with the best IoU, whether or not it suits the action."""

        def eligible(index: int) -> bool:
            thing = self.things[index]
            known = index >= 0 and thing.category != "Floor"  # ALFRED's rooms have no floor object
            return known and thing not in carried and bool(thing.properties & INTERACTIVE)

        index = selected_instance(self.frame.things, mask, eligible)
        return None if index is None else self.things[index]

    def visible(self, thing: Thing) -> bool:
        """Within reach, with a visibility point in plain view. Pixels alone aren't enough."""
        points = thing.shape.visibility_points
        if thing.pickupable:
            points = points[self.range_m(points) < REACH_M]
        elif not self._touches_reach(thing):
            return False
        optical, pixels, inside = self._project(points)
        optical, pixels = optical[inside], pixels[inside]
        around = np.clip(pixels[:, None] + _AROUND, 0, np.array(self.frame.things.shape[::-1]) - 1)
        rows, columns = around[..., 1], around[..., 0]
        lengths = np.linalg.norm(optical, axis=1, keepdims=True)
        depth_m = self.frame.depth_m[rows, columns]
        on_it = self.frame.things[rows, columns] == self.things.index(thing)
        hits = on_it & (np.minimum(depth_m / optical[:, 2:], 1) * lengths <= _RAY_M)
        if "receptacle" in thing.properties:  # its empty volume counts too
            hits |= (depth_m >= optical[:, 2:] - 0.01) & (lengths <= _RAY_M)
        return bool(hits.any()) or self._ray_meets_collider(thing, points[inside])

    def in_image(self, points: Array) -> Mask:
        return self._project(points)[2]

    def range_m(self, points: Array) -> Array:
        """Along the floor."""
        pose = self._viewpoint.pose
        distances: Array = np.hypot(points[..., 0] - pose.x, points[..., 1] - pose.y)
        return distances

    def _ray_meets_collider(self, thing: Thing, points: Array) -> bool:
        """Unity's own test. It may pass a mesh by, where that sticks out of its colliders."""
        if not (len(points) and (self.frame.things == self.things.index(thing)).any()):
            return False
        eye = self._viewpoint.world_from_optical()[:3, 3]
        rays = (points - eye) / np.linalg.norm(points - eye, axis=1, keepdims=True)
        own_m = thing.shape.colliders.entries(eye, rays).min(0, initial=np.inf)
        others = Boxes.joined(it.shape.colliders for it in self.things if it is not thing)
        return bool((own_m < others.entries(eye, rays).min(0, initial=_RAY_M)).any())

    def _touches_reach(self, thing: Thing) -> bool:
        solid = thing.shape.colliders or thing.shape.receptacles
        pose = self._viewpoint.pose
        axis = np.array([[pose.x, pose.y, z] for z in (0.1, 0.9, 1.7)])
        return bool((np.linalg.norm(solid.offsets_from(axis)[..., :2], axis=-1) <= REACH_M).any())

    def _project(self, points: Array) -> tuple[Array, Array, Mask]:
        optical = transform_points(self._optical_from_world, points)
        pixels, inside = self._camera.project(optical)
        return optical, np.clip(pixels, -1, 1e5).astype(int), inside
