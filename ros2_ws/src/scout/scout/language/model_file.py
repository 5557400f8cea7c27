"""Reads and writes the language model as safetensors."""

import json
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from scout.core.arrays import Array
from scout.core.errors import InputError
from scout.core.files import atomic_path, reading
from scout.core.tensor_files import format_header, read_tensors
from scout.language.decoder import Decoder
from scout.language.scorer import LinearHead, LinearScorer
from scout.language.slots import SLOTS, WIDTH

FORMAT = "scout-language"
VERSION = 1  # goes up with any change to the features, which the file knows only as hashes


def write_model(path: Path, scorer: LinearScorer, decoder: Decoder) -> None:
    tensors = {
        **_packed("literal", scorer.literal_head),
        **_packed("text", scorer.text_head),
        **_packed("steps", scorer.steps_head),
        "decoder.seen_goals": decoder.seen_goals.astype(np.uint8),
        "decoder.text_weights": decoder.text_weights.astype(np.float32),
        "decoder.steps_weights": decoder.steps_weights.astype(np.float32),
    }
    metadata = format_header(FORMAT, VERSION) | {
        "slots": json.dumps(SLOTS),
        "vocabulary": " ".join(sorted(scorer.vocabulary)),
    }
    with atomic_path(path) as scratch:
        scratch.write_bytes(save(tensors, metadata))


def read_model(path: Path) -> tuple[LinearScorer, Decoder]:
    tensors, metadata = read_tensors(path, FORMAT, VERSION)
    with reading(path):
        if metadata["slots"] != json.dumps(SLOTS):
            raise InputError(f"{path}: trained for other categories; run `scout train language`")
        vocabulary = frozenset(metadata["vocabulary"].split())
        heads = (_unpacked(name, tensors) for name in ("literal", "text", "steps"))
        return LinearScorer(vocabulary, *heads), Decoder(
            tensors["decoder.seen_goals"],
            tensors["decoder.text_weights"],
            tensors["decoder.steps_weights"],
        )


def _packed(name: str, head: LinearHead) -> dict[str, Array]:
    """Most weights are pruned to zero, so a bit mask says which ones are stored."""
    kept = head.weights != 0
    return {
        f"{name}.keys": head.keys,
        f"{name}.kept": np.packbits(kept),
        f"{name}.values": head.weights[kept].astype(np.float16),
    }


def _unpacked(name: str, tensors: dict[str, Array]) -> LinearHead:
    keys = tensors[f"{name}.keys"]
    weights = np.zeros(len(keys) * WIDTH, np.float16)
    kept = np.unpackbits(tensors[f"{name}.kept"], count=weights.size).view(bool)
    weights[kept] = tensors[f"{name}.values"]
    return LinearHead(keys, weights.reshape(-1, WIDTH))
