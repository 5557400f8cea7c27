"""Compares accuracy on frames that Unity rendered with that on ours, from the same poses."""

import math
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from scout.alfred.schema import read_as
from scout.core.errors import InputError
from scout.core.geometry import Camera
from scout.evaluation.perception.restaging import Metadata, restage
from scout.rollout.truth import true_categories
from scout.runtime.weights import Weights
from scout.scene.pictures import Segmenter, read_picture
from scout.training.tallies import Overlaps
from scout.worlds.simulator import Simulator
from scout.worlds.world import TrueView


def transfer_figures(frames: Path, rooms: Path, weights: Path | None) -> dict[str, float]:
    """`frames` holds NAME.png, each with AI2-THOR's metadata in NAME.json. Ours give the labels."""
    listed = [(read_as(Metadata, it), it) for it in sorted(frames.glob("*.json"))]
    if not listed:
        raise InputError(f"{frames} holds no .json file of AI2-THOR's metadata")
    segmenter, simulators = Segmenter(Weights.load(weights)), dict[Camera, Simulator]()
    unity, ours = Overlaps(), Overlaps()
    for metadata, path in tqdm(sorted(listed, key=lambda it: it[0].sceneName), unit="frame"):
        rgb = read_picture(path.with_suffix(".png"))
        height, width = rgb.shape[:2]
        camera = Camera.from_fov(height, height, math.radians(metadata.fov))  # Unity's is vertical
        camera = replace(camera, width=width, cx=width / 2)
        sim = simulators[camera] = simulators.get(camera) or Simulator(camera)
        restage(sim, metadata, rooms)
        view = TrueView.of(sim)
        labels = true_categories(view)[view.pixels + 1]
        unity.add_labels(segmenter.segment(rgb), labels)
        ours.add_labels(segmenter.segment(view.rgb), labels)
    return {
        "frames": len(listed),
        "miou_on_unity": unity.miou(),
        "miou_on_built_in": ours.miou(),
        "ratio": unity.miou() / max(ours.miou(), 1e-9),
    }
