"""The cameras that training frames are taken with: ALFRED's, and those of other robots."""

import math
from dataclasses import dataclass

from numpy.random import Generator

from scout.alfred.conventions import FIELD_OF_VIEW_RAD, IMAGE_SIZE
from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.core.grid import CAMERA_HEIGHT_M, LOOK_RAD, STEP_M


@dataclass(frozen=True)
class Rig:
    field_of_view_rad: float = FIELD_OF_VIEW_RAD
    height_m: float = CAMERA_HEIGHT_M
    on_lattice: bool = True

    @classmethod
    def random(cls, rng: Generator) -> "Rig":
        return cls(math.radians(rng.uniform(50, 92)), rng.uniform(1.0, 1.7), on_lattice=False)

    @property
    def camera(self) -> Camera:
        return Camera.from_fov(IMAGE_SIZE, IMAGE_SIZE, self.field_of_view_rad)

    def near(self, pose: Pose2D, tilt_rad: float, rng: Generator, turn_rad: float) -> Viewpoint:
        """At a pose of the lattice; or anywhere in its cell, turned by up to `turn_rad`."""
        if self.on_lattice:
            looks = min(max(round(tilt_rad / LOOK_RAD), -1), 4)
            return Viewpoint(pose, LOOK_RAD * looks, self.height_m)
        across, along, turn = rng.uniform(-1, 1, 3).tolist()
        shifted = Pose2D(
            pose.x + 0.4 * STEP_M * across, pose.y + 0.4 * STEP_M * along, pose.yaw_rad
        )
        tilt_rad = min(max(tilt_rad + rng.uniform(-0.1, 0.1), -0.3), 1.2)
        return Viewpoint(shifted.turned(turn_rad * turn), tilt_rad, self.height_m)


ALFRED_RIG = Rig()
