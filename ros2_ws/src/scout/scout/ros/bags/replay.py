"""Plays a bag's camera and pose to the scene model, as fast as it maps them, dropping none."""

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
from scout.ros.bags.writer import type_name
from scout.ros.calls import STARTUP_S
from scout.ros.convert.geometry import stamp_of
from scout.ros.endpoints import Receivers
from scout.ros.frames import FramePublisher, frame_receivers
from scout.ros.hardware.inputs import RobotInputs
from scout.ros.link import Link
from scout.ros.peers import wait_for_recorder

_JUMP_BACK_NS = 2 * 10**9  # any less is a picture out of order


class Replay:
    def __init__(self, link: Link, bag: Path) -> None:
        self._link, self._bag = link, bag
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
        """A relative name matches in any one namespace. Returns the bag's topics."""
        matches: dict[str, Any] = {}
        for record in read_bag(self._bag):
            if record.topic not in matches:
                found = next((it for it in receivers if _is(record.topic, it[0].name)), None)
                if found and found in matches.values():
                    raise InputError(f"{self._bag} has {found[0].name} in several namespaces")
                if found and type_name(found[0].type) != record.type:
                    wanted = type_name(found[0].type)
                    raise InputError(f"{self._bag}: {record.topic} is {record.type}, not {wanted}")
                matches[record.topic] = found
            if match := matches[record.topic]:
                try:
                    message = deserialize_message(record.data, match[0].type)
                except (RuntimeError, MemoryError):
                    self._link.node.get_logger().warning(f"Skipped a bad message on {record.topic}")
                else:
                    match[1](message)
        return matches

    def _map(self, frame: Observation, map_name: str) -> None:
        self.map = None
        self._publisher.publish(frame, self._maps.setdefault(map_name, len(self._maps)))
        self._link.wait(
            lambda: self.map and stamp_of(self.map) == frame.stamp_ns, "the map", STARTUP_S
        )
        self.frames += 1


def replay_bag(link: Link, bag: Path, robot: RobotSettings | None, recorded: bool = False) -> Any:
    """Returns the last SemanticGrid message."""
    replay = Replay(link, bag)
    if recorded:
        wait_for_recorder(link)
    if robot:
        replay.foreign(robot)
    else:
        replay.own()
    grid: Any = replay.map
    print(f"Mapped {replay.frames} frames into {grid.columns} x {grid.rows} cells", flush=True)
    return grid


def _is(full_name: str, name: str) -> bool:
    return full_name == name or (f"/{full_name}".endswith(f"/{name}") and not name.startswith("/"))
