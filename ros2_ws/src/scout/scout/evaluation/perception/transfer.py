"""Compares accuracy on frames that Unity rendered with that on ours, from the same poses."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import BaseModel
from tqdm import tqdm

from scout.alfred.conventions import pose_from_unity, viewpoint_from_unity
from scout.alfred.schema import Vector, read_as
from scout.core.errors import InputError
from scout.core.geometry import Camera, Pose2D
from scout.rollout.truth import true_categories
from scout.runtime.weights import Weights
from scout.scene.pictures import Segmenter, read_picture
from scout.training.tallies import Overlaps
from scout.worlds.ithor import load_ithor_room
from scout.worlds.room import Placement, Scenario
from scout.worlds.simulator import Simulator
from scout.worlds.world import TrueView

_SAME_PLACE_M = 0.5


class _Object(BaseModel):
    name: str
    objectType: str
    position: Vector
    rotation: Vector
    pickupable: bool
    isOpen: bool
    isToggled: bool


class _Agent(BaseModel):
    rotation: Vector
    cameraHorizon: float


class _Metadata(BaseModel):
    sceneName: str
    agent: _Agent
    cameraPosition: Vector
    fov: float
    objects: list[_Object]


def transfer_figures(frames: Path, rooms: Path, weights: Path | None) -> dict[str, float]:
    """`frames` holds NAME.png, each with AI2-THOR's metadata in NAME.json. Ours give the labels."""
    listed = [(read_as(_Metadata, it), it) for it in sorted(frames.glob("*.json"))]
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
        _restage(sim, metadata, rooms)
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


def _restage(sim: Simulator, metadata: _Metadata, rooms: Path) -> None:
    """Later releases renamed the objects, so each takes a model of its type from the same room."""
    loaded = load_ithor_room(
        rooms, metadata.sceneName.removesuffix("_physics"), frozenset({(0, 0)})
    )
    lowered, at, agent = (
        Pose2D().matrix(z=-loaded.floor_height_m),
        metadata.cameraPosition,
        metadata.agent,
    )
    poses = [
        (it, lowered @ pose_from_unity(it.position.model_dump(), it.rotation.model_dump()))
        for it in metadata.objects
    ]
    unused, movables = dict(loaded.movables), []
    for found, pose in poses:
        names = [name for name, model in unused.items() if model.category == found.objectType]
        if found.pickupable and names:
            model = unused.pop(found.name if found.name in names else names[0])
            movables.append(Placement(found.name, model, pose))
    start = viewpoint_from_unity(
        at.x, at.z, agent.rotation.y, agent.cameraHorizon, at.y - loaded.floor_height_m
    )
    sim.reset(Scenario(loaded.room, tuple(movables), replace(start, pose=Pose2D())))
    sim.teleport(start)
    for thing, placed in zip(sim.things[len(loaded.room.fixtures) :], movables, strict=True):
        thing.move_to(placed.pose)  # Unity has settled it already, or it is held
    for found, pose in poses:
        alike = [it for it in sim.things if it.category == found.objectType]
        gaps_m = [np.linalg.norm((it.pose - pose)[:3, 3]) for it in alike]
        if alike and min(gaps_m) < _SAME_PLACE_M:
            thing = alike[np.argmin(gaps_m)]
            thing.set_open(found.isOpen)
            thing.switch(found.isToggled)
