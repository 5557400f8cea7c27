"""What a robot can do, what it sees, and how an attempt ends."""

from dataclasses import dataclass
from enum import StrEnum

from scout.core.arrays import Bytes, Mask
from scout.core.geometry import Camera, Point, Viewpoint


class Verb(StrEnum):
    """ALFRED's 12 actions."""

    MOVE_AHEAD = "MoveAhead"
    ROTATE_LEFT = "RotateLeft"
    ROTATE_RIGHT = "RotateRight"
    LOOK_UP = "LookUp"
    LOOK_DOWN = "LookDown"
    PICK_UP = "PickupObject"
    PUT = "PutObject"
    OPEN = "OpenObject"
    CLOSE = "CloseObject"
    TOGGLE_ON = "ToggleObjectOn"
    TOGGLE_OFF = "ToggleObjectOff"
    SLICE = "SliceObject"


@dataclass(frozen=True, eq=False)
class Action:
    """A verb and, for an interaction, its target: a mask over the latest frame.

    The category and the point in the map frame are hints for an arm; ALFRED reads only the mask.
    """

    verb: Verb
    mask: Mask | None = None
    category: str = ""
    point: Point | None = None


@dataclass(frozen=True, eq=False)
class Observation:
    """One (height, width, 3) RGB frame, and where the robot reckons it was taken from."""

    stamp_ns: int
    rgb: Bytes
    camera: Camera
    viewpoint: Viewpoint


class Status(StrEnum):
    DONE = "done"
    FAILED = "failed"
    EPISODE_OVER = "episode_over"  # the world takes no more actions


@dataclass(frozen=True)
class Outcome:
    """How the robot judges an attempt, with the stamp and viewpoint of the frame after it."""

    status: Status
    stamp_ns: int
    viewpoint: Viewpoint
    fixed_camera: bool = False  # it can't tilt


class Result(StrEnum):
    """How a task ends, as far as the agent can tell."""

    SUCCEEDED = "succeeded"
    NOT_UNDERSTOOD = "not_understood"
    OBJECT_NOT_FOUND = "object_not_found"
    INTERACTION_FAILED = "interaction_failed"
    EPISODE_OVER = "episode_over"
    CANCELLED = "cancelled"
    NO_PATH = "no_path"  # to a destination that the user gave


@dataclass(frozen=True)
class TaskReport:
    result: Result
    message: str


@dataclass(frozen=True)
class Progress:
    """Sent as subgoal `index` (from 0) of `count` begins."""

    subgoal: str
    index: int
    count: int

    def __str__(self) -> str:
        return f"[{self.index + 1}/{self.count}] {self.subgoal}"
