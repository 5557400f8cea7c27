"""From recorded searches to the reasoner's weights."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from scout.core.arrays import Array
from scout.core.categories import CATEGORIES
from scout.core.errors import InputError
from scout.core.goal import Instruction
from scout.language.parser import GoalParser
from scout.networks.portable.reasoner import HOLDS, SHOWS, Queries, reasoner_logits
from scout.planning.reasoner import Reasoner
from scout.planning.survey import MOST_QUERIES, weights_of
from scout.training.exploration.cases import Case, draw_case
from scout.training.exploration.config import ReasonerConfig
from scout.training.exploration.visits import Visit
from scout.training.loop import Losses, Run, fit
from scout.training.portable import TrainedLayers

_DROPOUT = 0.1
_HELD_OUT_CASES = 1000


def train_reasoner(
    config: ReasonerConfig, searches: Sequence[Path], checkpoints: Path, out: Path
) -> dict[str, Any]:
    """Writes the weights, and returns figures for the held-out rooms."""
    visits = [it for it in map(Visit.load, searches) if it.surveys]
    seen, held_out = (
        [it for it in visits if (it.room in config.held_out_rooms) == side]
        for side in (False, True)
    )
    if not seen:
        raise InputError("no search outside the held-out rooms made a decision to learn from")
    parser = GoalParser.load()

    @cache
    def prior(category: int) -> Array:
        return weights_of(parser.whereabouts(Instruction(""), CATEGORIES[category], False).items())

    def draw(group: Sequence[Visit], count: int, random: Generator) -> list[Case]:
        odds = np.array([len(it.surveys) for it in group])
        chosen = random.choice(len(group), count, p=odds / odds.sum())
        return [draw_case(group[it], prior, random) for it in chosen]

    torch.manual_seed(config.seed)
    layers = TrainedLayers({}, _DROPOUT)

    def losses(random: Generator) -> Losses:
        logits, labels, asked = _forward(layers, draw(seen, config.training.batch, random))
        each = functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")
        totals = (each * asked).sum(1).mean(0)
        return {"shows": totals[SHOWS], "holds": totals[HOLDS]}

    losses(np.random.default_rng(0))
    run = Run(checkpoints, config.seed)
    fit(layers.module, lambda rng, _: rng, losses, config.training, run, "reasoner")
    Reasoner(layers.arrays()).save(out)
    layers.module.eval()
    cases = draw(held_out, _HELD_OUT_CASES, np.random.default_rng(0)) if held_out else []
    return {
        "decisions": sum(len(it.surveys) for it in seen),
        "endings": Counter(ending for it in visits for ending in it.endings),
        **(_held_out_figures(layers, cases) if cases else {}),
    }


def _forward(layers: TrainedLayers, cases: Sequence[Case]) -> tuple[Tensor, Tensor, Tensor]:
    queries, goals, labels, asked = zip(*cases, strict=True)
    used, categories, cues, pairs = zip(*queries, strict=True)
    batch = Queries(_padded(used), _padded(categories), _padded(cues), _padded(pairs, axes=2))
    logits = reasoner_logits(layers, batch, torch.tensor(np.stack(goals)))
    return logits, _padded(labels), _padded(asked)


def _padded(arrays: Sequence[Array], axes: int = 1) -> Tensor:
    stack = np.zeros((len(arrays), *[MOST_QUERIES] * axes, *arrays[0].shape[axes:]), np.float32)
    for row, array in zip(stack, arrays, strict=True):
        row[(slice(len(array)),) * axes] = array
    return torch.from_numpy(stack)


@torch.no_grad()
def _held_out_figures(layers: TrainedLayers, cases: Sequence[Case]) -> dict[str, float]:
    """How often the best-scored choice is right, where one is; and how often a random one is."""
    logits, labels, asked = (it.flatten(1) for it in _forward(layers, cases))
    open_ = (labels * asked).any(1)
    best = labels.gather(1, logits.masked_fill(asked == 0, -torch.inf).argmax(1, keepdim=True))
    by_chance = (labels * asked).sum(1) / asked.sum(1)
    return {"right": float(best[open_].mean()), "right_by_chance": float(by_chance[open_].mean())}
