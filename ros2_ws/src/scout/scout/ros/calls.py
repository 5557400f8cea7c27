"""Blocking calls to services and actions, each with a time limit."""

import math
import time
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient

from scout.ros.endpoints import Endpoint
from scout.ros.link import Link, PeerError

STARTUP_S = 180.0  # a node's first start includes building its engines
_ASK_AGAIN_S = 3.0  # a restarted server looks the same, but never heard the first request


class ServiceCall:
    """A `query` changes nothing, so it is sent again if no answer comes."""

    def __init__(
        self, link: Link, service: Endpoint, timeout_s: float, query: bool = False
    ) -> None:
        self._link, self._ask_again_s = link, _ASK_AGAIN_S if query else math.inf
        self._service = service
        self._timeout_s = timeout_s
        self._client = link.node.create_client(service.type, service.name)

    def wait_for_server(self) -> None:
        what = f"the service {self._service.name}"
        self._link.wait(self._client.service_is_ready, what, self._timeout_s)

    def __call__(self, request: Any = None) -> Any:
        self.wait_for_server()
        request, futures = request or self._service.type.Request(), list[Any]()
        due_s = time.monotonic()

        def answered() -> bool:
            nonlocal due_s
            if time.monotonic() >= due_s:
                due_s += self._ask_again_s
                futures.append(self._client.call_async(request))
            return any(it.done() for it in futures)

        try:
            self._link.wait(answered, f"an answer from {self._service.name}", self._timeout_s)
        finally:
            for future in futures:
                self._client.remove_pending_request(future)
        return next(it.result() for it in futures if it.done())


class ActionCall:
    """Cancels its goal when `interrupted` says so, or when it stops waiting for any reason."""

    def __init__(
        self,
        link: Link,
        action: Endpoint,
        timeout_s: float,
        interrupted: Callable[[], object] = lambda: False,
    ) -> None:
        self._link, self._name = link, action.name
        self._timeout_s, self._interrupted = timeout_s, interrupted
        self._client = ActionClient(link.node, action.type, action.name)
        self._heard_s = 0.0

    def wait_for_server(self) -> None:
        self._link.wait(self._client.server_is_ready, f"the action {self._name}", self._timeout_s)

    def send(self, goal: Any, on_feedback: Callable[[Any], None] = lambda _: None) -> Any:
        """Returns the handle of the accepted goal."""

        def hear(message: Any) -> None:
            self._heard_s = time.monotonic()
            on_feedback(message.feedback)

        self.wait_for_server()
        future = self._client.send_goal_async(goal, hear)
        try:
            self._link.wait(future.done, f"{self._name} to take a goal", self._timeout_s)
        except BaseException:
            cancel_once_accepted(future)
            raise
        if not future.result().accepted:
            raise PeerError(f"{self._name} rejected the goal")
        return future.result()

    def result(self, handle: Any, timeout_s: float) -> Any:
        """The time limit starts anew with each feedback."""
        answers, cancelling = list[Any](), False
        self._heard_s, asked_s = time.monotonic(), -math.inf
        try:
            while not answers:
                now_s = time.monotonic()
                if not self._client.server_is_ready():
                    raise PeerError(f"the server of {self._name} has gone")
                if now_s - self._heard_s > timeout_s:
                    raise PeerError(f"waited {timeout_s:g} s for the result of {self._name}")
                if math.isinf(asked_s) or now_s - max(asked_s, self._heard_s) > _ASK_AGAIN_S:
                    asked_s = now_s
                    handle.get_result_async().add_done_callback(answers.append)
                if not cancelling and (cancelling := bool(self._interrupted())):
                    handle.cancel_goal_async()
                self._link.spin_once()
        except BaseException:
            handle.cancel_goal_async()
            raise
        if answers[0].result().status == GoalStatus.STATUS_UNKNOWN:
            raise PeerError(f"the server of {self._name} has restarted, and lost the goal")
        return answers[0].result().result

    def __call__(self, goal: Any) -> Any:
        return self.result(self.send(goal), self._timeout_s)


def cancel_once_accepted(sent: Any) -> None:
    """Takes the future of `send_goal_async`."""
    sent.add_done_callback(lambda it: it.result().accepted and it.result().cancel_goal_async())
