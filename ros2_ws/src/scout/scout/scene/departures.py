"""Takes an object off the map once it is seen to have gone.

The map network averages over many looks, as little moves on the walks that it learns from.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scout.core.categories import CATEGORIES, CATEGORY_INDEX, PICKUPABLE
from scout.core.geometry import Pose2D
from scout.core.scene import RememberedObject
from scout.networks.config import NetworkConfig
from scout.runtime.resident import beside
from scout.scene.instances import POSSIBLE
from scout.scene.memory.sightings import Sightings
from scout.scene.percept import Percept
from scout.scene.window import Window

_BELIEVED = 0.25
_SURE_WITHIN_M = 2.2  # of the robot. Farther off, a small thing is easily overlooked
_AROUND_M = 0.4  # how far off a sighting's position may be


def without_departed(
    percept: Percept,
    missed: Sequence[RememberedObject],
    sightings: Sightings,
    window: Window,
    config: NetworkConfig,
) -> Percept:
    pose = percept.view.viewpoint.pose
    if not (departed := [it for it in missed if _has_gone(it, sightings, pose)]):
        return percept
    kept = np.ones((*window.shape, config.state_channels), np.float32)
    tallies = kept[..., config.scene_channels :][..., : len(CATEGORIES)]
    for it in departed:
        gaps_m = np.linalg.norm(window.cells * config.cell_m - it.position[:2], axis=-1)
        tallies[gaps_m < _AROUND_M, CATEGORY_INDEX[it.category]] = 0
    features = percept.cell_features * beside(kept, percept.cell_features)
    return replace(
        percept, cell_features=features, cell_categories=percept.cell_categories * tallies
    )


def _has_gone(missed: RememberedObject, sightings: Sightings, pose: Pose2D) -> bool:
    alike = sightings.positions[
        sightings.probabilities[:, CATEGORY_INDEX[missed.category]] > POSSIBLE
    ]
    return (
        missed.category in PICKUPABLE
        and missed.score > _BELIEVED
        and pose.distance_to(missed.position) < _SURE_WITHIN_M
        and all(math.dist(it, missed.position) > _AROUND_M for it in alike)
    )
