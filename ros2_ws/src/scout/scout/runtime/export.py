"""Exports the networks to ONNX, with static shapes and stock operators."""

import sys
from pathlib import Path

import torch
from torch import Tensor

from scout.core.categories import CATEGORIES
from scout.core.files import atomic_path
from scout.networks.config import HEIGHT_BANDS_M, IMAGE_STATISTICS, PILLAR_CUES, RAY_CHANNELS
from scout.networks.image import ImageStep
from scout.networks.map import MapStep
from scout.networks.perception import PerceptionNetworks
from scout.networks.short_term import ShortTermStep
from scout.runtime.weights import Weights

Step = ImageStep | MapStep | ShortTermStep


def torch_steps(weights: Weights) -> dict[str, tuple[Step, tuple[Tensor, ...]]]:
    """Each stage's module, with inputs of the right shapes."""
    config = weights.config
    networks = PerceptionNetworks(config).eval()
    networks.load_state_dict({name: torch.from_numpy(it) for name, it in weights.tensors.items()})
    size, heights = config.image_size, len(config.pillar_heights_m)
    window = (1, config.window_rows, config.window_columns)
    image = (
        torch.zeros(size, size, 3, dtype=torch.uint8),
        torch.zeros(RAY_CHANNELS, size // 8, size // 8),
    )
    map_shapes = (
        (1, config.pyramid_channels[1], size // 8, size // 8),
        (1, config.pyramid_channels[2], size // 16, size // 16),
        (*window, config.scene_channels),
        window,
        (*window, 2),
        (*window, heights, 2),
        (*window, heights, PILLAR_CUES),
        (*window, len(CATEGORIES) + len(HEIGHT_BANDS_M) + 1),
    )
    pooled = torch.zeros(len(CATEGORIES), IMAGE_STATISTICS + config.scene_channels)
    return {
        "image": (ImageStep(networks.image), image),
        "map": (
            MapStep(networks.map, networks.image.static_queries),
            tuple(map(torch.zeros, map_shapes)),
        ),
        "short_term": (ShortTermStep(networks.short_term), (pooled,)),
    }


def export_onnx(weights: Weights, folder: Path) -> None:
    for stage, (step, example) in torch_steps(weights).items():
        with atomic_path(folder / f"{stage}.onnx") as scratch:
            torch.onnx.export(
                step.eval(),
                example,
                scratch,
                input_names=step.INPUTS,
                output_names=step.OUTPUTS,
                external_data=False,
                verbose=False,
            )


if __name__ == "__main__":
    export_onnx(Weights.load(Path(sys.argv[1])), Path(sys.argv[2]))
