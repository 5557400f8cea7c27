"""Joins the messages that several topics carry for one frame."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from scout.ros.convert.geometry import stamp_of
from scout.ros.endpoints import Topic
from scout.ros.link import Link, PeerError

_NEWER_GRACE_S = 5.0  # after a clock jumps back, the newer stamp is the older frame's


def joiners(topics: Sequence[Topic], callback: Callable[..., None]) -> list[Callable[[Any], None]]:
    """A receiver for each topic. Calls back once each has had a message with the same stamp."""
    waiting: dict[int, dict[int, Any]] = {}
    limit = 2 * max(topic.qos.depth for topic in topics)

    def receive(index: int, message: Any) -> None:
        stamp_ns = stamp_of(message)
        parts = waiting.setdefault(stamp_ns, {})
        parts[index] = message
        if len(parts) == len(topics):
            del waiting[stamp_ns]
            callback(*(parts[index] for index in range(len(topics))))
        elif len(waiting) > limit:
            del waiting[next(iter(waiting))]

    return [partial(receive, index) for index in range(len(topics))]


def subscribe_joined(link: Link, topics: Sequence[Topic], callback: Callable[..., None]) -> None:
    link.subscribe_together(list(zip(topics, joiners(topics, callback), strict=True)))


class Latest:
    """The messages of the latest frame on some topics."""

    def __init__(self, link: Link, topics: Sequence[Topic], timeout_s: float) -> None:
        self._link = link
        self._names = ", ".join(topic.name for topic in topics)
        self._timeout_s = timeout_s
        self._stamp_ns = -1
        self._messages: tuple[Any, ...] = ()
        subscribe_joined(link, topics, self._receive)

    def at(self, stamp_ns: int) -> tuple[Any, ...]:
        """Waits for that frame's messages."""
        what = f"the latest frame's {self._names}"
        self._link.wait(lambda: self._stamp_ns >= stamp_ns, what, self._timeout_s)
        try:
            self._link.wait(lambda: self._stamp_ns == stamp_ns, what, _NEWER_GRACE_S)
        except PeerError:
            why = f"a newer frame is on {self._names}: something else moved the robot"
            raise PeerError(why) from None
        return self._messages

    def _receive(self, *messages: Any) -> None:
        self._stamp_ns, self._messages = stamp_of(messages[0]), messages
