"""The beat of the control loop, on the wall clock or on `/clock`."""

import time

from scout.ros.link import Link

_JUMP_BACK_NS = 10**8


class Ticker:
    def __init__(self, link: Link, rate_hz: float) -> None:
        self._link, self._period_ns = link, 1e9 / rate_hz
        self._simulated = bool(link.node.get_parameter("use_sim_time").value)
        self._seen_ns = self._ticked_ns = link.now_ns()
        self._moved_s, self._due = time.monotonic(), False
        if not self._simulated:
            link.every(1 / rate_hz, self._ring)

    @property
    def frozen_s(self) -> float:
        return time.monotonic() - self._moved_s

    def jumped_back(self) -> bool:
        before_ns, self._seen_ns = self._seen_ns, self._link.now_ns()
        if self._seen_ns != before_ns:
            self._moved_s = time.monotonic()
        self._ticked_ns = min(self._ticked_ns, self._seen_ns)
        return self._seen_ns < before_ns - _JUMP_BACK_NS

    def due(self) -> bool:
        if self._simulated and self._seen_ns - self._ticked_ns >= 0.99 * self._period_ns:
            self._ticked_ns = self._seen_ns
            return True
        due, self._due = self._due, False
        return due

    def _ring(self) -> None:
        self._due = True
