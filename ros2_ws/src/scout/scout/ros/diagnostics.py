"""A node's status on `/diagnostics`, once a second."""

from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from scout.ros import endpoints
from scout.ros.convert.geometry import header
from scout.ros.link import Link


def publish_diagnostics(link: Link, inactive_state: Callable[[], str]) -> None:
    """`inactive_state` names the lifecycle state, unless that is active."""
    publish = link.publisher(endpoints.DIAGNOSTICS)

    def report() -> None:
        level, message = DiagnosticStatus.OK, "active"
        if state := inactive_state():
            level, message = DiagnosticStatus.WARN, state
        elif fault := link.vitals.fault():
            level, message = DiagnosticStatus.ERROR, fault
        status = DiagnosticStatus(
            level=level,
            name=link.node.get_fully_qualified_name(),
            hardware_id=link.node.get_namespace(),
            message=message,
            values=[KeyValue(key=k, value=f"{v:.1f}") for k, v in link.vitals.take().items()],
        )
        publish(DiagnosticArray(header=header(link.now_ns(), ""), status=[status]))

    link.every(1.0, report)
