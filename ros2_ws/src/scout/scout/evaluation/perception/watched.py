"""A scene model that is shown true views, with its whole map kept beside the true one."""

from functools import cache
from pathlib import Path

import numpy as np

from scout.core.action import Observation
from scout.core.arrays import Mask
from scout.rollout.truth import true_view
from scout.scene.model import NeuralSceneModel
from scout.scene.window import Window
from scout.training.map_labels import MapLabels
from scout.worlds.world import TrueView

STAMP_NS = 0
_loaded = cache(NeuralSceneModel.load)


class WatchedScene:
    def __init__(self, weights: Path | None) -> None:
        self.model, self.labels = _loaded(weights=weights), MapLabels()
        self.model.reset()
        self.said: Mask = np.zeros_like(self.labels.present)

    def show(self, view: TrueView) -> None:
        """The model gets the picture and the pose. The rest goes to the labels."""
        self.model.update(Observation(STAMP_NS, view.rgb, view.camera, view.viewpoint))
        config = self.model.perception.config
        self.window = window = Window(config, view.camera, view.viewpoint)
        self.truth = true_view(view, config.label_size)
        self.labels.add(self.truth, window)
        x, y = (it[window.updated] for it in self.labels.where(window))
        self.said[x, y] = self.model.percept.cell_categories[window.updated] > 0.5
