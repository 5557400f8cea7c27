"""A robot's camera and pose messages, checked and handed to its `Senses`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from tf2_msgs.msg import TFMessage

from scout.core.errors import InputError
from scout.robot.pixels import check_whole, decompress, to_rgb
from scout.robot.senses import Picture, Senses
from scout.robot.settings import RobotSettings
from scout.robot.video_source import VideoSource
from scout.ros import qos
from scout.ros.convert import images
from scout.ros.convert.geometry import stamp_of
from scout.ros.endpoints import Receivers, Topic
from scout.ros.hardware.large_topics import subscribe_large
from scout.ros.link import Link

_FUTURE_NS = 10**9  # one such stamp would pass for the newest until the clock caught up
_DEVICE_POLL_S = 0.02


class RobotInputs:
    """With no link, the messages come from a bag, and any stamp is believed."""

    def __init__(self, robot: RobotSettings, link: Link | None = None) -> None:
        self._robot, self._link = robot, link
        self.senses = Senses(robot)
        self._video: VideoSource | None = None

    def receivers(self) -> Receivers:
        camera, pose = self._robot.camera, self._robot.pose
        needs_tf = not (pose.odometry_topic and camera.mount.z_m)
        wanted: list[tuple[str, Any, Any, Callable[[Any], None]]] = [
            (
                camera.topic,
                CompressedImage if camera.compressed else Image,
                qos.SENSOR,
                self._image,
            ),
            (camera.info_topic, CameraInfo, qos.SENSOR, self._camera_info),
            (pose.odometry_topic, Odometry, qos.TF, self._odometry),
            (pose.tf_topic * needs_tf, TFMessage, qos.TF, partial(self._tf, False)),
            (pose.tf_static_topic * needs_tf, TFMessage, qos.TF_STATIC, partial(self._tf, True)),
        ]
        return [(Topic(*row[:3], foreign=True), row[3]) for row in wanted if row[0]]

    def connect(self) -> None:
        """Subscribes, and opens the camera if it is a device."""
        assert self._link
        for topic, receive in self.receivers():
            if topic.type is Image:
                subscribe_large(self._link, topic, receive)
            else:
                self._link.subscribe(topic, receive)
        if self._robot.camera.device and self.senses.lens:
            self._video = VideoSource(self._robot.camera, self.senses.lens, self._link.now_ns)
            self._link.every(_DEVICE_POLL_S, self._poll_device)

    def close(self) -> None:
        if self._video:
            self._video.close()

    def _poll_device(self) -> None:
        if self._video and (picture := self._video.newest):
            if picture is not self.senses.newest_picture:
                self._checked(picture.stamp_ns, "camera")
            self.senses.add_picture(picture)

    def _image(self, image: Any) -> None:
        try:
            stamp_ns = self._checked(stamp_of(image), "camera")
            if self._robot.camera.compressed:
                check_whole(data := image.data.tobytes())
                decode = partial(decompress, data)
            else:
                decode = partial(to_rgb, images.pixels_of(image), image.encoding)
        except InputError as error:
            self.senses.picture_fault = f"{self._robot.camera.topic}: {error}"
        else:
            self.senses.add_picture(Picture(stamp_ns, image.header.frame_id, decode))

    def _camera_info(self, info: CameraInfo) -> None:
        try:
            self.senses.lens = images.lens_from_msg(info)
        except InputError as error:
            self.senses.lens = None
            self.senses.lens_fault = f"{self._robot.camera.info_topic}: {error}"

    def _odometry(self, odometry: Odometry) -> None:
        frames, pose = self._robot.pose, odometry.pose.pose
        stamp_ns = stamp_of(odometry)
        self._add(frames.odom_frame, frames.base_frame, stamp_ns, pose.position, pose.orientation)

    def _tf(self, static: bool, message: TFMessage) -> None:
        pose = self._robot.pose
        for it in message.transforms:
            if not (pose.odometry_topic and it.child_frame_id.lstrip("/") == pose.base_frame):
                stamp_ns, motion = None if static else stamp_of(it), it.transform
                frames = it.header.frame_id, it.child_frame_id
                self._add(*frames, stamp_ns, motion.translation, motion.rotation)

    def _add(self, parent: str, child: str, stamp_ns: int | None, at: Any, q: Any) -> None:
        is_base = child.lstrip("/") == self._robot.pose.base_frame
        try:
            if stamp_ns is not None:
                self._checked(stamp_ns, "pose" if is_base else "")
            self.senses.transforms.add(
                parent, child, stamp_ns, (at.x, at.y, at.z, q.x, q.y, q.z, q.w)
            )
            fault = ""
        except InputError as error:
            fault = str(error)
        if is_base:
            self.senses.pose_fault = fault

    def _checked(self, stamp_ns: int, vital: str) -> int:
        if self._link:
            age_ns = self._link.now_ns() - stamp_ns
            if age_ns < -_FUTURE_NS:
                raise InputError(f"a stamp is {-age_ns / 1e9:.1f} s ahead of this clock")
            if vital:
                self._link.vitals.note(vital, age_ns / 1e9)
        return stamp_ns
