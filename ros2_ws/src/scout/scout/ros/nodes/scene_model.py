"""Turns camera frames into the map, the remembered objects and masks on request."""

import numpy as np
from scout_interfaces.srv import QueryMask, Reset

from scout.core.action import Observation
from scout.core.errors import InputError
from scout.ros import endpoints
from scout.ros.convert import geometry, images, scene
from scout.ros.frames import subscribe_fresh_frames
from scout.ros.lifecycle import manage
from scout.ros.link import Link
from scout.ros.parameters import read_settings
from scout.scene.model import NeuralSceneModel


class SceneModelNode:
    """Its map outlasts a deactivation."""

    def __init__(self, model: NeuralSceneModel) -> None:
        self._model = model
        self._frame: Observation | None = None
        self._map_name, self._since_ns = "", 0

    def connect(self, link: Link) -> None:
        self._vitals = link.vitals
        self._features = link.publisher(endpoints.FEATURES)
        self._semantic_map = link.publisher(endpoints.SEMANTIC_MAP)
        self._objects = link.publisher(endpoints.OBJECTS)
        self._occupancy_map = link.publisher(endpoints.OCCUPANCY_MAP)
        self._queried_mask = link.publisher(endpoints.QUERIED_MASK)
        subscribe_fresh_frames(link, self._receive)
        link.serve(endpoints.QUERY_MASK, self._query_mask)
        link.serve(endpoints.RESET, self._reset)
        if self._frame:
            self._publish(self._frame.stamp_ns)

    def _receive(self, frame: Observation, map_name: str) -> None:
        if map_name != self._map_name:
            self._model.reset()
            self._map_name, self._since_ns = map_name, 0
        self._update(frame)

    def _update(self, frame: Observation) -> None:
        stamp_ns = frame.stamp_ns
        if stamp_ns < self._since_ns:
            return
        self._frame, self._since_ns = frame, stamp_ns + 1
        with self._vitals.timing("frames"):
            self._model.update(frame)
            self._publish(stamp_ns)

    def _publish(self, stamp_ns: int) -> None:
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
    settings = read_settings(link, "scene_model")

    def load() -> SceneModelNode:
        model = NeuralSceneModel.load(settings.threads, settings.weights_path, settings.compute)
        return SceneModelNode(model)

    manage(link, settings, load, _serve)


def _serve(link: Link, node: SceneModelNode) -> None:
    node.connect(link)
    link.spin()
