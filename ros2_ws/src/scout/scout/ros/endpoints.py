"""The name and type of every topic, service and action, relative to the robot's namespace."""

from typing import Any, NamedTuple

from nav_msgs.msg import OccupancyGrid, Odometry, Path
from scout_interfaces import action, msg, srv
from sensor_msgs.msg import CameraInfo, Image, JointState
from tf2_msgs.msg import TFMessage

from scout.ros import qos


class Topic(NamedTuple):
    name: str
    type: Any
    qos: Any


class Endpoint(NamedTuple):
    """A service or an action."""

    name: str
    type: Any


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

# scene_model
SEMANTIC_MAP = Topic("semantic_map", msg.SemanticGrid, qos.STATE)
OCCUPANCY_MAP = Topic("map", OccupancyGrid, qos.STATE)
OBJECTS = Topic("objects", msg.RememberedObjects, qos.STATE)
FEATURES = Topic("features", msg.SceneFeatures, qos.STATE)
QUERIED_MASK = Topic("queried_mask", Image, qos.STATE)
QUERY_MASK = Endpoint("query_mask", srv.QueryMask)
RESET = Endpoint("reset", srv.Reset)

# long_term_planner
PATH = Topic("path", Path, qos.STATE)
PLAN_PATH = Endpoint("plan_path", srv.PlanPath)

# short_term_planner
MANIPULABILITY = Topic("manipulability", msg.Manipulability, qos.STATE)

# switch_policy
EXECUTE_TASK = Endpoint("execute_task", action.ExecuteTask)
