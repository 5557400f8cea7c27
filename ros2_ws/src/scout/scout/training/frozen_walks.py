"""Walks through a frozen image network, kept in half precision so that they serve many steps."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.random import Generator
from tqdm import tqdm

from scout.networks.perception import PerceptionNetworks
from scout.networks.short_term import BackbonePlanner
from scout.training.feeding import made_ahead
from scout.training.ranks import Ranks
from scout.training.walks import Sighted, Stretch, Walk, sighted, walk_cells

_WALKS_A_WORKER = 100  # between forks. Their planes wait in memory meanwhile


def frozen_walks(
    networks: PerceptionNetworks, pieces: Sequence[Stretch], ranks: Ranks, seed: int
) -> list[Walk]:
    """They stay on the device."""
    rng, size = np.random.default_rng(seed), _WALKS_A_WORKER * ranks.workers or 1
    groups = (pieces[first : first + size] for first in range(0, len(pieces), size))
    walks = (it for group in groups for it in _walks(networks, group, ranks, rng))
    return list(tqdm(walks, "walks", len(pieces), mininterval=5, delay=5, disable=not ranks.leads))


def _walks(
    networks: PerceptionNetworks, pieces: Sequence[Stretch], ranks: Ranks, rng: Generator
) -> Iterator[Walk]:
    indices = range(len(pieces))
    images = made_ahead(lambda it: pieces[it].images(), indices, ranks.workers)
    seen = [_sighted(networks, ranks.moved(it), rng) for it in images]

    def cells_of(index: int) -> Walk:
        return _halved(walk_cells(networks.config, pieces[index], seen[index]))

    for sight, cells in zip(seen, made_ahead(cells_of, indices, ranks.workers), strict=True):
        yield sight.tensors | ranks.moved(cells)


@torch.no_grad()
def _sighted(networks: PerceptionNetworks, images: Walk, rng: Generator) -> Sighted:
    with torch.autocast(images["rgb"].device.type, torch.bfloat16):
        features, outputs = networks.image(images["rgb"], images["rays"])
    seen = sighted(networks.image, images, features, outputs, rng)
    if isinstance(networks.short_term, BackbonePlanner):
        seen.tensors["rgb"] = images["rgb"].half()
    return seen._replace(tensors=_halved(seen.tensors))


def _halved(walk: Walk) -> Walk:
    return {name: it.half() if it.is_floating_point() else it for name, it in walk.items()}
