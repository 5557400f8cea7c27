"""A node's lifecycle. Configured, it has loaded its models. Active, it has its interfaces too."""

from collections.abc import Callable
from contextlib import closing, suppress

from scout.core.errors import ScoutError
from scout.ros.diagnostics import publish_diagnostics
from scout.ros.link import Link
from scout.ros.peers import show_alive
from scout.ros.settings import ManagedSettings


class DeactivatedError(Exception):
    """Raised by whatever wait the node is in."""


def manage[Loaded](
    link: Link,
    settings: ManagedSettings,
    load: Callable[[], Loaded],
    serve: Callable[[Link, Loaded], None],
    unload: Callable[[Loaded], None] = lambda _: None,
) -> None:
    """`serve` makes the node's interfaces and spins. Returns when the node is shut down."""
    with closing(_Machine(link, load, unload)) as machine:
        if settings.autostart_node:
            machine.load()  # outside a transition, an error ends the process with its message
            link.node.trigger_configure()
            link.node.trigger_activate()
        while True:
            link.wait(lambda: machine.state in ("active", "finalized"), "activation")
            if machine.state == "finalized":
                link.flush()
                return
            with suppress(DeactivatedError), link.scope(), link.watching(machine.check_active):
                show_alive(link)
                serve(link, machine.value[0])


class _Machine[Loaded]:
    def __init__(
        self, link: Link, load: Callable[[], Loaded], unload: Callable[[Loaded], None]
    ) -> None:
        self._link, self._load, self._unload = link, load, unload
        self.state, self.value = "unconfigured", list[Loaded]()
        link.node.transitions.update(
            configure=self._configure,
            activate=lambda: self._enter("active"),
            deactivate=lambda: self._enter("inactive"),
            cleanup=self._clean_up,
            shutdown=lambda: self._enter("finalized"),
        )
        publish_diagnostics(link, lambda: "" if self.state == "active" else self.state)

    def load(self) -> None:
        if not self.value:
            self.value.append(self._load())

    def close(self) -> None:
        if self.value:
            self._unload(self.value.pop())

    def check_active(self) -> None:
        if self.state != "active":
            raise DeactivatedError

    def _configure(self) -> bool:
        try:
            self.load()
        except ScoutError as error:
            self._link.node.get_logger().error(str(error))
            return False
        return self._enter("inactive")

    def _clean_up(self) -> bool:
        self.close()
        return self._enter("unconfigured")

    def _enter(self, state: str) -> bool:
        self.state = state
        return True
