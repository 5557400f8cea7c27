"""Frames that come faster than they are used, and the benchmark's ROS part."""

import math
from dataclasses import replace

import numpy as np
import pytest

from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.evaluation.bench.footage import Footage
from scout.ros.frames import FramePublisher, subscribe_fresh_frames
from scout.ros.link import Link
from scout.ros.timing import time_ros
from scout.runtime.compute import Backend, Compute

FRAMES = 5

pytestmark = pytest.mark.usefixtures("domain")


@pytest.fixture
def footage(tmp_path):
    np.random.default_rng(0).integers(0, 256, (FRAMES, 60, 80, 3), np.uint8).tofile(tmp_path / "f")
    viewpoints = (Viewpoint(Pose2D(), 0.5, 1.5),) * FRAMES
    return Footage(tmp_path / "f", Camera.from_fov(80, 60, math.pi / 3), viewpoints, "noise", "Mug")


@pytest.mark.parametrize(("lockstep", "kept"), [(True, [1, 2, 3, 4, 5]), (False, [5])])
def test_of_frames_that_wait_only_the_newest_is_used_unless_in_lockstep(footage, lockstep, kept):
    """Within one process, a message is delivered as it is published."""
    used = []
    with Link("test") as link:
        subscribe_fresh_frames(link, lambda frame, _: used.append(frame.stamp_ns))
        camera = FramePublisher(link, lockstep)
        for stamp_ns, frame in enumerate(footage, 1):
            camera.publish(replace(frame, stamp_ns=stamp_ns))
        link.wait(lambda: FRAMES in used, "the last frame", 60)
    assert used == kept


def test_the_graph_is_timed_and_none_of_its_nodes_has_loaded_torch(footage):
    found = time_ros(footage, footage, 1, Compute(Backend.OPENVINO))
    assert found.timings["ros_30_hz"].count + found.figures["ros_dropped_at_30_hz"] == FRAMES
    assert all(it.median_ms > 0 and it.peak_mb > 100 for it in found.timings.values())
    assert found.figures["graph_nodes_with_torch"] == 0
