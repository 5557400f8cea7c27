"""Reads and writes the language model as safetensors."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from scout.core.arrays import Array
from scout.core.errors import InputError
from scout.core.files import atomic_path, reading
from scout.core.tensor_files import format_header, read_tensors
from scout.language.decoder import Decoder
from scout.language.encoder import Encoder, Pieces
from scout.language.scorer import LinearHead, Scorer
from scout.language.slots import FURNITURE, SLOTS, WIDTH
from scout.networks.portable.text import TextShape

FORMAT = "scout-language"
VERSION = 2  # goes up with any change to the features, which the file knows only as hashes
_HEADS = ("literal", "text", "steps")
_ENCODER, _SCALE = "encoder.", ":scale"


@dataclass(frozen=True, eq=False)
class LanguageModel:
    """Version 1 has no encoder and no `source_head`."""

    vocabulary: frozenset[str]  # words that are not to be taken for typos
    scorer: Scorer
    decoder: Decoder
    source_head: LinearHead | None


def write_model(path: Path, model: LanguageModel) -> None:
    scorer, decoder = model.scorer, model.decoder
    tensors: dict[str, Array] = {
        "decoder.seen_goals": decoder.seen_goals.astype(np.uint8),
        "decoder.text_weights": decoder.text_weights.astype(np.float32),
        "decoder.steps_weights": decoder.steps_weights.astype(np.float32),
    }
    for name in _HEADS:
        tensors |= _packed(name, getattr(scorer, f"{name}_head"))
    if model.source_head:
        tensors |= _packed("source", model.source_head)
    metadata = format_header(FORMAT, VERSION) | {
        "slots": json.dumps(SLOTS),
        "vocabulary": " ".join(sorted(model.vocabulary)),
    }
    if encoder := scorer.encoder:
        tensors |= _quantised(encoder.weights)
        metadata |= {"pieces": " ".join(encoder.pieces.names), "shape": json.dumps(encoder.shape)}
    with atomic_path(path) as scratch:
        scratch.write_bytes(save(tensors, metadata))


def read_model(path: Path) -> LanguageModel:
    tensors, metadata = read_tensors(path, FORMAT, VERSION, oldest=1)
    with reading(path):
        if metadata["slots"] != json.dumps(SLOTS):
            raise InputError(f"{path}: trained for other categories; run `scout train language`")
        encoder = None
        if "pieces" in metadata:
            shape = TextShape(*json.loads(metadata["shape"]))
            encoder = Encoder(Pieces(metadata["pieces"].split()), shape, _dequantised(tensors))
        literal, text, steps = (_unpacked(name, tensors, WIDTH) for name in _HEADS)
        parts = (tensors[f"decoder.{it}"] for it in ("seen_goals", "text_weights", "steps_weights"))
        return LanguageModel(
            frozenset(metadata["vocabulary"].split()),
            Scorer(literal, text, steps, encoder),
            Decoder(*parts),
            _unpacked("source", tensors, len(FURNITURE)) if "source.keys" in tensors else None,
        )


def _packed(name: str, head: LinearHead) -> dict[str, Array]:
    """Most weights are pruned to zero, so a bit mask says which ones are stored."""
    kept = head.weights != 0
    return {
        f"{name}.keys": head.keys,
        f"{name}.kept": np.packbits(kept),
        f"{name}.values": head.weights[kept].astype(np.float16),
    }


def _unpacked(name: str, tensors: dict[str, Array], width: int) -> LinearHead:
    keys = tensors[f"{name}.keys"]
    weights = np.zeros(len(keys) * width, np.float16)
    kept = np.unpackbits(tensors[f"{name}.kept"], count=weights.size).view(bool)
    weights[kept] = tensors[f"{name}.values"]
    return LinearHead(keys, weights.reshape(-1, width))


def _quantised(weights: Mapping[str, Array]) -> dict[str, Array]:
    """Matrices take a byte a weight, and a scale a row."""
    tensors = {_ENCODER + name: it for name, it in weights.items()}
    for name, matrix in [it for it in tensors.items() if it[1].ndim == 2]:
        scale = np.abs(matrix).max(1, keepdims=True).clip(1e-8) / 127
        tensors |= {name: np.rint(matrix / scale).astype(np.int8), name + _SCALE: scale}
    return tensors


def _dequantised(tensors: dict[str, Array]) -> dict[str, Array]:
    return {
        name.removeprefix(_ENCODER): it * tensors.get(name + _SCALE, 1)
        for name, it in tensors.items()
        if name.startswith(_ENCODER) and not name.endswith(_SCALE)
    }
