"""Turns camera frames into the map, the remembered objects and masks on request."""

import os
from pathlib import Path

import numpy as np
from scout_interfaces.srv import LoadMap, QueryMask, Reset, SaveMap, WhereIs

from scout.core.action import Observation
from scout.core.errors import InputError
from scout.ros import endpoints
from scout.ros.convert import geometry, images, scene
from scout.ros.frames import subscribe_fresh_frames
from scout.ros.lifecycle import manage
from scout.ros.link import Link
from scout.ros.parameters import read_settings
from scout.scene.memory.answers import where_is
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
        link.serve(endpoints.WHERE_IS, self._where_is)
        link.serve(endpoints.SAVE_MAP, self._save_map)
        link.serve(endpoints.LOAD_MAP, self._load_map)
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

    def _where_is(self, request: WhereIs.Request) -> WhereIs.Response:
        objects = self._model.state(self._frame.stamp_ns).objects if self._frame else ()
        try:
            answer, found = where_is(request.text, objects)
        except InputError as error:
            return WhereIs.Response(code=WhereIs.Response.NOT_UNDERSTOOD, message=str(error))
        code, entries = (
            WhereIs.Response.OK if found else WhereIs.Response.NOT_SEEN,
            map(scene.object_to_msg, found),
        )
        return WhereIs.Response(code=code, message=answer, objects=list(entries))

    def _save_map(self, request: SaveMap.Request) -> SaveMap.Response:
        try:
            self._model.save_map(path := _map_path(request.path))
        except InputError as error:
            return SaveMap.Response(message=str(error))
        return SaveMap.Response(success=True, message=f"saved {path}")

    def _load_map(self, request: LoadMap.Request) -> LoadMap.Response:
        if self._frame is None:
            return LoadMap.Response(message="wait for the first frame, which starts a new map")
        try:
            self._model.load_map(path := _map_path(request.path))
        except InputError as error:
            return LoadMap.Response(message=str(error))
        self._since_ns = self._frame.stamp_ns
        self._update(self._frame)
        return LoadMap.Response(success=True, message=f"loaded {path}")


def _map_path(text: str) -> Path:
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises for an unknown user)
    if not path.is_absolute():
        raise InputError(f"'{text}' is not an absolute path")
    return path


def run(link: Link) -> None:
    settings = read_settings(link, "scene_model")

    def load() -> SceneModelNode:
        model = NeuralSceneModel.load(settings.threads, settings.weights_path, settings.compute)
        return SceneModelNode(model)

    manage(link, settings, load, _serve)


def _serve(link: Link, node: SceneModelNode) -> None:
    node.connect(link)
    link.spin()
