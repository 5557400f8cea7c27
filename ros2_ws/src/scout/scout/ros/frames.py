"""An observation on the wire: an image, its calibration, and the camera's pose at its stamp."""

from collections.abc import Callable
from typing import Any

from scout.core.action import Observation
from scout.core.errors import InputError
from scout.ros import endpoints
from scout.ros.convert import geometry, images
from scout.ros.join import subscribe_joined
from scout.ros.link import Link

_JOINED = (endpoints.IMAGE, endpoints.CAMERA_INFO, endpoints.ODOMETRY, endpoints.JOINT_STATES)


class FramePublisher:
    def __init__(self, link: Link) -> None:
        self._image, self._camera_info, self._odometry, self._joints = map(link.publisher, _JOINED)
        self._tf = link.publisher(endpoints.TF)
        link.publisher(endpoints.TF_STATIC)(geometry.static_transforms())

    def publish(self, frame: Observation) -> None:
        stamp_ns, viewpoint = frame.stamp_ns, frame.viewpoint
        header = geometry.header(stamp_ns, geometry.OPTICAL_FRAME)
        self._odometry(geometry.pose_to_odometry(viewpoint.pose, stamp_ns))
        self._joints(geometry.viewpoint_to_joints(viewpoint, stamp_ns))
        self._camera_info(images.camera_to_msg(frame.camera, header))
        self._image(images.rgb_to_msg(frame.rgb, header))
        self._tf(geometry.viewpoint_to_tf(viewpoint, stamp_ns))


def subscribe_frames(link: Link, callback: Callable[[Observation], None], qos: Any = None) -> None:
    """A malformed frame is logged and skipped."""

    def receive(image: Any, camera_info: Any, odometry: Any, joints: Any) -> None:
        try:
            frame = Observation(
                geometry.stamp_of(image),
                images.rgb_from_msg(image),
                images.camera_from_msg(camera_info),
                geometry.viewpoint_from_msgs(odometry, joints),
            )
        except InputError as error:
            link.node.get_logger().warning(f"Skipped a frame: {error}")
        else:
            callback(frame)

    subscribe_joined(link, [topic._replace(qos=qos or topic.qos) for topic in _JOINED], receive)
