"""A subscription for messages of a megabyte or more, such as raw images."""

from collections.abc import Callable
from typing import Any

from scout.ros import qos
from scout.ros.endpoints import Topic
from scout.ros.link import Link

_CHECK_S = 0.5


def subscribe_large(link: Link, topic: Topic, callback: Callable[[Any], None]) -> None:
    """Reliable while every publisher is: best effort drops a message for one lost fragment."""
    name = link.node.resolve_topic_name(topic.name)
    profile, subscription = topic.qos, link.subscribe(topic, callback)

    def match() -> None:
        nonlocal profile, subscription
        offers = {it.qos_profile.reliability for it in link.node.get_publishers_info_by_topic(name)}
        wanted = qos.RELIABLE_SENSOR if offers == {qos.RELIABLE_SENSOR.reliability} else topic.qos
        if wanted is not profile:
            link.node.destroy_subscription(subscription)
            profile, subscription = wanted, link.subscribe(topic._replace(qos=wanted), callback)

    link.every(_CHECK_S, match)
