"""A robot's base and head, as `scout.robot.moves.Hardware`."""

import time
from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped, Vector3
from rclpy.action import ActionClient
from rclpy.duration import Duration
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from scout.core.errors import SetupError
from scout.robot.base_control import Velocity
from scout.robot.settings import HeadSettings, RobotSettings
from scout.ros import qos
from scout.ros.convert.geometry import header
from scout.ros.endpoints import Topic
from scout.ros.link import Link


def base_topic(robot: RobotSettings) -> Topic:
    kind = TwistStamped if robot.base.stamped else Twist
    return Topic(robot.base.topic, kind, qos.COMMAND, foreign=True)


def head_action(link: Link, head: HeadSettings) -> Any:
    try:
        from control_msgs.action import FollowJointTrajectory
    except ImportError:
        raise SetupError("head.action needs the ROS package control_msgs") from None
    return ActionClient(link.node, FollowJointTrajectory, head.action), FollowJointTrajectory.Goal


class RobotOutputs:
    def __init__(self, link: Link, robot: RobotSettings) -> None:
        self._robot, self.now_ns, self.steady_s = robot, link.now_ns, time.monotonic
        self._base = link.publisher(base_topic(robot))
        self._head: Callable[[JointTrajectory], object] = lambda _: None
        if robot.head.topic:
            self._head = link.publisher(Topic(robot.head.topic, JointTrajectory, qos.COMMAND, True))
        elif robot.head.action:
            client, goal = head_action(link, robot.head)
            self._head = lambda trajectory: client.send_goal_async(goal(trajectory=trajectory))

    def drive(self, velocity: Velocity) -> None:
        forward, turn = map(float, velocity)
        command = Twist(linear=Vector3(x=forward), angular=Vector3(z=turn))
        if self._robot.base.stamped:
            stamp = header(self.now_ns(), self._robot.pose.base_frame)
            command = TwistStamped(header=stamp, twist=command)
        self._base(command)

    def tilt(self, joint_rad: float, seconds: float) -> None:
        duration = Duration(seconds=seconds).to_msg()
        point = JointTrajectoryPoint(positions=[float(joint_rad)], time_from_start=duration)
        self._head(JointTrajectory(joint_names=[self._robot.head.joint], points=[point]))
