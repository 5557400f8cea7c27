"""Blocking calls to services and actions, each with a time limit."""

from collections.abc import Callable
from typing import Any

from rclpy.action import ActionClient

from scout.ros.endpoints import Endpoint
from scout.ros.link import Link, PeerError

STARTUP_S = 180.0  # a node's first start includes building its engines


class ServiceCall:
    def __init__(self, link: Link, service: Endpoint, timeout_s: float) -> None:
        self._link = link
        self._service = service
        self._timeout_s = timeout_s
        self._client = link.node.create_client(service.type, service.name)

    def wait_for_server(self) -> None:
        what = f"the service {self._service.name}"
        self._link.wait(self._client.service_is_ready, what, self._timeout_s)

    def __call__(self, request: Any = None) -> Any:
        self.wait_for_server()
        future = self._client.call_async(request or self._service.type.Request())
        try:
            self._link.wait(future.done, f"an answer from {self._service.name}", self._timeout_s)
        finally:
            self._client.remove_pending_request(future)
        return future.result()


class ActionCall:
    def __init__(self, link: Link, action: Endpoint, timeout_s: float) -> None:
        self._link = link
        self._name = action.name
        self._timeout_s = timeout_s
        self._client = ActionClient(link.node, action.type, action.name)

    def wait_for_server(self) -> None:
        self._link.wait(self._client.server_is_ready, f"the action {self._name}", self._timeout_s)

    def send(self, goal: Any, on_feedback: Callable[[Any], None] | None = None) -> Any:
        """Returns the handle of the accepted goal."""
        self.wait_for_server()
        callback = on_feedback and (lambda message: on_feedback(message.feedback))
        future = self._client.send_goal_async(goal, callback)
        self._link.wait(future.done, f"{self._name} to take a goal", self._timeout_s)
        if not future.result().accepted:
            raise PeerError(f"{self._name} rejected the goal")
        return future.result()

    def result(self, handle: Any, timeout_s: float) -> Any:
        future = handle.get_result_async()
        self._link.wait(
            lambda: future.done() or not self._client.server_is_ready(),
            f"the result of {self._name}",
            timeout_s,
        )
        if not future.done():
            raise PeerError(f"the server of {self._name} has gone")
        return future.result().result

    def __call__(self, goal: Any) -> Any:
        return self.result(self.send(goal), self._timeout_s)
