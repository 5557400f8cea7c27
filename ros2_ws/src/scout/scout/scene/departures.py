"""Takes an object off the map once it is seen to have gone.

The map network averages over many looks, so one without the object doesn't settle it.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scout.core.categories import CATEGORY_INDEX, PICKUPABLE
from scout.core.geometry import Pose2D
from scout.core.scene import RememberedObject
from scout.networks.config import NetworkConfig
from scout.runtime.resident import beside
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
    """Clears the cells around each, but for those where another of its kind shows."""
    pose = percept.view.viewpoint.pose
    if not (departed := [it for it in missed if _has_gone(it, pose)]):
        return percept
    kept = np.ones((*window.shape, config.state_channels), np.float32)
    tallies = kept[..., config.tally_channels]
    centres = window.cells[..., None, :] * config.cell_m
    for it in departed:
        kind = CATEGORY_INDEX[it.category]
        alike = sightings.probabilities[:, kind] > _BELIEVED
        places = np.vstack([it.position, sightings.positions[alike]])
        gaps_m = np.linalg.norm(centres - places[:, :2], axis=-1)
        taken = (gaps_m[..., 1:] < sightings.radii_m[alike] + 0.8 * config.cell_m).any(-1)
        tallies[(gaps_m[..., 0] < _AROUND_M) & ~taken, kind] = 0
    features = percept.cell_features * beside(kept, percept.cell_features)
    return replace(
        percept, cell_features=features, cell_categories=percept.cell_categories * tallies
    )


def _has_gone(missed: RememberedObject, pose: Pose2D) -> bool:
    near = pose.distance_to(missed.position) < _SURE_WITHIN_M
    return near and missed.category in PICKUPABLE and missed.score > _BELIEVED
