"""The trained reasoner: how likely each object and each frontier is to lead to the goal."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import save
from scipy.special import expit

from scout.core.arrays import Array
from scout.core.categories import CATEGORIES
from scout.core.errors import InputError
from scout.core.files import atomic_path, reading, shipped
from scout.core.tensor_files import format_header, read_tensors
from scout.networks.portable.layers import Layers
from scout.networks.portable.reasoner import Queries, reasoner_logits
from scout.planning.survey import Survey

_FORMAT, _VERSION = "scout-reasoner", 1


@dataclass(frozen=True, eq=False)
class Reasoner:
    weights: Mapping[str, Array]

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        path = path or shipped("models") / "reasoner.safetensors"
        tensors, header = read_tensors(path, _FORMAT, _VERSION)
        if header.get("categories") != " ".join(CATEGORIES):
            raise InputError(f"{path}: trained for other categories; run `scout train reasoner`")
        return cls({name: it.astype(np.float32) for name, it in tensors.items()})

    def save(self, path: Path) -> None:
        header = format_header(_FORMAT, _VERSION) | {"categories": " ".join(CATEGORIES)}
        halved = {name: it.astype(np.float16) for name, it in self.weights.items()}
        with reading(path), atomic_path(path) as scratch:
            scratch.write_bytes(save(halved, header))

    def digest(self) -> str:
        joined = b"".join(self.weights[name].tobytes() for name in sorted(self.weights))
        return hashlib.sha256(joined).hexdigest()

    def probabilities(
        self, survey: Survey, goal: Array, likeness: Array, bonus: Array | float = 0
    ) -> Array:
        """(rows, 2), and 0 for a row that there was no room for. `bonus` helps a row to get in."""
        rows = survey.most_relevant(goal, bonus)
        queries = survey.take(rows).queries(goal, likeness[rows])
        logits = reasoner_logits(
            Layers(self.weights), Queries(*(it[None] for it in queries)), goal[None]
        )
        probabilities = np.zeros((len(likeness), 2))
        probabilities[rows] = expit(logits[0])
        return probabilities
