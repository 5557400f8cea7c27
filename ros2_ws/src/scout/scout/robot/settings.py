"""The robot file: all that SCOUT needs to know about a robot."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from scout.core.errors import InputError
from scout.core.files import reading, shipped
from scout.core.settings import Settings, dotted

_FILE_KEYS = ("camera.device", "camera.calibration")


class MountSettings(Settings):
    z_m: float = Field(
        default=0.0, ge=0, le=2.5, description="Height above the floor. 0 reads TF instead."
    )
    x_m: float = Field(default=0.0, ge=-0.5, le=0.5, description="Ahead of the base frame.")
    y_m: float = Field(default=0.0, ge=-0.5, le=0.5, description="To the left of the base frame.")
    tilt_rad: float = Field(default=0.0, ge=-0.5, le=1.4, description="Positive looks down.")


class CameraSettings(Settings):
    topic: str = Field(default="", description="An Image topic, or a CompressedImage one.")
    compressed: bool = Field(default=False, description="Whether the topic is a CompressedImage.")
    info_topic: str = Field(default="", description="Its CameraInfo.")
    device: str = Field(
        default="", description="In place of a topic: a device or video file for OpenCV."
    )
    device_delay_s: float = Field(
        default=0.05, ge=0, le=0.4, description="From exposure to delivery."
    )
    calibration: str = Field(
        default="", description="In place of CameraInfo: a ROS calibration file."
    )
    mount: MountSettings = MountSettings()

    @property
    def source(self) -> str:
        return self.topic or self.device

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.topic) == bool(self.device):
            raise ValueError("set either topic or device")
        if bool(self.info_topic) == bool(self.calibration):
            raise ValueError("set either info_topic or calibration")
        if self.device and not (self.calibration and self.mount.z_m):
            raise ValueError("a device needs calibration and mount.z_m")
        return self


class PoseSettings(Settings):
    odometry_topic: str = Field(
        default="", description="An Odometry topic. Empty reads TF instead."
    )
    tf_topic: str = Field(default="/tf", min_length=1, description="The robot's TF.")
    tf_static_topic: str = Field(default="/tf_static", min_length=1, description="Its static TF.")
    odom_frame: str = Field(default="odom", min_length=1, description="A frame that never jumps.")
    base_frame: str = Field(
        default="base_link", min_length=1, description="The base turns about it."
    )
    base_height_m: float = Field(
        default=0.0, ge=0, le=1, description="Of that frame, above the floor."
    )


class BaseSettings(Settings):
    topic: str = Field(default="/cmd_vel", min_length=1, description="Where velocity commands go.")
    stamped: bool = Field(default=False, description="Send TwistStamped, in place of Twist.")
    radius_m: float = Field(
        default=0.2, ge=0.05, le=0.25, description="The map is for a body of 0.2 m."
    )
    rate_hz: float = Field(
        default=20.0, ge=10, le=100, description="Of commands and safety checks."
    )
    max_speed_m_s: float = Field(default=0.2, ge=0.05, le=1, description="Forwards or backwards.")
    max_accel_m_s2: float = Field(
        default=0.4, ge=0.1, le=3, description="A safety stop ignores it."
    )
    max_turn_rad_s: float = Field(default=0.8, ge=0.2, le=2, description="To either side.")
    max_turn_accel_rad_s2: float = Field(
        default=1.5, ge=0.3, le=6, description="A safety stop ignores it."
    )


class HeadSettings(Settings):
    joint: str = Field(
        default="", description="The joint that tilts the camera. Empty is a fixed camera."
    )
    topic: str = Field(default="", description="A JointTrajectory topic.")
    action: str = Field(
        default="", description="In place of a topic: a FollowJointTrajectory action."
    )
    positive_is_down: bool = Field(default=True, description="Which way the joint's angle grows.")
    level_rad: float = Field(
        default=0.0, ge=-3.2, le=3.2, description="The angle that looks level."
    )
    min_tilt_rad: float = Field(default=-0.27, ge=-1, le=0.5, description="How far it may look up.")
    max_tilt_rad: float = Field(
        default=1.05, ge=0.5, le=1.4, description="How far it may look down."
    )
    speed_rad_s: float = Field(
        default=1.0, ge=0.1, le=4, description="Sets a trajectory's duration."
    )

    @model_validator(mode="after")
    def _one_controller(self) -> Self:
        if bool(self.topic) + bool(self.action) != bool(self.joint):
            raise ValueError("set joint and either topic or action, or none of them")
        return self

    def joint_angle(self, tilt_rad: float) -> float:
        return self.level_rad + (tilt_rad if self.positive_is_down else -tilt_rad)


class ArmSettings(Settings):
    action: str = Field(
        default="", description="Your driver's Interact action. Empty asks a person."
    )
    timeout_s: float = Field(default=300.0, ge=1, le=3600, description="For one interaction.")


class SafetySettings(Settings):
    clear_radius_m: float = Field(
        default=0.5, ge=0, le=2, description="Arming declares this floor clear."
    )
    camera_timeout_s: float = Field(
        default=0.5, ge=0.1, le=2, description="The age of a stale image."
    )
    pose_timeout_s: float = Field(
        default=0.3, ge=0.05, le=1, description="The age of a stale pose."
    )
    map_timeout_s: float = Field(
        default=2.0, ge=0.2, le=10, description="For a frame to reach the map."
    )
    patience_s: float = Field(default=3.0, ge=0, le=30, description="A longer halt fails the goal.")
    max_attempts: int = Field(
        default=0, ge=0, le=10**9, description="Steps on one map. 0 is no limit."
    )


class RobotSettings(Settings):
    camera: CameraSettings
    pose: PoseSettings = PoseSettings()
    base: BaseSettings = BaseSettings()
    head: HeadSettings = HeadSettings()
    arm: ArmSettings = ArmSettings()
    safety: SafetySettings = SafetySettings()

    @model_validator(mode="after")
    def _tilt_is_measured(self) -> Self:
        if self.head.joint and self.camera.mount.z_m:
            raise ValueError("a head that tilts needs the camera in TF, so remove camera.mount")
        return self


def robot_file(robot: str) -> Path:
    """`robot` is a path, or the name of a shipped example."""
    examples = {it.stem: it for it in sorted((shipped("config") / "robots").glob("*.yaml"))}
    path = examples.get(robot.lower(), Path(robot).expanduser())
    if not robot:
        raise InputError(f"name a robot file, or one of {', '.join(examples)}")
    if not path.is_file():
        raise InputError(f"'{robot}' is neither a robot file nor one of {', '.join(examples)}")
    return path.absolute()


def load_robot(robot: str, overrides: Mapping[str, Any] | None = None) -> RobotSettings:
    """Files that it names are relative to the robot file."""
    path = robot_file(robot)
    try:
        with reading(path):
            document = YAML(typ="safe", pure=True).load(path.read_bytes())
    except YAMLError as error:  # unlike PyYAML, it won't let a repeated key drop a limit
        raise InputError(f"{path}: {' '.join(str(error).split())}") from None
    try:
        values = dotted(document)
        for key in _FILE_KEYS:
            if values.get(key) and isinstance(values[key], str):
                values[key] = str(path.parent / Path(values[key]).expanduser())
        return RobotSettings.from_values(values | dict(overrides or {}))
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix(': ')}") from None
