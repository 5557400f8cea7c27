"""A process's link to the graph: one node, and the single thread that serves it."""

import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NoReturn, Self

from rclpy.clock import Clock, ClockType
from rclpy.context import Context
from rclpy.event_handler import PublisherEventCallbacks, SubscriptionEventCallbacks
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from scout.core.errors import ScoutError
from scout.core.files import shipped
from scout.ros import signals
from scout.ros.endpoints import Endpoint, Receivers, Topic
from scout.ros.managed_node import ManagedNode
from scout.ros.vitals import Vitals

_POLL_S = 0.1  # how soon a signal, a time limit or a newly found peer is noticed
IDLE_POLL_S = 0.5  # the same, in a node with nothing to do: each poll costs it half a millisecond
_FLUSH_S = 0.2
# What a node makes -> the method that destroys one
_ENTITIES = {
    "publishers": "destroy_publisher",
    "subscriptions": "destroy_subscription",
    "clients": "destroy_client",
    "services": "destroy_service",
    "timers": "destroy_timer",
}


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
        lifecycle: bool = False,
    ) -> None:
        # A variable of our own, since ROS's can't tell the user's choice from an install's default.
        discovery = os.environ.get("SCOUT_DISCOVERY_RANGE", "LOCALHOST")
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = discovery
        profiles = str(shipped("config") / "fastdds.xml")
        os.environ.setdefault("FASTRTPS_DEFAULT_PROFILES_FILE", profiles)
        self._watches = [watch]
        self.args, self.vitals = tuple(args), Vitals()
        self._context = Context()
        self._context.init(list(args))
        self.node = (ManagedNode if lifecycle else Node)(
            name,
            namespace=namespace,
            context=self._context,
            automatically_declare_parameters_from_overrides=True,  # so that misspelt ones show
        )
        self.executor = SingleThreadedExecutor(context=self._context)
        self.executor.add_node(self.node)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Stops DDS's threads too: one that dies with its process may hold a lock of a peer's."""
        with signals.deferred():
            self.executor.shutdown()
            self._destroy_all_but([])
            self.node.destroy_node()
            self._context.try_shutdown()

    def now_ns(self) -> int:
        return int(self.node.get_clock().now().nanoseconds)

    def publisher(self, topic: Topic) -> Callable[[Any], None]:
        # Each event callback slows every spin, and only the robot's own topics can have other QoS.
        events = PublisherEventCallbacks(use_default_callbacks=topic.foreign)
        publish: Callable[[Any], None] = self.node.create_publisher(
            topic.type, topic.name, topic.qos, event_callbacks=events
        ).publish
        return publish

    def subscribe(self, topic: Topic, callback: Callable[[Any], None], raw: bool = False) -> Any:
        events = SubscriptionEventCallbacks(use_default_callbacks=topic.foreign)
        return self.node.create_subscription(
            topic.type, topic.name, callback, topic.qos, event_callbacks=events, raw=raw
        )

    def subscribe_together(self, receivers: Receivers, then: Callable[[], object] = tuple) -> None:
        """A message on any topic has all that are waiting received, and `then` called once."""

        def receive_all(receive_first: Callable[[Any], None], first: Any) -> None:
            receive_first(first)
            for (topic, receive), subscription in zip(receivers, subscriptions, strict=True):
                for _ in range(topic.qos.depth):
                    if not (taken := subscription.handle.take_message(topic.type, False)):
                        break
                    receive(taken[0])
            then()

        subscriptions = [self.subscribe(it, partial(receive_all, to)) for it, to in receivers]

    def serve(self, service: Endpoint, answer: Callable[[Any], Any]) -> None:
        def timed(request: Any, _: Any) -> Any:
            with self.vitals.timing(service.name):
                return answer(request)

        self.node.create_service(service.type, service.name, timed)

    def every(self, period_s: float, callback: Callable[[], None]) -> None:
        """In real time, whatever ROS's clock does."""
        self.node.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    @contextmanager
    def watching(self, watch: Callable[[], None]) -> Iterator[None]:
        self._watches.append(watch)
        try:
            yield
        finally:
            self._watches.remove(watch)

    @contextmanager
    def scope(self) -> Iterator[None]:
        """The topics, services, actions and timers that are made in the block end with it."""
        older = [it for kind in (*_ENTITIES, "waitables") for it in getattr(self.node, kind)]
        try:
            yield
        finally:
            self._destroy_all_but(older)

    def _destroy_all_but(self, kept: list[Any]) -> None:
        for kind, destroy in _ENTITIES.items():
            for entity in [it for it in getattr(self.node, kind) if it not in kept]:
                getattr(self.node, destroy)(entity)
        for action in [it for it in self.node.waitables if it not in kept]:
            action.destroy()

    def flush(self) -> None:
        """Lets last words, such as a goal's result, get out. No watch cuts it short."""
        deadline = time.monotonic() + _FLUSH_S
        while time.monotonic() < deadline:
            with signals.deferred():
                self.executor.spin_once(_FLUSH_S / 10)

    def spin_once(self, timeout_s: float = _POLL_S) -> None:
        with signals.deferred():
            self.executor.spin_once(timeout_s)
            for watch in self._watches:
                watch()

    def spin(self) -> NoReturn:
        """A tool stays alert, since it may have a robot to stop."""
        while True:
            self.spin_once(IDLE_POLL_S if isinstance(self.node, ManagedNode) else _POLL_S)

    def wait(self, done: Callable[[], object], what: str, timeout_s: float = math.inf) -> None:
        deadline = time.monotonic() + timeout_s
        while not done():
            if time.monotonic() > deadline:
                raise PeerError(f"waited {timeout_s:g} s for {what}")
            self.spin_once()
