"""Fine-tunes the first layers of a pretrained BERT to fill the slots."""

from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from numpy.random import Generator
from safetensors.numpy import load_file
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from scout.core.arrays import Array
from scout.core.files import read_json, reading
from scout.language.encoder import MOST_TOKENS, UNKNOWN, Encoder, Pieces
from scout.language.slots import SPANS, WIDTH
from scout.networks.portable.text import TextShape, text_logits
from scout.training.language.config import EncoderConfig
from scout.training.loop import Losses, Run, fit
from scout.training.portable import TrainedLayers

Case = tuple[list[str], tuple[int, ...]]  # a passage's words, and its slots
_FILES = ["config.json", "vocab.txt", "model.safetensors"]
_BERT_NAMES = {
    **{f"attention.{it}": f"attention.self.{it}" for it in ("query", "key", "value")},
    "attention.output": "attention.output.dense",
    "attention.norm": "attention.output.LayerNorm",
    "feed.in": "intermediate.dense",
    "feed.out": "output.dense",
    "feed.norm": "output.LayerNorm",
}
_SMOOTHING = 0.02
_POOLED_BATCHES = 40  # sorted by length together, so that a batch has little padding


def fit_encoder(groups: Sequence[Sequence[Case]], config: EncoderConfig, run: Run) -> Encoder:
    """Each step takes a batch from each group."""
    pieces, shape, start = _pretrained(config, {w for it in groups for c in it for w in c[0]})
    torch.manual_seed(run.seed)
    layers = TrainedLayers(start, config.dropout)
    tokens = [[torch.tensor(pieces.tokens(words)) for words, _ in group] for group in groups]

    def loss(group: int, rows: Sequence[int]) -> Tensor:
        padded = pad_sequence([tokens[group][it] for it in rows], True, -1)
        with torch.autocast("cpu", torch.bfloat16):
            logits = text_logits(layers, shape, padded, (padded >= 0).float()).float()
        slots = torch.tensor([groups[group][it][1] for it in rows]).T
        each = [
            functional.cross_entropy(logits[:, span], true, label_smoothing=_SMOOTHING)
            for span, true in zip(SPANS, slots, strict=True)
        ]
        return torch.stack(each).sum()

    def losses(random: Generator) -> Losses:
        batches = (_batch(it, config.batch, random) for it in tokens)
        return {f"group_{group}": loss(group, rows) for group, rows in enumerate(batches)}

    loss(0, [0])
    fit(layers.module, lambda rng, _: rng, losses, config, run, "encoder")
    return Encoder(pieces, shape, layers.arrays())


def _batch(tokens: Sequence[Tensor], size: int, random: Generator) -> list[int]:
    pool = random.integers(len(tokens), size=_POOLED_BATCHES * size).tolist()
    first = size * random.integers(_POOLED_BATCHES)
    return sorted(pool, key=lambda it: len(tokens[it]))[first : first + size]


def _pretrained(
    config: EncoderConfig, words: set[str]
) -> tuple[Pieces, TextShape, dict[str, Array]]:
    """It keeps only the pieces of these words, and letters to spell others with."""
    folder = Path(config.pretrained)
    with reading(folder):
        if not folder.is_dir():
            folder = Path(snapshot_download(config.pretrained, allow_patterns=_FILES))
        sizes, bert = read_json(folder / "config.json"), load_file(folder / "model.safetensors")
        whole = Pieces((folder / "vocab.txt").read_text("utf-8").strip().split("\n"))
        letters = (it for it in enumerate(whole.names) if len(it[1].removeprefix("##")) == 1)
        kept = sorted(
            {token for word in (UNKNOWN, *words) for token in whole.tokens([word])}
            | {token for token, name in letters if name.isascii()}
        )
        start = {
            "words": bert["embeddings.word_embeddings.weight"][kept]
            + bert["embeddings.token_type_embeddings.weight"][0],
            "positions": bert["embeddings.position_embeddings.weight"][:MOST_TOKENS],
        }
        names = {"embedded": "embeddings.LayerNorm"} | {
            f"{layer}.{ours}": f"encoder.layer.{layer}.{theirs}"
            for layer in range(config.layers)
            for ours, theirs in _BERT_NAMES.items()
        }
        for ours, theirs in names.items():
            scale = "gain" if theirs.endswith("LayerNorm") else "weight"
            start[f"{ours}.{scale}"] = bert[f"{theirs}.weight"]
            start[f"{ours}.bias"] = bert[f"{theirs}.bias"]
        heads, hidden = sizes["num_attention_heads"], sizes["intermediate_size"]
    pieces = Pieces([whole.names[it] for it in kept])
    return pieces, TextShape(config.layers, heads, hidden, WIDTH), start
