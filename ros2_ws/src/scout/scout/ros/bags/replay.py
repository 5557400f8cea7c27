"""Plays a bag's camera and pose to the scene model, as fast as it maps them, dropping none."""

import posixpath
import time
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.serialization import deserialize_message

from scout.core.action import Observation
from scout.core.errors import InputError
from scout.robot.eyes import Eyes
from scout.robot.settings import RobotSettings
from scout.robot.watchdog import why_no_frame
from scout.ros import endpoints
from scout.ros.bags.reader import read_bag
from scout.ros.bags.receipts import Recording
from scout.ros.bags.writer import type_name
from scout.ros.calls import STARTUP_S
from scout.ros.convert.geometry import JOINTS, stamp_of
from scout.ros.endpoints import Receivers
from scout.ros.frames import FramePublisher, frame_receivers
from scout.ros.hardware.inputs import RobotInputs
from scout.ros.link import Link

_JUMP_BACK_NS = 2 * 10**9  # any less is a picture out of order


class Replay:
    def __init__(self, link: Link, bag: Path, recording: Recording | None) -> None:
        self._link, self._bag, self._recording = link, bag, recording
        self._publisher, self._maps = FramePublisher(link), dict[str, int]()
        self.frames, self.map = 0, None
        link.subscribe(endpoints.SEMANTIC_MAP, partial(setattr, self, "map"))

    def own(self) -> None:
        """A bag that SCOUT recorded, in any namespace."""
        topics = self._play(frame_receivers(self._link, self._map))
        if not self.frames:
            raise InputError(
                f"{self._bag} has no frames of SCOUT's. For another stack's bag, name a robot file "
                f"with its topics. It has: {', '.join(sorted(topics)) or 'none'}"
            )

    def foreign(self, robot: RobotSettings) -> None:
        """A bag of a robot's own topics. A frame is taken whenever the view has moved on."""
        inputs, restarts = RobotInputs(robot), 0
        senses = inputs.senses

        def on_frame(frame: Observation) -> None:
            self._map(frame, str(restarts))
            eyes.note_mapped(frame.stamp_ns)

        eyes = Eyes(senses, on_frame, time.monotonic)

        def receive(handle: Callable[[Any], None], is_picture: bool, message: Any) -> None:
            nonlocal eyes, restarts
            newest = senses.newest_picture
            if is_picture and newest and stamp_of(message) < newest.stamp_ns - _JUMP_BACK_NS:
                senses.move_origin()
                eyes, restarts = Eyes(senses, on_frame, time.monotonic), restarts + 1
            handle(message)
            eyes.follow()

        receivers = inputs.receivers()
        topics = self._play(
            [
                (it, partial(receive, handle, it.name == robot.camera.topic))
                for it, handle in receivers
            ]
        )
        if not self.frames:
            has = ", ".join(sorted(topics)) or "none"
            raise InputError(f"{self._bag}: {why_no_frame(senses, robot)}. Its topics are: {has}")

    def _play(self, receivers: Receivers) -> Collection[str]:
        """Returns the bag's topics."""
        relative = any(not topic.name.startswith("/") for topic, _ in receivers)
        namespace = _scouts_namespace(self._bag) if relative else "/"
        wanted = {posixpath.join(namespace, it[0].name): it for it in receivers}
        topics = set()
        for record in read_bag(self._bag):
            topics.add(record.topic)
            if match := wanted.get(record.topic):
                if (kind := type_name(match[0].type)) != record.type:
                    raise InputError(f"{self._bag}: {record.topic} is {record.type}, not {kind}")
                try:
                    message = deserialize_message(record.data, match[0].type)
                except (RuntimeError, MemoryError):
                    self._link.node.get_logger().warning(f"Skipped a bad message on {record.topic}")
                else:
                    match[1](message)
        return topics

    def _map(self, frame: Observation, map_name: str) -> None:
        self.map = None
        self._publisher.publish(frame, self._maps.setdefault(map_name, len(self._maps)))
        self._link.wait(
            lambda: self.map and stamp_of(self.map) == frame.stamp_ns, "the map", STARTUP_S
        )
        if self._recording and not self.frames:
            self._recording.wait_for(frame.stamp_ns)
        self.frames += 1


def replay_bag(link: Link, bag: Path, robot: RobotSettings | None, recorded: bool = False) -> Any:
    """Returns the last SemanticGrid message."""
    recording = Recording(link) if recorded else None
    replay = Replay(link, bag, recording)
    if robot:
        replay.foreign(robot)
    else:
        replay.own()
    grid: Any = replay.map
    if recording:
        recording.wait_for(stamp_of(grid))
    print(f"Mapped {replay.frames} frames into {grid.columns} x {grid.rows} cells", flush=True)
    return grid


def _scouts_namespace(bag: Path) -> str:
    """That of the first frame. A robot's own topics may have the same names in another."""
    for record in read_bag(bag):
        namespace, name = posixpath.split(record.topic)
        if name == endpoints.JOINT_STATES.name and JOINTS[0].encode() in record.data:
            return namespace
    return "/"
