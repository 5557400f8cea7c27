"""The recorder's word of what it has on disk. That one node sees another proves no delivery."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticStatus, KeyValue
from rclpy.serialization import deserialize_message

from scout.ros import endpoints
from scout.ros.bags.format import TOPICS
from scout.ros.calls import STARTUP_S
from scout.ros.convert.geometry import time_from_msg
from scout.ros.frames import JOINED
from scout.ros.link import Link
from scout.ros.peers import wait_for_nodes
from scout.ros.programs import has_ros2_bag

_OF_A_FRAME = tuple(it.name for it in (*JOINED, endpoints.SEMANTIC_MAP))
_STAMP_END = 12  # in CDR, of a message that starts with a header


class Receipts:
    """The recorder's end: the topics that it is connected to, and their latest frame's stamp."""

    def __init__(self, link: Link) -> None:
        self._publish, self._stamps = link.publisher(endpoints.RECORDED), dict[str, str]()

    def note(self, topic: str, data: bytes) -> None:
        if topic in _OF_A_FRAME:
            self._stamps[topic] = str(time_from_msg(deserialize_message(data[:_STAMP_END], Time)))

    def publish(self, subscriptions: Mapping[str, Any]) -> None:
        heard = [name for name, it in subscriptions.items() if it.get_publisher_count()]
        values = [KeyValue(key=name, value=self._stamps.get(name, "")) for name in heard]
        self._publish(DiagnosticStatus(name="bag_recorder", values=values))


class Recording:
    """The end that sends frames or tasks. `ros2 bag` gives no receipts: it is only seen."""

    def __init__(self, link: Link) -> None:
        self._link, self._receipt = link, DiagnosticStatus()
        link.subscribe(endpoints.RECORDED, partial(setattr, self, "_receipt"))
        wait_for_nodes(link, ["visualizer"])

    def wait_for(self, stamp_ns: int, *, or_later: bool = False) -> None:
        """Until the recorder hears every publisher, and has stored that frame and its map."""

        def stored() -> bool:
            heard = {it.key: it.value for it in self._receipt.values}
            if not all(it.name in heard for it in TOPICS if self._is_published(it)):
                return False
            stamps = {heard.get(name) for name in _OF_A_FRAME}
            return stamps == {str(stamp_ns)} or (
                or_later and all(it and int(it) >= stamp_ns for it in stamps)
            )

        self._link.wait(self._seen if has_ros2_bag() else stored, "the bag's recorder", STARTUP_S)

    def _is_published(self, topic: endpoints.Topic) -> bool:
        return not topic.foreign and self._link.node.count_publishers(topic.name) > 0

    def _seen(self) -> bool:
        node = self._link.node
        readers = node.get_subscriptions_info_by_topic(node.resolve_topic_name(JOINED[0].name))
        return any(it.node_name.endswith("_recorder") for it in readers)
