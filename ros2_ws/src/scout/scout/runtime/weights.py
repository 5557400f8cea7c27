"""The perception weights file, which carries its own config and categories."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from scout.core.arrays import Array
from scout.core.categories import CATEGORIES
from scout.core.errors import InputError
from scout.core.files import atomic_path, reading, shipped
from scout.core.tensor_files import format_header, read_tensors
from scout.networks.config import NetworkConfig

_FORMAT, _VERSION = "scout-perception", 1


@dataclass(frozen=True, eq=False)
class Weights:
    config: NetworkConfig
    tensors: dict[str, Array]

    @classmethod
    def load(cls, path: Path | None = None) -> "Weights":
        path = path or shipped("models") / "perception.safetensors"
        tensors, metadata = read_tensors(path, _FORMAT, _VERSION)
        with reading(path):
            if tuple(json.loads(metadata["categories"])) != CATEGORIES:
                raise InputError(f"{path}: its categories are not those of this release")
            return cls(NetworkConfig.model_validate_json(metadata["config"]), tensors)

    def save(self, path: Path) -> None:
        """In half precision."""
        header = format_header(_FORMAT, _VERSION)
        header |= {"config": self.config.model_dump_json(), "categories": json.dumps(CATEGORIES)}
        halved = {
            name: it.astype(
                np.float16 if it.dtype.kind == "f" and it.ndim > 1 else it.dtype, order="C"
            )
            for name, it in self.tensors.items()
        }
        with atomic_path(path) as scratch:
            save_file(halved, scratch, header)

    def digest(self) -> str:
        digest = hashlib.sha256(self.config.model_dump_json().encode())
        for name in sorted(self.tensors):
            digest.update(self.tensors[name].tobytes())
        return digest.hexdigest()
