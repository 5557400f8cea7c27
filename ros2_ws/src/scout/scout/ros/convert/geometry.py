"""Stamps, poses and the TF tree.

Fields get plain Python floats: rclpy garbles an int or a numpy scalar without a word.
"""

import math
from collections.abc import Sequence
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs import msg as geometry_msgs
from nav_msgs.msg import Odometry, Path
from scout_interfaces.msg import PlanarPose
from sensor_msgs.msg import JointState
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from scout.core.errors import InputError
from scout.core.geometry import Point, Pose2D, Viewpoint

MAP_FRAME = "map"
ODOM_FRAME = "odom"
BASE_FRAME = "base_link"
CAMERA_FRAME = "camera_link"
OPTICAL_FRAME = "camera_optical"
JOINTS = ("camera_lift", "camera_tilt")
OPTICAL_AXES = geometry_msgs.Quaternion(x=-0.5, y=0.5, z=-0.5, w=0.5)


def time_to_msg(stamp_ns: int) -> Time:
    sec, nanosec = divmod(int(stamp_ns), 10**9)
    return Time(sec=sec, nanosec=nanosec)


def time_from_msg(time: Time) -> int:
    return int(time.sec * 10**9 + time.nanosec)


def header(stamp_ns: int, frame: str = MAP_FRAME) -> Header:
    return Header(stamp=time_to_msg(stamp_ns), frame_id=frame)


def stamp_of(message: Any) -> int:
    return time_from_msg(message.header.stamp)


def point_to_msg(point: Point) -> geometry_msgs.Point:
    return geometry_msgs.Point(x=float(point.x), y=float(point.y), z=float(point.z))


def point_from_msg(message: geometry_msgs.Point) -> Point:
    return Point(message.x, message.y, message.z)


def pose_to_msg(pose: Pose2D) -> PlanarPose:
    return PlanarPose(x=float(pose.x), y=float(pose.y), yaw_rad=float(pose.yaw_rad))


def pose_from_msg(message: PlanarPose) -> Pose2D:
    return Pose2D(*_finite(message.x, message.y, message.yaw_rad))


def _finite(*values: float) -> tuple[float, ...]:
    if not all(map(math.isfinite, values)):
        raise InputError("a pose holds a number that is not finite")
    return values


def pose_to_odometry(pose: Pose2D, stamp_ns: int) -> Odometry:
    odometry = Odometry(header=header(stamp_ns, ODOM_FRAME), child_frame_id=BASE_FRAME)
    odometry.pose.pose = spatial_pose(pose)
    return odometry


def path_to_msg(poses: Sequence[Pose2D], stamp_ns: int) -> Path:
    shared = header(stamp_ns)
    stamped = [geometry_msgs.PoseStamped(header=shared, pose=spatial_pose(p)) for p in poses]
    return Path(header=shared, poses=stamped)


def path_from_msg(message: Path) -> tuple[Pose2D, ...]:
    return tuple(planar_pose(stamped.pose) for stamped in message.poses)


def static_transforms() -> TFMessage:
    """The map is anchored where odometry starts, and the optical frame is REP 103's."""
    return TFMessage(
        transforms=[
            transform_to_msg(header(0), ODOM_FRAME, Point(0, 0, 0), rotation_about("z", 0)),
            transform_to_msg(header(0, CAMERA_FRAME), OPTICAL_FRAME, Point(0, 0, 0), OPTICAL_AXES),
        ]
    )


def viewpoint_to_tf(viewpoint: Viewpoint, stamp_ns: int) -> TFMessage:
    pose, mount = viewpoint.pose, Point(0, 0, viewpoint.height_m)
    yaw, tilt = rotation_about("z", pose.yaw_rad), rotation_about("y", viewpoint.tilt_rad)
    return TFMessage(
        transforms=[
            transform_to_msg(
                header(stamp_ns, ODOM_FRAME), BASE_FRAME, Point(pose.x, pose.y, 0), yaw
            ),
            transform_to_msg(header(stamp_ns, BASE_FRAME), CAMERA_FRAME, mount, tilt),
        ]
    )


def viewpoint_to_joints(viewpoint: Viewpoint, stamp_ns: int) -> JointState:
    """Holds the tilt exactly. TF's quaternion doesn't, even at 45 degrees."""
    position = [float(viewpoint.height_m), float(viewpoint.tilt_rad)]
    return JointState(header=header(stamp_ns, BASE_FRAME), name=list(JOINTS), position=position)


def viewpoint_from_msgs(odometry: Odometry, joints: JointState) -> Viewpoint:
    positions = dict(zip(joints.name, joints.position, strict=False))
    if not positions.keys() >= set(JOINTS):
        raise InputError(f"the joint state lacks {' or '.join(JOINTS)}")
    height_m, tilt_rad = _finite(*(positions[name] for name in JOINTS))
    return Viewpoint(planar_pose(odometry.pose.pose), tilt_rad, height_m)


def rotation_about(axis: str, angle_rad: float) -> geometry_msgs.Quaternion:
    return geometry_msgs.Quaternion(w=math.cos(angle_rad / 2), **{axis: math.sin(angle_rad / 2)})


def spatial_pose(pose: Pose2D) -> geometry_msgs.Pose:
    position = point_to_msg(Point(pose.x, pose.y, 0))
    return geometry_msgs.Pose(position=position, orientation=rotation_about("z", pose.yaw_rad))


def planar_pose(pose: geometry_msgs.Pose) -> Pose2D:
    yaw_rad = 2 * math.atan2(pose.orientation.z, pose.orientation.w)
    return Pose2D(*_finite(pose.position.x, pose.position.y, yaw_rad))


def transform_to_msg(
    parent: Header, child: str, offset: Point, rotation: geometry_msgs.Quaternion
) -> geometry_msgs.TransformStamped:
    translation = geometry_msgs.Vector3(x=float(offset.x), y=float(offset.y), z=float(offset.z))
    transform = geometry_msgs.Transform(translation=translation, rotation=rotation)
    return geometry_msgs.TransformStamped(header=parent, child_frame_id=child, transform=transform)
