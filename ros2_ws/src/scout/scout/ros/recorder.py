"""A video of camera, mask and map, drawn from the graph's topics."""

from collections import deque
from typing import Any

from scout.core.action import Observation
from scout.core.arrays import Mask
from scout.core.scene import SemanticGrid
from scout.rollout.video import TaskVideo
from scout.ros import endpoints, qos
from scout.ros.calls import STARTUP_S
from scout.ros.convert import geometry, images, scene
from scout.ros.frames import subscribe_frames
from scout.ros.link import Link

_LAG = 3  # frames held back, since a frame's map and mask come after it


class Recorder:
    """Each frame is drawn with the `caption` that was set when the next one arrived."""

    def __init__(self, link: Link, video: TaskVideo) -> None:
        self.caption = ""
        self._link = link
        self._video = video
        self._frames: deque[Observation] = deque()
        self._captions: dict[int, str] = {}
        self._grids: dict[int, SemanticGrid] = {}
        self._masks: dict[int, Mask] = {}
        subscribe_frames(link, self._on_frame, qos.RECORDING)
        link.subscribe(endpoints.SEMANTIC_MAP._replace(qos=qos.RECORDING), self._on_grid)
        link.subscribe(endpoints.QUERIED_MASK._replace(qos=qos.RECORDING), self._on_mask)

    def finish(self, last_ns: int) -> None:
        """Draws what is left, up to the robot's latest frame."""
        self._link.wait(
            lambda: last_ns in self._grids and any(f.stamp_ns == last_ns for f in self._frames),
            "the video's last frame",
            STARTUP_S,
        )
        while self._frames:
            self._draw(self._frames.popleft())

    def _on_frame(self, frame: Observation, _: str) -> None:
        if self._frames:
            self._captions[self._frames[-1].stamp_ns] = self.caption
        self._frames.append(frame)
        if len(self._frames) > _LAG:
            self._draw(self._frames.popleft())

    def _on_grid(self, message: Any) -> None:
        self._grids[geometry.stamp_of(message)] = scene.grid_from_msg(message)

    def _on_mask(self, message: Any) -> None:
        self._masks[geometry.stamp_of(message)] = images.mask_from_msg(message)

    def _draw(self, frame: Observation) -> None:
        mask = self._masks.pop(frame.stamp_ns, None)
        caption = self._captions.pop(frame.stamp_ns, self.caption)
        if grid := self._grids.pop(frame.stamp_ns, None):
            self._video.add(frame.rgb, grid, frame.viewpoint, mask, caption)
