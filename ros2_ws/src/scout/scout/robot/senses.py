"""Joins a robot's pictures, calibration and poses into observations."""

from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from scout.core.action import Observation
from scout.core.arrays import Array, Bytes
from scout.core.errors import InputError
from scout.core.geometry import Pose2D, Viewpoint, wrap_angle
from scout.robot.camera_mapping import CameraMapping, level_view, mapping_for
from scout.robot.lens import Lens, read_lens
from scout.robot.settings import RobotSettings
from scout.robot.transforms import NoTransformError, TransformTree, planar

_KEPT_PICTURES = 16  # a picture's pose may arrive after it
_HEIGHTS_M = (0.2, 3.0)
_KEYFRAME_M, _KEYFRAME_RAD = 0.2, 0.25


@dataclass(frozen=True)
class Picture:
    """Most pictures are never used, so each is decoded only on demand."""

    stamp_ns: int
    frame: str
    decode: Callable[[], Bytes]


@dataclass(frozen=True)
class Glimpse:
    """A frame for the map, and what it takes to get from there back to the robot's own terms."""

    frame: Observation
    base: Pose2D
    mapping: CameraMapping
    optical_frame: str


class Senses:
    """The map frame is on the floor, where the base stood when its pose was first asked for."""

    def __init__(self, robot: RobotSettings) -> None:
        self._camera, self._pose = robot.camera, robot.pose
        self.transforms = TransformTree()
        self.lens: Lens | None = None
        if robot.camera.calibration:
            self.lens = read_lens(Path(robot.camera.calibration))
        self.lens_fault = f"no CameraInfo has come on {robot.camera.info_topic}"
        self.picture_fault = self.pose_fault = ""  # why the latest one was refused
        self._pictures: list[Picture] = []
        self._map_from_odom: Pose2D | None = None

    def add_picture(self, picture: Picture) -> None:
        if all(it.stamp_ns != picture.stamp_ns for it in self._pictures):
            insort(self._pictures, picture, key=lambda it: it.stamp_ns)
            del self._pictures[:-_KEPT_PICTURES]

    def move_origin(self) -> None:
        """Forgets all that was sensed. The next pose is the map's origin."""
        self._pictures.clear()
        self.transforms.forget_history()
        self._map_from_odom = None

    @property
    def newest_picture(self) -> Picture | None:
        return self._pictures[-1] if self._pictures else None

    def newest_pose(self) -> tuple[int, Pose2D]:
        """The base's, in the map frame."""
        stamp_ns = self.transforms.newest_ns(self._pose.odom_frame, self._pose.base_frame)
        if stamp_ns is None:
            raise NoTransformError(f"{self._pose.base_frame} is fixed to {self._pose.odom_frame}")
        return stamp_ns, self._base_at(stamp_ns)

    def newest_mount(self) -> tuple[int | None, Viewpoint]:
        """The camera's pose on the base, with no stamp if it is fixed there."""
        if not (picture := self.newest_picture):
            raise NoTransformError("no image has named the camera's frame")
        stamp_ns = None
        if not self._camera.mount.z_m:
            stamp_ns = self.transforms.newest_ns(self._pose.base_frame, picture.frame)
        return stamp_ns, level_view(self._mount_at(picture.frame, stamp_ns or 0))[0]

    def glimpse(self, since_ns: int, unlike: Viewpoint | None = None) -> Glimpse | None:
        """From the newest usable picture since then, unless its view is much like `unlike`."""
        for picture in reversed(self._pictures.copy()):
            if picture.stamp_ns < since_ns or self.lens is None:
                break
            try:
                base = self._base_at(picture.stamp_ns)
                mount = self._mount_at(picture.frame, picture.stamp_ns)
                viewpoint, roll_rad = level_view(base.matrix() @ mount)
                if unlike and alike(viewpoint, unlike, _KEYFRAME_M, _KEYFRAME_RAD):
                    break
                if not _HEIGHTS_M[0] <= viewpoint.height_m <= _HEIGHTS_M[1]:
                    raise InputError(f"the camera is {viewpoint.height_m:.2f} m above the floor")
                rgb = picture.decode()
                mapping = mapping_for(self.lens.fitted(rgb.shape[1], rgb.shape[0]), roll_rad)
            except NoTransformError:
                continue
            except InputError as error:
                self.picture_fault = str(error)
                self._pictures.remove(picture)
                continue
            self.picture_fault = ""
            frame = Observation(picture.stamp_ns, mapping.to_model(rgb), mapping.camera, viewpoint)
            return Glimpse(frame, base, mapping, picture.frame)
        return None

    def _base_at(self, stamp_ns: int) -> Pose2D:
        pose = planar(
            self.transforms.lookup(self._pose.odom_frame, self._pose.base_frame, stamp_ns)
        )
        if self._map_from_odom is None:
            self._map_from_odom = Pose2D().seen_from(pose)
        return planar(self._map_from_odom.matrix() @ pose.matrix())

    def _mount_at(self, frame: str, stamp_ns: int) -> Array:
        """From the optical frame to the floor under the base."""
        if (mount := self._camera.mount).z_m:
            return Viewpoint(
                Pose2D(mount.x_m, mount.y_m), mount.tilt_rad, mount.z_m
            ).world_from_optical()
        lift = Pose2D().matrix(self._pose.base_height_m)
        matrix: Array = lift @ self.transforms.lookup(self._pose.base_frame, frame, stamp_ns)
        return matrix


def alike(one: Viewpoint, other: Viewpoint, within_m: float, within_rad: float) -> bool:
    turn_rad = abs(wrap_angle(one.pose.yaw_rad - other.pose.yaw_rad))
    near = one.pose.distance_to(other.pose) < within_m
    return near and max(turn_rad, abs(one.tilt_rad - other.tilt_rad)) < within_rad
