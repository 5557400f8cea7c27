"""rclpy's lifecycle node, with transitions that can be set after it is made."""

from collections.abc import Callable
from typing import Any

from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn


def _transition(name: str) -> Callable[..., Any]:
    def run(node: "ManagedNode", _: object) -> Any:
        worked = node.transitions.get(name, lambda: True)()
        return TransitionCallbackReturn.SUCCESS if worked else TransitionCallbackReturn.FAILURE

    return run


class ManagedNode(LifecycleNode):  # type: ignore[misc]
    def __init__(self, name: str, **options: Any) -> None:
        self.transitions: dict[str, Callable[[], bool]] = {}
        super().__init__(name, **options)

    def destroy_node(self) -> None:
        super().destroy_node()
        self._state_machine.destroy_when_not_in_use()  # rclpy leaves it, and it keeps DDS running

    on_configure, on_cleanup = _transition("configure"), _transition("cleanup")
    on_activate, on_deactivate = _transition("activate"), _transition("deactivate")
    on_shutdown = _transition("shutdown")
