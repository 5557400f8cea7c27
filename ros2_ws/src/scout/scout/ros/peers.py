"""Which of the other nodes are running."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Any

from rclpy.event_handler import PublisherEventCallbacks, SubscriptionEventCallbacks

from scout.ros import endpoints, qos
from scout.ros.calls import STARTUP_S
from scout.ros.link import Link


def show_alive(link: Link) -> None:
    """Renewing a lease is most of an idle node's work, so it starts when a watcher asks for one."""
    topic = endpoints.alive(link.node.get_name())
    offer_lease = cache(lambda: link.publisher(topic))
    events = PublisherEventCallbacks(
        incompatible_qos=lambda _: offer_lease(), use_default_callbacks=False
    )
    link.node.create_publisher(topic.type, topic.name, qos.PRESENT, event_callbacks=events)


def watch_nodes(link: Link, names: Iterable[str]) -> set[str]:
    """The nodes that aren't active. The set stays up to date, to within `qos.ALIVE`'s lease."""
    lost = set(names)

    def update(name: str, event: Any) -> None:
        (lost.discard if event.alive_count else lost.add)(name)

    for name in lost:
        topic = endpoints.alive(name)
        events = SubscriptionEventCallbacks(
            liveliness=partial(update, name), use_default_callbacks=False
        )
        link.node.create_subscription(
            topic.type, topic.name, lambda _: None, topic.qos, event_callbacks=events
        )
    return lost


def wait_for_nodes(link: Link, names: Iterable[str]) -> None:
    for name in names:
        topic = link.node.resolve_topic_name(endpoints.alive(name).name)
        link.wait(partial(link.node.count_publishers, topic), f"the node {name}", STARTUP_S)
