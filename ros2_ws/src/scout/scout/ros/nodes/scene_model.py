"""Turns camera frames into the map, the remembered objects and masks on request."""

import numpy as np
from scout_interfaces.srv import QueryMask, Reset

from scout.core.action import Observation
from scout.core.errors import InputError
from scout.ros import endpoints
from scout.ros.convert import geometry, images, scene
from scout.ros.frames import subscribe_frames
from scout.ros.link import Link
from scout.scene.model import NeuralSceneModel


class SceneModelNode:
    def __init__(self, link: Link) -> None:
        threads = link.positive_parameter("threads", 1, "CPU threads for the network.")
        self._model = NeuralSceneModel.load(threads=threads)
        self._frame: Observation | None = None
        self._since_ns = 0
        self._features = link.publisher(endpoints.FEATURES)
        self._semantic_map = link.publisher(endpoints.SEMANTIC_MAP)
        self._objects = link.publisher(endpoints.OBJECTS)
        self._occupancy_map = link.publisher(endpoints.OCCUPANCY_MAP)
        self._queried_mask = link.publisher(endpoints.QUERIED_MASK)
        subscribe_frames(link, self._update)
        link.serve(endpoints.QUERY_MASK, self._query_mask)
        link.serve(endpoints.RESET, self._reset)

    def _update(self, frame: Observation) -> None:
        stamp_ns = frame.stamp_ns
        if stamp_ns < self._since_ns:
            return
        self._frame, self._since_ns = frame, stamp_ns + 1
        self._model.update(frame)
        state = self._model.state(stamp_ns)
        self._features(scene.features_to_msg(state.features, stamp_ns))
        self._semantic_map(scene.grid_to_msg(state.grid, stamp_ns))
        self._objects(scene.objects_to_msg(state.objects, stamp_ns))
        self._occupancy_map(scene.grid_to_occupancy(state.grid, stamp_ns))

    def _query_mask(self, request: QueryMask.Request) -> QueryMask.Response:
        stamp_ns = geometry.time_from_msg(request.stamp)
        if self._frame is None or self._frame.stamp_ns != stamp_ns:
            return QueryMask.Response(code=QueryMask.Response.WRONG_FRAME)
        try:
            found = self._model.query_mask(stamp_ns, tuple(request.categories))
        except InputError:
            return QueryMask.Response(code=QueryMask.Response.UNKNOWN_CATEGORY)
        union = np.zeros(self._frame.rgb.shape[:2], bool)
        for detection in found:
            union |= detection.mask
        header = geometry.header(stamp_ns, geometry.OPTICAL_FRAME)
        self._queried_mask(images.mask_to_msg(union, header))
        return QueryMask.Response(detections=[scene.detection_to_msg(d, stamp_ns) for d in found])

    def _reset(self, request: Reset.Request) -> Reset.Response:
        self._model.reset()
        latest, self._frame = self._frame, None
        self._since_ns = geometry.time_from_msg(request.since)
        if latest:
            self._update(latest)
        return Reset.Response()


def run(link: Link) -> None:
    SceneModelNode(link)
    link.spin()
