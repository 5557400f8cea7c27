"""Named QoS profiles. All are reliable, since a grid world runs in lockstep and drops nothing."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy


def _latched(depth: int) -> QoSProfile:
    """Late joiners get the last messages, so that nodes can start in any order."""
    return QoSProfile(
        depth=depth,
        reliability=ReliabilityPolicy.RELIABLE,
        durability=DurabilityPolicy.TRANSIENT_LOCAL,
    )


FRAMES = _latched(10)  # the camera and its pose: every message counts
STATE = _latched(1)  # maps and the like: only the latest counts
RECORDING = _latched(200)  # for a reader that may fall behind
