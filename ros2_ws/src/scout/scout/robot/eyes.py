"""Chooses the frames that go to the map, and keeps track of which have got there."""

from collections.abc import Callable
from dataclasses import replace

from scout.core.action import Observation
from scout.robot.denoise import steadied
from scout.robot.senses import Glimpse, Senses, alike

_STILL_M, _STILL_RAD = 0.005, 0.005


class Eyes:
    def __init__(
        self, senses: Senses, on_frame: Callable[[Observation], None], steady_s: Callable[[], float]
    ) -> None:
        self._senses, self._on_frame, self._steady_s = senses, on_frame, steady_s
        self.latest: Glimpse | None = None
        self._latest_s = 0.0
        self._unmapped: dict[int, float] = {}  # a frame's stamp -> when it was sent

    @property
    def age_s(self) -> float:
        return self._steady_s() - self._latest_s if self.latest else float("inf")

    @property
    def mapped(self) -> bool:
        return not self._unmapped

    @property
    def map_lag_s(self) -> float:
        return self._steady_s() - min(self._unmapped.values()) if self._unmapped else 0.0

    def note_mapped(self, stamp_ns: int) -> bool:
        """False for a map that these frames didn't make, such as one from before a restart."""
        if stamp_ns in self._unmapped:
            self._unmapped = {it: sent for it, sent in self._unmapped.items() if it > stamp_ns}
            return True
        return self.latest is not None and self.latest.frame.stamp_ns == stamp_ns

    def look(self, since_ns: int = 0, *, compare: bool = False) -> bool:
        """Sends a frame taken since then, if there is one.

        With `compare`, and if the camera hasn't moved, it differs from the last one only where the
        scene does.
        """
        if not (glimpse := self._senses.glimpse(max(since_ns, self._next_ns))):
            return False
        if compare and self.latest:
            before, after = self.latest.frame, glimpse.frame
            still = alike(before.viewpoint, after.viewpoint, _STILL_M, _STILL_RAD)
            if still and before.camera == after.camera:
                rgb = steadied(before.rgb, after.rgb)
                glimpse = replace(glimpse, frame=replace(before, stamp_ns=after.stamp_ns, rgb=rgb))
        self._send(glimpse)
        return True

    def follow(self) -> None:
        """Sends a frame if the view has moved on, and the map is keeping up."""
        last = self.latest.frame.viewpoint if self.latest else None
        if self.mapped and (glimpse := self._senses.glimpse(self._next_ns, unlike=last)):
            self._send(glimpse)

    @property
    def _next_ns(self) -> int:
        return self.latest.frame.stamp_ns + 1 if self.latest else 0

    def _send(self, glimpse: Glimpse) -> None:
        self.latest, self._latest_s = glimpse, self._steady_s()
        self._unmapped[glimpse.frame.stamp_ns] = self._latest_s
        self._on_frame(glimpse.frame)
