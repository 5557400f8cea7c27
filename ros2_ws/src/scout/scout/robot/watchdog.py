"""Says when the robot's picture of the world is too old to move by."""

from scout.robot.hazards import HaltError, Hazard
from scout.robot.senses import Senses
from scout.robot.settings import RobotSettings
from scout.robot.transforms import NoTransformError


def check_pictures(senses: Senses, robot: RobotSettings, now_ns: int) -> None:
    source, limit_s = robot.camera.source, robot.safety.camera_timeout_s
    picture = senses.newest_picture
    fault = f"no image has come from {source}"
    if picture:
        fault = _age_fault(f"the newest image from {source}", picture.stamp_ns, now_ns, limit_s)
    if fault:
        raise HaltError(Hazard.STALE_CAMERA, senses.picture_fault or fault)


def check_camera(senses: Senses, robot: RobotSettings, now_ns: int) -> None:
    check_pictures(senses, robot, now_ns)
    if senses.lens is None:
        raise HaltError(Hazard.STALE_CAMERA, senses.lens_fault)


def check_base(senses: Senses, robot: RobotSettings, now_ns: int) -> None:
    try:
        stamp_ns = senses.newest_pose()[0]
        fault = _age_fault("the base's newest pose", stamp_ns, now_ns, robot.safety.pose_timeout_s)
    except NoTransformError as error:
        fault = f"{robot.pose.odometry_topic or robot.pose.tf_topic}: {error}"
    if fault:
        raise HaltError(Hazard.STALE_POSE, senses.pose_fault or fault)


def check_mount(senses: Senses, robot: RobotSettings, now_ns: int) -> None:
    try:
        stamp_ns, limit_s = senses.newest_mount()[0], robot.safety.camera_timeout_s
        fault = stamp_ns and _age_fault("the camera's newest pose", stamp_ns, now_ns, limit_s)
    except NoTransformError as error:
        fault = f"{robot.pose.tf_topic}: {error}"
    if fault:
        raise HaltError(Hazard.STALE_POSE, fault)


SENSOR_CHECKS = (check_camera, check_base, check_mount)


def why_no_frame(senses: Senses, robot: RobotSettings) -> str:
    """Whatever the ages of the messages."""
    if senses.picture_fault or not senses.newest_picture:
        return senses.picture_fault or f"no image has come from {robot.camera.source}"
    if senses.lens is None:
        return senses.lens_fault
    try:
        senses.newest_pose()
        senses.newest_mount()
    except NoTransformError as error:
        return senses.pose_fault or str(error)
    return "no image has a pose at its stamp"


def _age_fault(what: str, stamp_ns: int, now_ns: int, limit_s: float) -> str:
    age_s = (now_ns - stamp_ns) / 1e9
    if age_s < -limit_s:
        return f"{what} is stamped {-age_s:.2f} s ahead of this clock"
    return f"{what} is {age_s:.2f} s old" if age_s > limit_s else ""
