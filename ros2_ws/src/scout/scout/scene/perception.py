"""Learned perception: runs the image and map engines on a frame."""

import cv2
import numpy as np

from scout.core.action import Observation
from scout.core.arrays import Array
from scout.runtime.engine import load_engine
from scout.runtime.weights import Weights
from scout.scene.evidence import DenseView, cell_evidence, image_statistics
from scout.scene.percept import Percept
from scout.scene.rays import ray_features
from scout.scene.window import Window


class NeuralPerception:
    def __init__(self, weights: Weights, threads: int = 1) -> None:
        self.config = weights.config
        self.image_engine = load_engine(weights, "image", threads)
        self.map_engine = load_engine(weights, "map", threads)
        self._query_bias = weights.tensors["image.static_queries.bias"]

    def look(self, observation: Observation) -> tuple[DenseView, dict[str, Array]]:
        """The dense predictions, and all of the image engine's outputs."""
        size, labels = self.config.image_size, self.config.label_size
        camera, viewpoint = observation.camera, observation.viewpoint
        rays = ray_features(camera.resized(size // 8, size // 8), viewpoint)
        out = self.image_engine.run(
            {"rgb": cv2.resize(observation.rgb, (size, size)), "rays": rays}
        )
        planes = (out[name] for name in ("category", "depth_m", "edge", "reach", "fits"))
        return DenseView(camera.resized(labels, labels), viewpoint, *planes), out

    def perceive(self, observation: Observation, window: Window, previous: Array) -> Percept:
        view, image = self.look(observation)
        cells = cell_evidence(view, window) | {"previous": previous}
        inputs = {name: field[None] for name, field in cells.items()}
        out = self.map_engine.run(inputs | {"fine": image["fine"], "coarse": image["coarse"]})
        return Percept(
            view=view,
            pixels=image["pixels"],
            queries=out["queries"],
            query_bias=self._query_bias,
            cell_features=out["features"],
            cell_categories=out["categories"],
            cell_fits=out["fits"],
            planner_features=np.hstack([image_statistics(view), out["pooled"]]),
        )
