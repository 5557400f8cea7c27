"""Objects and frontiers as the reasoner's queries."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from scout.core.arrays import Array
from scout.core.boxes import gaps_to_boxes
from scout.core.categories import CATEGORIES, CATEGORY_INDEX, STORES
from scout.core.geometry import Pose2D
from scout.core.goal import Quest
from scout.core.scene import Frontier, RememberedObject
from scout.networks.portable.reasoner import Queries
from scout.planning.frontiers import in_wedge

MOST_QUERIES = 56
_AHEAD_M = 1.0  # where a frontier's query stands, from its pose
IS_STORE = np.isin(CATEGORIES, STORES)
_BESIDE_M = 0.3


@dataclass(frozen=True, eq=False)
class Survey:
    """A row for each object, then for each frontier. None of it depends on the goal."""

    is_frontier: Array
    categories: Array  # an object's beliefs; a frontier's cells, in tens
    positions: Array
    boxes: Array  # a frontier's has no size
    distances_m: Array  # from the robot
    unseen: Array  # a frontier's cells, in tens
    yaws_rad: Array  # of frontiers

    @classmethod
    def of(
        cls, objects: Sequence[RememberedObject], frontiers: Sequence[Frontier], pose: Pose2D
    ) -> Self:
        ahead = [(*_xy(it.pose.advanced(_AHEAD_M)), 0.8) for it in frontiers]
        categories = [weights_of(it.beliefs) for it in objects]
        categories += [np.divide(it.cells, 10) for it in frontiers]
        positions = np.reshape([*(it.position for it in objects), *ahead], (-1, 3))
        none = [0.0] * len(objects)
        columns = (
            none + [1.0] * len(frontiers),
            categories,
            positions,
            [*(it.box for it in objects), *((it, it) for it in ahead)],
            np.linalg.norm(positions[:, :2] - _xy(pose), axis=1),
            none + [it.unseen / 10 for it in frontiers],
            none + [it.pose.yaw_rad for it in frontiers],
        )
        return cls(*(np.array(it, np.float32) for it in columns))

    def take(self, rows: Array) -> Self:
        return type(self)(*(getattr(self, it.name)[rows] for it in fields(self)))

    def most_relevant(self, goal: Array, bonus: Array | float = 0) -> Array:
        """The rows that the reasoner has room for."""
        match, landmark = goal @ self.categories.T
        merit = 20 * self.is_frontier + 20 * match + 3 * landmark + self.categories @ IS_STORE
        merit += self.categories.max(1) - 0.05 * self.distances_m + bonus
        return np.argsort(-merit, kind="stable")[:MOST_QUERIES]

    def ahead_of_frontiers(self, boxes: Array, reach_m: Array | float) -> Array:
        """(rows, boxes): whether each would be in the picture, and within that reach."""
        heading = np.stack([np.cos(self.yaws_rad), np.sin(self.yaws_rad)], 1)[:, None]
        eyes = self.positions[:, None, :2] - _AHEAD_M * heading
        offsets = self.positions[:, None, :2].clip(boxes[:, 0, :2], boxes[:, 1, :2]) - eyes
        ahead = (offsets * heading).sum(-1)
        aside = np.abs(offsets[..., 0] * heading[..., 1] - offsets[..., 1] * heading[..., 0])
        within = in_wedge(ahead, aside) & (np.hypot(ahead, aside) < reach_m)
        shown: Array = within * self.is_frontier[:, None]
        return shown

    def queries(self, goal: Array, likeness: Array) -> Queries:
        """With no batch dimension. `likeness` is to the goal's picture, and 0 without one."""
        frontier, agreement = self.is_frontier, self.categories @ goal.T
        gaps_m = gaps_to_boxes(self.positions[:, None], self.boxes)
        nearby = self.ahead_of_frontiers(self.boxes, 1.8) + (gaps_m < _BESIDE_M) * (
            1 - frontier[:, None]
        )
        nearby *= (1 - frontier) * (1 - np.eye(len(frontier)))
        around = (nearby[..., None] * agreement).max(1)
        rivals = agreement / (((1 - frontier) @ agreement) + 0.1)
        shares = np.hstack([agreement, around, rivals * (1 - frontier[:, None])])
        best_match = ((1 - frontier) * agreement[:, 0]).max()
        cues = [
            shares,
            np.log(shares + 0.01) / 3,
            np.log(np.diff(self.boxes, axis=1)[:, 0] + 0.05) / 2,
        ]
        cues += [frontier, self.positions[:, 2], self.distances_m / 4, self.unseen, likeness]
        cues += [self.categories.sum(1) / 2, np.full_like(frontier, best_match)]
        offsets_m = self.positions[:, None] - self.positions
        ground_m = np.hypot(offsets_m[..., 0], offsets_m[..., 1])
        pairs = np.stack([np.log(ground_m + 0.3), offsets_m[..., 2], nearby, np.exp(-gaps_m)], -1)
        parts = np.ones_like(frontier), self.categories, np.column_stack(cues), pairs.swapaxes(0, 1)
        return Queries(*(it.astype(np.float32) for it in parts))


def goal_of(quest: Quest) -> Array:
    """(2, categories): what is sought, and its landmarks."""
    sought = weights_of((name, 1.0) for name in quest.categories)
    return np.stack([sought, weights_of(quest.landmarks.items())])


def likeness_to(quest: Quest, objects: Sequence[RememberedObject], rows: int) -> Array:
    """The cosine between each object's query and the pictured one's, padded with zeros."""
    likeness = np.zeros(rows, np.float32)
    if (wanted := quest.appearance) is not None and wanted.size:
        for row, it in enumerate(objects):
            if it.features is not None:
                length = math.hypot(*wanted.tolist()) * math.hypot(*it.features.tolist())
                likeness[row] = wanted @ it.features / (length + 1e-6)
    return likeness


def weights_of(named: Iterable[tuple[str, float]]) -> Array:
    weights = np.zeros(len(CATEGORIES), np.float32)
    for name, weight in named:
        weights[CATEGORY_INDEX[name]] = weight
    return weights


def _xy(pose: Pose2D) -> tuple[float, float]:
    return pose.x, pose.y
