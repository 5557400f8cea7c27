"""Recording, and building the map again from a bag."""

import math
import shutil
import signal
import subprocess
import sys

import cv2
import numpy as np
import pytest
import yaml
from rclpy.serialization import deserialize_message, serialize_message
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from scout_interfaces.msg import SemanticGrid
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import String

from scout.core.errors import InputError
from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.robot.settings import load_robot
from scout.rollout.session import Session
from scout.rollout.tasks import TaskSpec
from scout.ros import endpoints, table
from scout.ros.bags.reader import read_bag
from scout.ros.bags.replay import replay_bag
from scout.ros.bags.writer import type_name
from scout.ros.convert import geometry, images
from scout.ros.link import Link
from scout.ros.processes import NodeProcesses
from scout.ros.programs import has_ros2_bag

TIMEOUT_S = 120
STEPS = 8


@pytest.fixture(scope="module")
def bag(module_domain, params_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bags") / "my bag"
    options = ["--once", "--record", folder, "--params-file", params_file(max_steps=STEPS)]
    command = [sys.executable, "-m", "scout", "up", *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_S, check=False)
    assert "Task failed" in done.stdout, done.stderr
    return folder


@pytest.fixture(scope="module")
def player(module_domain):
    with NodeProcesses(table.replay()) as nodes, Link("test", nodes.namespace) as link:

        def play(path, robot=None):
            with link.scope():
                return replay_bag(link, path, robot)

        yield play


def test_another_library_reads_every_message_from_the_bags_own_definitions(bag):
    with AnyReader([bag]) as reader:
        last = {
            it.topic.split("/", 2)[-1]: reader.deserialize(data, it.msgtype)
            for it, _, data in reader.messages()
        }
        counts = {it.topic.split("/", 2)[-1]: it.msgcount for it in reader.connections}
    assert counts["camera/image_raw"] == counts["odom"] == STEPS + 1
    assert last["semantic_map"].cell_m == 0.25
    assert {it.ns for it in last["view/robot"].markers} >= {"body", "view"}


def test_a_replay_rebuilds_the_same_map(bag, player):
    maps = [it for it in read_bag(bag) if it.type == type_name(SemanticGrid)]
    assert player(bag) == deserialize_message(maps[-1].data, SemanticGrid)


def test_a_bag_cut_anywhere_gives_the_messages_before_the_cut(bag, tmp_path):
    whole, data = list(read_bag(bag)), next(bag.glob("*.mcap")).read_bytes()
    for length in np.random.default_rng(0).integers(8, len(data), 20):
        (tmp_path / "cut.mcap").write_bytes(data[:length])
        kept = list(read_bag(tmp_path))
        assert kept == whole[: len(kept)]


def test_a_damaged_bag_or_another_version_is_refused(bag, tmp_path):
    copy = shutil.copytree(bag, tmp_path / "copy")
    data = bytearray((path := next(copy.glob("*.mcap"))).read_bytes())
    data[len(data) // 2 : len(data) // 2 + 64] = bytes(64)
    path.write_bytes(data)
    with pytest.raises(InputError, match="not a sound MCAP"):
        list(read_bag(copy))
    metadata = copy / "metadata.yaml"
    metadata.write_text(metadata.read_text().replace("version: '1'", "version: '2'"))
    with pytest.raises(InputError, match="scout_bag_version is 2"):
        list(read_bag(copy))


@pytest.mark.skipif(has_ros2_bag(), reason="`ros2 bag` records here")
def test_a_recorder_that_starts_late_still_gets_every_frame(bag, domain, tmp_path):
    """It is started only once the first frame is in the map."""
    graph = table.replay() | table.views(False, str(tmp_path / "again"))
    with NodeProcesses(graph) as nodes, Link("test", nodes.namespace) as link:
        recorder = nodes.children["bag_recorder"]
        recorder.send_signal(signal.SIGSTOP)
        link.subscribe(endpoints.SEMANTIC_MAP, lambda _: recorder.send_signal(signal.SIGCONT))
        replay_bag(link, bag, None, recorded=True)
        recorder.kill()
    topics = [it.topic.split("/", 2)[-1] for it in read_bag(tmp_path / "again")]
    assert topics.count("camera/image_raw") == topics.count("semantic_map") == STEPS + 1


@pytest.mark.skipif(has_ros2_bag(), reason="`ros2 bag` records here")
def test_a_killed_recorder_leaves_what_it_had_counted(domain, tmp_path):
    folder = tmp_path / "bag"

    def counted():
        metadata = folder / "metadata.yaml"
        info = yaml.safe_load(metadata.read_text()) if metadata.exists() else {}
        return info.get("rosbag2_bagfile_information", {}).get("message_count")

    graph = {"bag_recorder": {"record": str(folder)}}
    with NodeProcesses(graph) as nodes, Link("test", nodes.namespace, watch=nodes.check) as link:
        link.publisher(endpoints.SUBGOAL)(String(data="last words"))
        link.wait(counted, "a flush", TIMEOUT_S)
        nodes.children["bag_recorder"].send_signal(signal.SIGKILL)
    assert [deserialize_message(it.data, String).data for it in read_bag(folder)] == ["last words"]


def write_foreign_bag(folder, storage, laps):
    """A webcam on a base that turns once a lap. Each lap starts the clock again."""
    camera, store = Camera.from_fov(320, 240, math.radians(69)), get_typestore(Stores.ROS2_JAZZY)
    session = Session(camera=camera)
    session.load(TaskSpec(seed=3))
    start, connections, clock = session.simulator.viewpoint.pose, {}, iter(range(1, 10**6))
    with Writer(folder, version=9, storage_plugin=storage) as writer:
        for step in [*range(8)] * laps:
            stamp_ns, yaw_rad = (step + 1) * 10**9, step * math.pi / 4
            session.simulator.teleport(Viewpoint(start.turned(yaw_rad), 0.7, 1.2))
            header = geometry.header(stamp_ns, "eye")
            image = CompressedImage(header=header, format="rgb8; jpeg compressed bgr8")
            image.data.frombytes(cv2.imencode(".jpg", session.image[..., ::-1])[1].tobytes())
            odometry = geometry.pose_to_odometry(Pose2D(900, 900, yaw_rad), stamp_ns)
            messages = {"/eye/jpeg": image, "/eye/info": images.camera_to_msg(camera, header)}
            for topic, message in (messages | {"/wheels": odometry}).items():
                if topic not in connections:
                    kind = type_name(type(message))
                    connections[topic] = writer.add_connection(topic, kind, typestore=store)
                writer.write(connections[topic], next(clock), serialize_message(message))


def test_another_stacks_bag_builds_a_map_in_either_storage_and_after_a_jump_back(player, tmp_path):
    (path := tmp_path / "robot.yaml").write_text(
        """camera: {topic: /eye/jpeg, compressed: true, info_topic: /eye/info,
                    mount: {z_m: 1.2, tilt_rad: 0.7}}
pose: {odometry_topic: /wheels}"""
    )
    write_foreign_bag(tmp_path / "mcap", StoragePlugin.MCAP, laps=1)
    write_foreign_bag(tmp_path / "sqlite", StoragePlugin.SQLITE3, laps=2)
    grid = player(tmp_path / "mcap", load_robot(str(path)))
    assert (np.array(grid.fits) > 200).sum() > 30
    assert player(tmp_path / "sqlite", load_robot(str(path))) == grid
    with pytest.raises(InputError, match=r"name a robot file.*/wheels"):
        player(tmp_path / "mcap")
    with pytest.raises(InputError, match="no image has come from /camera/color"):
        player(tmp_path / "mcap", load_robot("stretch"))
