"""The pilot on the mock robot, in one process, on a clock that the test controls."""

import math
from collections import deque
from functools import partial

import pytest
from scipy.spatial.transform import Rotation

from scout.core.action import Status
from scout.core.geometry import Pose2D, Viewpoint
from scout.robot.lens import Lens
from scout.robot.pilot import Pilot
from scout.robot.pixels import decompress
from scout.robot.senses import Picture, Senses
from scout.robot.settings import load_robot
from scout.rollout.session import Session
from scout.scene.model import NeuralSceneModel
from scout.worlds.mock_robot.chassis import CAMERA_HEIGHT_M, Chassis
from scout.worlds.mock_robot.webcam import CAMERA, Webcam

TICK_S = 0.1


def as_pose(matrix):
    return (*matrix[:3, 3], *Rotation.from_matrix(matrix[:3, :3]).as_quat())


class Rig:
    """It is the pilot's hardware, and the policy's robot. Sensors are one tick late."""

    def __init__(self, session, scene, spec, **overrides):
        self.session, self.scene, self.task = session, scene, session.load(spec)
        scene.reset()
        self.robot = load_robot("mock", overrides)
        self.bumps, self.commands, self.frames = [], [], []
        self.silent, self.lost = set(), set()  # of camera, pose and map; of nodes
        self.chassis = Chassis(session.simulator, spec.seed, self.bumps.append)
        self.ticks, self._delayed, self._webcam = 0, deque(), Webcam()
        self.senses = Senses(self.robot)
        k = (CAMERA.fx, 0, CAMERA.cx - 0.5, 0, CAMERA.fy, CAMERA.cy - 0.5, 0, 0, 1)
        self.senses.lens = Lens(CAMERA.width, CAMERA.height, k)
        self.pilot = Pilot(self.robot, self, self.senses, self._map, lambda: self.lost)
        for _ in range(6):
            self.tick()

    def now_ns(self):
        return round(self.ticks * TICK_S * 1e9)

    def steady_s(self):
        return self.ticks * TICK_S

    def drive(self, velocity):
        self.commands.append((self.steady_s(), velocity))
        self.chassis.drive(velocity)

    def tilt(self, joint_rad, seconds):
        self.chassis.aim(joint_rad)

    def tick(self):
        self.ticks += 1
        self.chassis.advance(TICK_S)
        while self._delayed:
            self._delayed.popleft()()
        now_ns, add = self.now_ns(), self.senses.transforms.add
        if "pose" not in self.silent:
            mount = Viewpoint(Pose2D(), self.chassis.tilt_rad, CAMERA_HEIGHT_M).base_from_optical()
            base = self.chassis.odometry.matrix()
            self._delayed.append(partial(add, "odom", "base_link", now_ns, as_pose(base)))
            self._delayed.append(partial(add, "base_link", "eye", now_ns, as_pose(mount)))
        if "camera" not in self.silent and self.ticks % 4 == 0:
            decode = partial(decompress, self._webcam.capture(self.session.image))
            self._delayed.append(partial(self.senses.add_picture, Picture(now_ns, "eye", decode)))
        return self.pilot.tick()

    def finish(self):
        for _ in range(math.ceil(60 / TICK_S)):
            if outcome := self.tick():
                return outcome
        pytest.fail("the attempt never ended")

    def latest(self):
        return self.pilot.latest()

    def navigate(self, pose, tilt_rad):
        self.pilot.navigate(pose, tilt_rad)
        return self.finish()

    def interact(self, action):
        self.pilot.interact(action, self._use_arm)
        return self.finish()

    def _use_arm(self, request):
        yield None
        failures = len(self.session.refusals)
        self.session.step(request.action)
        self.chassis.survey()
        return Status.DONE if len(self.session.refusals) == failures else Status.FAILED

    def _map(self, frame, _):
        self.frames.append(frame)
        if "map" not in self.silent:
            self.scene.update(frame)
            self.pilot.take_map(frame.stamp_ns, self.scene.state(frame.stamp_ns).grid)


@pytest.fixture(scope="session")
def make_rig():
    return partial(Rig, Session(camera=CAMERA), NeuralSceneModel.load())
