"""The short-term planner: says, every frame, which categories can be acted on from here."""

from pathlib import Path

from scout.core.arrays import Array
from scout.runtime.compute import AUTOMATIC, Compute
from scout.runtime.engine import Engine, load_engine
from scout.runtime.weights import Weights


class ManipulabilityModel:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @classmethod
    def load(
        cls, weights: Path | None = None, compute: Compute = AUTOMATIC
    ) -> "ManipulabilityModel":
        return cls(load_engine(Weights.load(weights), "short_term", compute=compute))

    def predict(self, features: Array) -> Array:
        return self._engine.run({"features": features})["manipulability"]
