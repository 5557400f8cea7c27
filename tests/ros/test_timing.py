import math

import numpy as np

from scout.core.action import Observation
from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.ros.timing import round_trips


def test_each_frame_gets_a_round_trip(domain):
    camera = Camera.from_fov(300, 300, math.pi / 3)
    pixels = np.random.default_rng(0).integers(0, 256, (3, 300, 300, 3), np.uint8)
    frames = [Observation(0, rgb, camera, Viewpoint(Pose2D(), 0.5, 1.5)) for rgb in pixels]
    seconds = round_trips(frames)
    assert len(seconds) == 3
    assert min(seconds) > 0
