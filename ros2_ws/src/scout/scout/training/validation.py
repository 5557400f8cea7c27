"""Measures freshly trained networks on the frames that were held out."""

from collections.abc import Sequence

import torch

from scout.networks.image import dense_planes
from scout.networks.perception import PerceptionNetworks
from scout.training.config import PerceptionConfig
from scout.training.frozen_walks import frozen_walks
from scout.training.image_batches import frame_sample, stacked
from scout.training.map_stage import batched, unroll
from scout.training.queried import found_objects, objects_in
from scout.training.ranks import Ranks
from scout.training.shards import Shard
from scout.training.tallies import Overlaps
from scout.training.walks import stretches

_MOST_WALKS = 64


@torch.no_grad()
def held_out_figures(
    networks: PerceptionNetworks, shards: Sequence[Shard], config: PerceptionConfig, ranks: Ranks
) -> dict[str, float]:
    """Empty if nothing was held out. The image's figure is at the dense heads' stride."""
    figures = {"image_miou": _image_miou(networks, shards, ranks)} if shards else {}
    cells, usable = Overlaps(), Overlaps()
    pieces = stretches(shards, config.map.length, _MOST_WALKS, config.seed)
    for walk in frozen_walks(networks, pieces, ranks, config.seed):
        batch = batched([walk])
        out, _, manipulability = unroll(networks, batch)
        observed = batch["cell_categories"].any(-1) & (batch["in_view"] > 0)
        pairs = (
            (cells, out.categories[observed] > 0, batch["cell_categories"][observed]),
            (usable, manipulability[:, 0] > 0, batch["manipulable"][:, 0]),
        )
        for tally, said, true in pairs:
            tally.add_sets(said.cpu().numpy(), true.cpu().numpy())
        figures |= {"map_miou": cells.miou(), "manipulability_f1": usable.f1()}
    return figures


def _image_miou(networks: PerceptionNetworks, shards: Sequence[Shard], ranks: Ranks) -> float:
    tally = Overlaps()
    for shard in shards:
        for index in range(len(shard)):
            batch = ranks.moved(stacked([frame_sample(shard, index)]))
            with torch.autocast(ranks.device.type, torch.bfloat16):
                features, dense = networks.image(batch["rgb"], batch["rays"])
            said = dense_planes(dense)[0][0].cpu().numpy()
            if networks.image.objects:
                found = found_objects(networks.image, features, dense, batch)
                said = objects_in(found, said.shape)[0].labels(said)
            tally.add_labels(said, shard.columns["category"][index])
    return tally.miou()
