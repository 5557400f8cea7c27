"""Turns a picture of an object into something to search for."""

import numpy as np

from scout.core.action import Observation
from scout.core.arrays import Bytes
from scout.core.categories import CATEGORIES
from scout.core.errors import InputError
from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.core.goal import Quest
from scout.core.grid import CAMERA_HEIGHT_M, START_TILT_RAD
from scout.scene.instances import POSSIBLE
from scout.scene.memory.sightings import sightings_in
from scout.scene.model import NeuralSceneModel
from scout.scene.percept import Perception

_ASSUMED_VIEWPOINT = Viewpoint(Pose2D(), START_TILT_RAD, CAMERA_HEIGHT_M)
_LANDMARK_M = 0.6


def pictured(perception: Perception, rgb: Bytes, camera: Camera) -> Quest:
    """The object in the middle is the goal, and those around it are its landmarks."""
    scene = NeuralSceneModel(perception)
    scene.update(Observation(0, rgb, camera, _ASSUMED_VIEWPOINT))
    seen = sightings_in(scene.percept)
    if not len(seen.rays):
        raise InputError("the picture shows no object that I know")
    off_axis_rad = np.arccos(
        (seen.rays @ _ASSUMED_VIEWPOINT.world_from_optical()[:3, 2]).clip(-1, 1)
    )
    # A small thing in the middle is meant, and not the table whose middle it is on.
    row = (off_axis_rad + 0.15 * ~seen.small + 0.1 * (1 - seen.sizes)).argmin()
    likeliest = np.argsort(-seen.probabilities[row])[:2]
    categories = tuple(CATEGORIES[it] for it in likeliest if seen.probabilities[row, it] > POSSIBLE)
    gaps_m = np.linalg.norm(seen.positions - seen.positions[row], axis=1) - seen.radii_m
    others = (gaps_m < _LANDMARK_M) & (np.arange(len(gaps_m)) != row)
    around = seen.probabilities[others].max(0, initial=0)
    landmarks = {CATEGORIES[it]: float(around[it]) for it in np.flatnonzero(around > 0.3)}
    return Quest(categories, landmarks, seen.features[row])
