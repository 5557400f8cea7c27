"""An observation on the wire: an image, its calibration, and the camera's pose at its stamp."""

import uuid
from collections import deque
from collections.abc import Callable
from typing import Any

from scout.core.action import Observation
from scout.core.errors import InputError
from scout.ros import endpoints
from scout.ros.convert import geometry, images
from scout.ros.endpoints import Receivers
from scout.ros.join import joiners
from scout.ros.link import Link

JOINED = (endpoints.IMAGE, endpoints.CAMERA_INFO, endpoints.ODOMETRY, endpoints.JOINT_STATES)
_LOCKSTEP = "lockstep"  # how the name of such a map starts

OnFrame = Callable[[Observation, str], None]  # also gets the name of the frame's map


class FramePublisher:
    def __init__(self, link: Link, lockstep: bool = True) -> None:
        """In lockstep, the sender waits for the map, and none of its frames is dropped."""
        self._vitals = link.vitals
        self._run = f"{_LOCKSTEP if lockstep else 'stream'}_{uuid.uuid4().hex[:8]}"
        self._image, self._camera_info, self._odometry, self._joints = map(link.publisher, JOINED)
        self._tf = link.publisher(endpoints.TF)
        link.publisher(endpoints.TF_STATIC)(geometry.static_transforms())

    def publish(self, frame: Observation, map_number: int = 0) -> None:
        """A frame with another `map_number`, or from another publisher, starts a new map."""
        stamp_ns, viewpoint = frame.stamp_ns, frame.viewpoint
        header = geometry.header(stamp_ns, geometry.OPTICAL_FRAME)
        joints = geometry.viewpoint_to_joints(viewpoint, stamp_ns)
        # In the frame itself, since a call to `reset` could overtake frames or be overtaken.
        joints.header.frame_id = f"{self._run}_{map_number}"
        with self._vitals.timing("frames"):
            self._odometry(geometry.pose_to_odometry(viewpoint.pose, stamp_ns))
            self._joints(joints)
            self._camera_info(images.camera_to_msg(frame.camera, header))
            self._image(images.rgb_to_msg(frame.rgb, header))
            self._tf(geometry.viewpoint_to_tf(viewpoint, stamp_ns))


def frame_receivers(link: Link, callback: OnFrame, qos: Any = None) -> Receivers:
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
            callback(frame, joints.header.frame_id)

    topics = [topic._replace(qos=qos or topic.qos) for topic in JOINED]
    return list(zip(topics, joiners(topics, receive), strict=True))


def subscribe_frames(link: Link, callback: OnFrame, qos: Any = None) -> None:
    for topic, receive in frame_receivers(link, callback, qos):
        link.subscribe(topic, receive)


def subscribe_fresh_frames(link: Link, callback: OnFrame) -> None:
    """Outside lockstep, a frame is dropped if a newer one is waiting."""
    waiting = deque[tuple[Observation, str]]()

    def deliver() -> None:
        while waiting:
            frame, map_name = waiting.popleft()
            if not waiting or map_name.startswith(_LOCKSTEP):
                callback(frame, map_name)

    link.subscribe_together(frame_receivers(link, lambda *it: waiting.append(it)), deliver)
