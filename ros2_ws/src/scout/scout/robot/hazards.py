"""The reasons for which a robot may not move."""

from enum import StrEnum

from scout.core.errors import ScoutError


class Hazard(StrEnum):
    DISARMED = "disarmed"
    STALE_CAMERA = "stale_camera"
    STALE_POSE = "stale_pose"
    STALE_MAP = "stale_map"
    NODE_LOST = "node_lost"
    ARM_FAILED = "arm_failed"


class HaltError(ScoutError):
    def __init__(self, hazard: Hazard, why: str) -> None:
        super().__init__(f"{hazard.name}: {why}")
        self.hazard, self.why = hazard, why
