"""The name and type of every topic, service and action, relative to the robot's namespace."""

from collections.abc import Callable
from typing import Any, NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from scout_interfaces import action, msg, srv
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Bool, Empty, String
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from scout.ros import qos


class Topic(NamedTuple):
    name: str
    type: Any
    qos: Any
    foreign: bool = False  # its other end is not SCOUT's


Receivers = list[tuple[Topic, Callable[[Any], None]]]  # for live topics, or for a bag's


class Endpoint(NamedTuple):
    """A service or an action."""

    name: str
    type: Any


def alive(node: str) -> Topic:
    """Carries no messages. DDS itself vouches that its publisher is running."""
    return Topic(f"alive/{node}", Empty, qos.ALIVE)


DIAGNOSTICS = Topic("/diagnostics", DiagnosticArray, qos.EVENTS)

# bridge
IMAGE = Topic("camera/image_raw", Image, qos.FRAMES)
CAMERA_INFO = Topic("camera/camera_info", CameraInfo, qos.FRAMES)
ODOMETRY = Topic("odom", Odometry, qos.FRAMES)
JOINT_STATES = Topic("joint_states", JointState, qos.FRAMES)
TF = Topic("tf", TFMessage, qos.FRAMES)
TF_STATIC = Topic("tf_static", TFMessage, qos.STATE)
GET_OUTCOME = Endpoint("get_outcome", srv.GetOutcome)
NAVIGATE = Endpoint("navigate", action.Navigate)
INTERACT = Endpoint("interact", action.Interact)
LOAD_TASK = Endpoint("sim/load_task", srv.LoadTask)
GET_SCORE = Endpoint("sim/get_score", srv.GetScore)

# hardware_bridge, besides those
ARM = Endpoint("arm", Trigger)
STOP = Endpoint("stop", Trigger)
RESTART_MAP = Endpoint("restart_map", Trigger)
ARMED = Topic("armed", Bool, qos.STATE)

# ask_person
PERSON_INTERACT = Endpoint("person/interact", action.Interact)
PERSON_REQUEST = Topic("person/request", String, qos.STATE)
PERSON_DONE = Endpoint("person/done", Trigger)
PERSON_FAILED = Endpoint("person/failed", Trigger)

# scene_model
SEMANTIC_MAP = Topic("semantic_map", msg.SemanticGrid, qos.STATE)
OCCUPANCY_MAP = Topic("map", OccupancyGrid, qos.STATE)
OBJECTS = Topic("objects", msg.RememberedObjects, qos.STATE)
FEATURES = Topic("features", msg.SceneFeatures, qos.STATE)
QUERIED_MASK = Topic("queried_mask", Image, qos.STATE)
QUERY_MASK = Endpoint("query_mask", srv.QueryMask)
RESET = Endpoint("reset", srv.Reset)
WHERE_IS = Endpoint("where_is", srv.WhereIs)
SAVE_MAP = Endpoint("save_map", srv.SaveMap)
LOAD_MAP = Endpoint("load_map", srv.LoadMap)

# long_term_planner
PATH = Topic("path", Path, qos.STATE)
PLAN_PATH = Endpoint("plan_path", srv.PlanPath)

# short_term_planner
MANIPULABILITY = Topic("manipulability", msg.Manipulability, qos.STATE)

# switch_policy
EXECUTE_TASK = Endpoint("execute_task", action.ExecuteTask)
GOAL_POSE = Topic("goal_pose", PoseStamped, qos.EVENTS, foreign=True)
SUBGOAL = Topic("subgoal", String, qos.STATE)

# bag_recorder
RECORDED = Topic("recorded", DiagnosticStatus, qos.STATE)

# visualizer
VIEW_MAP = Topic("view/semantic_map", MarkerArray, qos.STATE)
VIEW_FRONTIERS = Topic("view/frontiers", MarkerArray, qos.STATE)
VIEW_OBJECTS = Topic("view/objects", MarkerArray, qos.STATE)
VIEW_ROBOT = Topic("view/robot", MarkerArray, qos.STATE)
VIEW_SUBGOAL = Topic("view/subgoal", MarkerArray, qos.STATE)
VIEW_CAMERA = Topic("view/camera", Image, qos.STATE)
