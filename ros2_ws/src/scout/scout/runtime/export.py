"""Exports the networks to ONNX, with static shapes and stock operators."""

import sys
from pathlib import Path

import torch
from torch import Tensor

from scout.core.categories import CATEGORIES
from scout.core.files import atomic_path
from scout.networks.config import OUTLINE_BLOCKS, PILLAR_CUES, RAY_CHANNELS
from scout.networks.image import ImageStep
from scout.networks.map import MapStep
from scout.networks.object_step import ObjectStep
from scout.networks.outlines import OutlineStep
from scout.networks.perception import PerceptionNetworks
from scout.networks.recall import RecallStep
from scout.networks.short_term import BackbonePlanner, PlannerEncoderStep, ShortTermStep
from scout.runtime.weights import Weights

Step = (
    ImageStep | MapStep | ObjectStep | OutlineStep | PlannerEncoderStep | RecallStep | ShortTermStep
)


def torch_steps(weights: Weights) -> dict[str, tuple[Step, tuple[Tensor, ...]]]:
    """Each stage's module, with inputs of the right shapes."""
    config, zeros = weights.config, torch.zeros
    networks = PerceptionNetworks.of(config, weights.tensors)
    image, planner = networks.image, networks.short_term
    size, labels, heights = config.image_size, config.label_size, len(config.pillar_heights_m)
    cells = (config.window_rows, config.window_columns)
    rgb = zeros(size, size, 3, dtype=torch.uint8)
    map_shapes = (
        (config.pyramid_channels[1], size // 8, size // 8),
        (config.pyramid_channels[2], size // 16, size // 16),
        (*cells, config.state_channels),
        cells,
        (*cells, 2),
        (*cells, heights, 2),
        (*cells, heights, PILLAR_CUES),
        (*cells, config.vote_channels),
    )
    map_inputs = tuple(zeros(1, *shape) for shape in map_shapes)
    steps: dict[str, tuple[Step, tuple[Tensor, ...]]] = {
        "image": (ImageStep(image), (rgb, zeros(RAY_CHANNELS, size // 8, size // 8))),
        "map": (MapStep(networks.map), map_inputs),
    }
    pixels = zeros(labels, labels, config.pyramid_channels[0])
    if image.objects:
        regions = zeros(size // 8, size // 8, config.object_channels)
        seeds = zeros(labels, labels, dtype=torch.int32), zeros(labels, labels, 3), zeros(1)
        steps["objects"] = (
            ObjectStep(image.objects, image.static_queries),
            (pixels, regions, *seeds),
        )
    if networks.recall:
        count, state = config.object_queries, (*cells, config.state_channels)
        shapes = (count, config.object_channels), (*cells, count), state, state
        steps["recall"] = RecallStep(networks.recall), tuple(map(zeros, shapes))
    if image.outlines:
        blocks = zeros(OUTLINE_BLOCKS, 2, dtype=torch.int32)
        steps["outlines"] = OutlineStep(image.outlines), (rgb, pixels, blocks)
    if isinstance(planner, BackbonePlanner):
        example = rgb, zeros(*cells, len(CATEGORIES)), zeros(*cells, 2)
        steps["planner_encoder"] = PlannerEncoderStep(planner), example
    return steps | {"short_term": (ShortTermStep(planner), (zeros(planner.input_shape),))}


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
