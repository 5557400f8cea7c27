"""Learned perception: runs the image and map engines on a frame."""

from functools import cache, partial

import cv2
import numpy as np

from scout.core.action import Observation
from scout.core.arrays import Array
from scout.runtime.compute import AUTOMATIC, Compute
from scout.runtime.engine import load_engine
from scout.runtime.weights import Weights
from scout.scene.evidence import DenseView, cell_evidence, image_statistics
from scout.scene.percept import Percept
from scout.scene.rays import ray_features
from scout.scene.window import Window


class NeuralPerception:
    def __init__(self, weights: Weights, threads: int = 1, compute: Compute = AUTOMATIC) -> None:
        self.config = config = weights.config
        load = partial(load_engine, weights, threads=threads, compute=compute)
        self.image_engine = load("image", resident=("fine", "coarse"))
        self.map_engine = load("map", resident=("features",))
        self._outliner = load("outlines") if config.outlines else None
        self._encoder = config.planner_backbone and load("planner_encoder")
        self._query_bias = weights.tensors["image.static_queries.bias"]

    def perceive(self, observation: Observation, window: Window, previous: Array) -> Percept:
        size, labels = self.config.image_size, self.config.label_size
        camera, viewpoint = observation.camera, observation.viewpoint
        rays = ray_features(camera.resized(size // 8, size // 8), viewpoint)
        image: dict[str, Array] = {"rgb": cv2.resize(observation.rgb, (size, size)), "rays": rays}
        image |= self.image_engine.run(image)
        planes = (image[name] for name in ("category", "depth_m", "edge", "reach", "fits"))
        view = DenseView(camera.resized(labels, labels), viewpoint, *planes)
        cells = cell_evidence(view, window) | {"previous": previous}
        out = self.map_engine.run(image | {name: field[None] for name, field in cells.items()})
        if self._encoder:
            features = self._encoder.run(image | cells | out)["features"]
        else:
            features = np.hstack([image_statistics(view), out["pooled"]])
        return Percept(
            view=view,
            pixels=image["pixels"],
            queries=out["queries"],
            query_bias=self._query_bias,
            cell_features=out["features"],
            cell_categories=out["categories"],
            cell_fits=out["fits"],
            cell_hits=np.any(cells["votes"], axis=-1),
            planner_features=features,
            outlines=cache(lambda: self._outliner.run(image)["shares"] if self._outliner else None),
        )
