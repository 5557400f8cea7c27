"""Draws the graph's topics as markers and an image, for RViz's stock displays."""

from collections.abc import Callable
from functools import partial
from typing import Any

from scout.core.action import Observation
from scout.core.arrays import Mask
from scout.rollout.video import highlighted
from scout.ros import endpoints
from scout.ros.convert import geometry, images, scene
from scout.ros.frames import subscribe_frames
from scout.ros.lifecycle import manage
from scout.ros.link import Link
from scout.ros.parameters import read_settings
from scout.ros.view import markers

_REDRAW_S = 0.1  # a simulator may send dozens of maps a second


class Visualizer:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._frame: Observation | None = None
        self._mask: Mask | None = None
        self._subgoal = ""
        self._pending: dict[str, Callable[[], None]] = {}
        self._map = link.publisher(endpoints.VIEW_MAP)
        self._frontiers = link.publisher(endpoints.VIEW_FRONTIERS)
        self._objects = link.publisher(endpoints.VIEW_OBJECTS)
        self._robot = link.publisher(endpoints.VIEW_ROBOT)
        self._caption = link.publisher(endpoints.VIEW_SUBGOAL)
        self._camera = link.publisher(endpoints.VIEW_CAMERA)
        subscribe_frames(link, self._on_frame)
        link.subscribe(endpoints.QUERIED_MASK, self._on_mask)
        link.subscribe(endpoints.SUBGOAL, self._on_subgoal)
        link.subscribe(endpoints.SEMANTIC_MAP, partial(self._later, self._draw_map))
        link.subscribe(endpoints.OBJECTS, partial(self._later, self._draw_objects))
        link.every(_REDRAW_S, self._redraw)

    def _on_frame(self, frame: Observation, _: str) -> None:
        self._frame, self._mask = frame, None
        self._later(self._draw_robot)

    def _on_mask(self, message: Any) -> None:
        if self._frame and self._frame.stamp_ns == geometry.stamp_of(message):
            mask = images.mask_from_msg(message)
            if mask.any():  # drawn at once, since the next frame may come before a redraw
                self._mask = mask
                self._draw_robot()

    def _on_subgoal(self, message: Any) -> None:
        self._subgoal = message.data
        self._later(self._draw_robot)

    def _later(self, draw: Callable[..., None], *message: Any) -> None:
        self._pending[draw.__name__] = partial(draw, *message)

    def _redraw(self) -> None:
        while self._pending:
            with self._link.vitals.timing("drawings"):
                self._pending.popitem()[1]()

    def _draw_map(self, message: Any) -> None:
        grid = scene.grid_from_msg(message)
        self._map(markers.semantic_map(grid))
        self._frontiers(markers.frontiers(grid))

    def _draw_objects(self, message: Any) -> None:
        self._objects(markers.objects(scene.objects_from_msg(message)))

    def _draw_robot(self) -> None:
        if frame := self._frame:
            self._robot(markers.robot(frame.viewpoint, frame.camera))
            self._caption(markers.subgoal(self._subgoal, frame.viewpoint))
            rgb = frame.rgb if self._mask is None else highlighted(frame.rgb, self._mask)
            header = geometry.header(frame.stamp_ns, geometry.OPTICAL_FRAME)
            self._camera(images.rgb_to_msg(rgb, header))


def run(link: Link) -> None:
    manage(link, read_settings(link, "visualizer"), lambda: None, _serve)


def _serve(link: Link, _: None) -> None:
    Visualizer(link)
    link.spin()
