"""The perception weights file, which carries its own config and categories."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import numpy as np
from pydantic import FiniteFloat, TypeAdapter
from safetensors.numpy import save_file

from scout.core.arrays import Array
from scout.core.errors import InputError
from scout.core.files import atomic_path, reading, shipped
from scout.core.tensor_files import format_header, read_tensors
from scout.networks.config import NetworkConfig

_FORMAT, _VERSION = "scout-perception", 2
# The least and the greatest input of each convolution that may run in INT8, by its module's name.
Ranges = dict[str, tuple[FiniteFloat, FiniteFloat]]


def layered(name: str) -> str:
    """A tensor's name in version 2, from version 1, where the map network was one layer."""
    return re.sub(r"^map\.(?=spatial|temporal|norms|neighbours|update)", "map.layers.0.", name)


@dataclass(frozen=True, eq=False)
class Weights:
    config: NetworkConfig
    tensors: dict[str, Array]
    ranges: Ranges = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path | None = None) -> "Weights":
        path = path or shipped("models") / "perception.safetensors"
        tensors, metadata = read_tensors(path, _FORMAT, _VERSION, oldest=1)
        if metadata["version"] == "1":
            tensors = {layered(name): it for name, it in tensors.items()}
        with reading(path):
            config = NetworkConfig.model_validate_json(metadata["config"])
            for stored, known in zip_longest(json.loads(metadata["categories"]), config.categories):
                if stored != known:
                    raise InputError(f"{path}: its categories have {stored} in place of {known}")
            ranges = TypeAdapter(Ranges).validate_json(metadata.get("ranges", "{}"))
            return cls(config, tensors, ranges)

    def save(self, path: Path) -> None:
        """In half precision."""
        header = format_header(_FORMAT, _VERSION)
        header["config"] = self.config.model_dump_json()
        header["categories"] = json.dumps(self.config.categories)
        header["ranges"] = json.dumps(self.ranges)
        halved = {
            name: it.astype(
                np.float16 if it.dtype.kind == "f" and it.ndim > 1 else it.dtype, order="C"
            )
            for name, it in self.tensors.items()
        }
        with reading(path), atomic_path(path) as scratch:
            save_file(halved, scratch, header)

    def digest(self) -> str:
        """It outlasts new settings, as checkpoints and evaluation folders store it."""
        digest = hashlib.sha256(self.config.model_dump_json(exclude_defaults=True).encode())
        for name in sorted(self.tensors):
            digest.update(self.tensors[name].tobytes())
        if self.ranges:
            digest.update(json.dumps(self.ranges).encode())
        return digest.hexdigest()

    def require_ranges(self) -> None:
        if not self.ranges:
            raise InputError("these weights have no INT8 ranges: `scout train int8` adds them")

    def ranges_of(self, network: str) -> Ranges:
        named = ((name.partition("."), it) for name, it in self.ranges.items())
        return {module: it for (owner, _, module), it in named if owner == network}
