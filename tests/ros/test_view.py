"""What RViz is given."""

import numpy as np
import pytest
from visualization_msgs.msg import Marker

from scout.core.categories import CATEGORY_INDEX
from scout.core.files import read_yaml, shipped
from scout.core.geometry import Camera, Point, Pose2D, Viewpoint
from scout.core.scene import NEVER_SEEN_DM, RememberedObject, SemanticGrid
from scout.ros import endpoints
from scout.ros.endpoints import Topic
from scout.ros.view import markers

SHOWS = {"Map": "OccupancyGrid", "SetGoal": "PoseStamped"}  # the rest are named for their type


def test_each_display_is_stock_and_matches_its_topics_type_and_durability():
    topics = {it.name: it for it in vars(endpoints).values() if isinstance(it, Topic)}
    manager = read_yaml(shipped("config") / "scout.rviz")["Visualization Manager"]
    used = set()
    for it in (*manager["Displays"], *manager["Tools"]):
        package, kind = it["Class"].split("/")
        assert package == "rviz_default_plugins"
        if "Topic" in it:
            topic = topics[it["Topic"]["Value"]]
            assert topic.type.__name__ == SHOWS.get(kind, kind)
            durability = it["Topic"]["Durability Policy"].upper().replace(" ", "_")
            assert topic.qos.durability.name == durability
            used.add(topic.name)
    assert used == {"map", "path", "goal_pose", *(it for it in topics if it.startswith("view/"))}


def test_furniture_is_tiled_and_named_and_frontiers_border_the_seen_floor():
    sofa = CATEGORY_INDEX["Sofa"]
    fits, category = [[1, 1, 255, 0, 0]], [[sofa, sofa, 0, 0, 0]]
    seen = [[9, 9, 9, NEVER_SEEN_DM, NEVER_SEEN_DM]]
    layers = (np.array(it, np.uint8) for it in (fits, category, [[255] * 5], seen))
    grid = SemanticGrid(0.25, 4, -8, *layers)
    clear, tiles, label = markers.semantic_map(grid).markers
    assert clear.action == Marker.DELETEALL
    assert [(it.x, it.y) for it in tiles.points] == [(1.0, -2.0), (1.25, -2.0)]
    assert (label.text, label.pose.position.x) == ("Sofa", 1.125)
    assert [it.x for it in markers.frontiers(grid).markers[1].points] == [1.75]


def test_only_believed_objects_show():
    things = [RememberedObject(0, "Apple", Point(1, 2, 3), 0.1, it) for it in (0.9, 0.2)]
    assert [it.text for it in markers.objects(things).markers[1:]] == ["", "Apple"]


def test_the_view_cone_points_where_the_camera_does():
    viewpoint = Viewpoint(Pose2D(1, 2, np.pi / 2), 0.0, 1.5)
    cone = markers.robot(viewpoint, Camera.from_fov(300, 300, 1.0)).markers[-1]
    corners = np.array([(it.x, it.y, it.z) for it in cone.points[1::4]])
    assert corners.mean(0) == pytest.approx((1, 3.2, 1.5))
