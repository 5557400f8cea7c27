"""The topics of the mock robot: only what a real one's drivers offer, and as late."""

from collections import deque
from collections.abc import Callable
from typing import Any

from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, CompressedImage
from tf2_msgs.msg import TFMessage

from scout.core.arrays import Bytes
from scout.core.geometry import Viewpoint
from scout.robot.settings import RobotSettings
from scout.ros import qos
from scout.ros.convert import geometry, images
from scout.ros.endpoints import Topic
from scout.ros.link import Link
from scout.worlds.mock_robot.chassis import CAMERA_HEIGHT_M, Chassis
from scout.worlds.mock_robot.webcam import CAMERA, Webcam

DELAY_NS = 100_000_000


class MockTopics:
    def __init__(self, link: Link, robot: RobotSettings) -> None:
        camera, pose = robot.camera, robot.pose
        self._clock = link.publisher(Topic("/clock", Clock, qos.COMMAND))
        self._image = link.publisher(Topic(camera.topic, CompressedImage, qos.RELIABLE_SENSOR))
        self._info = link.publisher(Topic(camera.info_topic, CameraInfo, qos.RELIABLE_SENSOR))
        self._tf = link.publisher(Topic(pose.tf_topic, TFMessage, qos.EVENTS))
        self._odometry = link.publisher(Topic("robot/odom", Odometry, qos.EVENTS))
        optical = TFMessage(transforms=geometry.static_transforms().transforms[1:])
        link.publisher(Topic(pose.tf_static_topic, TFMessage, qos.TF_STATIC))(optical)
        self._webcam = Webcam()
        self._delayed = deque[tuple[int, Callable[[Any], None], Any]]()

    def sense_pose(self, chassis: Chassis, now_ns: int) -> None:
        viewpoint = Viewpoint(chassis.odometry, chassis.tilt_rad, CAMERA_HEIGHT_M)
        odometry = geometry.pose_to_odometry(chassis.odometry, now_ns)
        odometry.twist.twist.linear.x, odometry.twist.twist.angular.z = chassis.velocity
        self._delayed.append((now_ns, self._tf, geometry.viewpoint_to_tf(viewpoint, now_ns)))
        self._delayed.append((now_ns, self._odometry, odometry))

    def sense_picture(self, rgb: Bytes, now_ns: int) -> None:
        header = geometry.header(now_ns, geometry.OPTICAL_FRAME)
        image = CompressedImage(header=header, format="jpeg")
        image.data.frombytes(self._webcam.capture(rgb))
        self._delayed.append((now_ns, self._info, images.camera_to_msg(CAMERA, header)))
        self._delayed.append((now_ns, self._image, image))

    def publish(self, now_ns: int) -> None:
        while self._delayed and self._delayed[0][0] + DELAY_NS <= now_ns:
            _, publish, message = self._delayed.popleft()
            publish(message)
        self._clock(Clock(clock=geometry.time_to_msg(now_ns)))
