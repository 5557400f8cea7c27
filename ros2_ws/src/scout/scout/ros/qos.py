"""Named QoS profiles. SCOUT's own topics are reliable, since it runs in lockstep."""

from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, LivelinessPolicy, QoSProfile, ReliabilityPolicy

_LEASE_NS = 150_000_000  # a node that is silent for this long counts as dead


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
EVENTS = QoSProfile(depth=10)
PRESENT = QoSProfile(depth=1)  # with no lease
ALIVE = QoSProfile(
    depth=1,
    liveliness=LivelinessPolicy.AUTOMATIC,
    liveliness_lease_duration=Duration(nanoseconds=_LEASE_NS),
)

# A robot's topics
SENSOR = QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT)
RELIABLE_SENSOR = QoSProfile(depth=5)
TF = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
TF_STATIC = _latched(100)
COMMAND = QoSProfile(depth=1)  # an old command is worse than none
