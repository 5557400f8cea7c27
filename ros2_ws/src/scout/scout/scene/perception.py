"""Learned perception: runs the engines on a frame."""

from functools import cached_property, partial

import cv2
import numpy as np

from scout.core.action import Observation
from scout.core.arrays import Array
from scout.runtime.compute import AUTOMATIC, Compute
from scout.runtime.engine import load_engine
from scout.runtime.weights import Weights
from scout.scene.evidence import DenseView, cell_evidence, image_statistics
from scout.scene.image_engines import ImageEngines
from scout.scene.parallax import Pair, triangulated
from scout.scene.percept import Percept
from scout.scene.rays import base_rays, ray_features
from scout.scene.window import Window


class NeuralPerception:
    def __init__(self, weights: Weights, threads: int = 1, compute: Compute = AUTOMATIC) -> None:
        self.config = config = weights.config
        self._weights = weights
        load = partial(load_engine, weights, threads=threads, compute=compute)
        self.engines = ImageEngines(weights, threads, compute)
        self.map_engine = load("map", resident=("features",))
        self.recall_engine = load("recall") if config.recall and config.scene_queries else None
        self._encoder = config.planner_backbone and load("planner_encoder")

    @cached_property
    def digest(self) -> str:
        return self._weights.digest()

    def perceive(
        self, observation: Observation, window: Window, previous: Array, pair: Pair | None
    ) -> Percept:
        size, labels = self.config.image_size, self.config.label_size
        camera, viewpoint = observation.camera.resized(labels, labels), observation.viewpoint
        rays = ray_features(observation.camera.resized(size // 8, size // 8), viewpoint)
        image = self.engines.planes(cv2.resize(observation.rgb, (size, size)), rays)
        category, depth_m, edge = image["category"], image["depth_m"], image["edge"]
        view = DenseView(camera, viewpoint, category, depth_m, edge, image["reach"], image["fits"])
        offsets_m = base_rays(camera, viewpoint.tilt_rad) * view.depth_m[..., None]
        if queried := self.engines.queried(image, offsets_m, viewpoint.height_m):
            view = view.refined(queried)
        if self.config.parallax:
            view = triangulated(view, pair)
        cells = cell_evidence(view, window) | {"previous": previous}
        out = self.map_engine.run(image | {name: field[None] for name, field in cells.items()})
        if view.objects:
            inputs = cells | out | {"object_features": view.objects.object_features}
            recalled = self.recall_engine.run(inputs)["recalled"] if self.recall_engine else 0
            objects = view.objects.in_scene(out["query_offsets"], recalled)
        else:
            objects = self.engines.matched(image, view.points, out["query_offsets"])
        if self._encoder:
            features = self._encoder.run(image | cells | out)["features"]
        else:
            features = np.hstack([image_statistics(view), out["pooled"]])
        return Percept(
            view=view,
            objects=objects,
            cell_features=out["features"],
            cell_categories=out["categories"],
            cell_fits=out["fits"],
            cell_hits=np.any(cells["votes"], axis=-1),
            planner_features=features,
            outlines=self.engines.shares(image),
            names_held=bool(queried),
        )
