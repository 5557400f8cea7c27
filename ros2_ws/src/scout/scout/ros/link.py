"""A process's link to the graph: one node, and the single thread that serves it."""

import math
import os
import time
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, Self, TypeVar

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.context import Context
from rclpy.exceptions import InvalidParameterTypeException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from scout.core.errors import InputError, ScoutError
from scout.core.files import shipped
from scout.ros import signals
from scout.ros.endpoints import Endpoint, Topic

_POLL_S = 0.1  # how soon a signal, a time limit or a newly found peer is noticed

Value = TypeVar("Value", bound=bool | int | float | str)


class PeerError(ScoutError):
    """Another node has died, refused a request or not answered in time."""


class Link:
    """`watch` is called whenever the link waits, and ends the wait by raising.

    Waiting serves the node's callbacks, so a callback must never wait.
    """

    def __init__(
        self,
        name: str,
        namespace: str = "",
        *,
        args: Sequence[str] = (),
        watch: Callable[[], None] = lambda: None,
    ) -> None:
        # A variable of our own, since ROS's can't tell the user's choice from an install's default.
        discovery = os.environ.get("SCOUT_DISCOVERY_RANGE", "LOCALHOST")
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = discovery
        profiles = str(shipped("config") / "fastdds.xml")
        os.environ.setdefault("FASTRTPS_DEFAULT_PROFILES_FILE", profiles)
        self._watch = watch
        self._context = Context()
        self._context.init(list(args))
        self.node = Node(name, namespace=namespace, context=self._context)
        self.executor = SingleThreadedExecutor(context=self._context)
        self.executor.add_node(self.node)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()

    def now_ns(self) -> int:
        return int(self.node.get_clock().now().nanoseconds)

    def parameter(self, name: str, default: Value, description: str) -> Value:
        descriptor = ParameterDescriptor(description=description, read_only=True)
        try:
            value: Value = self.node.declare_parameter(name, default, descriptor).value
        except InvalidParameterTypeException as error:
            raise InputError(
                f"parameter {name} must be of type {type(default).__name__}"
            ) from error
        return value

    def positive_parameter(self, name: str, default: Value, description: str) -> Value:
        value = self.parameter(name, default, description)
        if not float(value) > 0:
            raise InputError(f"parameter {name} must be above zero")
        return value

    def publisher(self, topic: Topic) -> Callable[[Any], None]:
        publish: Callable[[Any], None]
        publish = self.node.create_publisher(topic.type, topic.name, topic.qos).publish
        return publish

    def subscribe(self, topic: Topic, callback: Callable[[Any], None]) -> None:
        self.node.create_subscription(topic.type, topic.name, callback, topic.qos)

    def serve(self, service: Endpoint, answer: Callable[[Any], Any]) -> None:
        self.node.create_service(service.type, service.name, lambda request, _: answer(request))

    def spin_once(self, timeout_s: float = _POLL_S) -> None:
        with signals.deferred():
            self.executor.spin_once(timeout_s)
        self._watch()

    def spin(self) -> NoReturn:
        while True:
            self.spin_once()

    def wait(self, done: Callable[[], object], what: str, timeout_s: float = math.inf) -> None:
        deadline = time.monotonic() + timeout_s
        while not done():
            if time.monotonic() > deadline:
                raise PeerError(f"waited {timeout_s:g} s for {what}")
            self.spin_once()
