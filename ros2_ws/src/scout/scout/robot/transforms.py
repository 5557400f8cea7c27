"""A TF tree with a short history, for poses at an image's stamp."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from scout.core.arrays import Array
from scout.core.errors import InputError, ScoutError
from scout.core.geometry import Pose2D

_HISTORY_NS = 5 * 10**9
_MOST_SAMPLES, _MOST_FRAMES = 5000, 2000
_LONGEST_GAP_NS = 10**9  # the pose between samples further apart is not known


class NoTransformError(ScoutError):
    pass


@dataclass
class _Link:
    parent: str
    static: bool
    stamps: list[int] = field(default_factory=list)
    poses: list[Sequence[float]] = field(default_factory=list)

    def at(self, stamp_ns: int) -> Array | None:
        if self.static:
            return _matrix(np.array(self.poses[0]))
        index = bisect_left(self.stamps, stamp_ns)
        if index < len(self.stamps) and self.stamps[index] == stamp_ns:
            return _matrix(np.array(self.poses[index]))
        if not 0 < index < len(self.stamps):
            return None
        start_ns, end_ns = self.stamps[index - 1 : index + 1]
        if end_ns - start_ns > _LONGEST_GAP_NS:
            return None
        start, end = np.array(self.poses[index - 1 : index + 1])
        end[3:] *= math.copysign(1, start[3:] @ end[3:])  # the short way round
        return _matrix(start + (end - start) * ((stamp_ns - start_ns) / (end_ns - start_ns)))


class TransformTree:
    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}

    def add(self, parent: str, child: str, stamp_ns: int | None, pose: Sequence[float]) -> None:
        """`pose` is x, y, z and a quaternion's x, y, z, w. With no stamp it holds for ever."""
        parent, child, static = parent.lstrip("/"), child.lstrip("/"), stamp_ns is None
        if not (all(map(math.isfinite, pose)) and abs(math.hypot(*pose[3:]) - 1) < 0.01):
            raise InputError(f"the pose of {child} is not finite, or its rotation is not a unit")
        link = self._links.get(child)
        if link is None and len(self._links) >= _MOST_FRAMES:
            raise InputError(f"TF has more than {_MOST_FRAMES} frames")
        if link is None or static or link.static or link.parent != parent:
            link = self._links[child] = _Link(parent, static)
        index = bisect_left(link.stamps, stamp_ns or 0)
        if link.stamps[index : index + 1] != [stamp_ns]:
            link.stamps.insert(index, stamp_ns or 0)
            link.poses.insert(index, pose)
        expired = bisect_left(link.stamps, link.stamps[-1] - _HISTORY_NS)
        expired = max(expired, len(link.stamps) - _MOST_SAMPLES)
        del link.stamps[:expired], link.poses[:expired]

    def forget_history(self) -> None:
        self._links = {name: link for name, link in self._links.items() if link.static}

    def newest_ns(self, target: str, source: str) -> int | None:
        """The latest time at which all links between two frames are known; None if static."""
        up, down = self._route(target, source)
        return min((link.stamps[-1] for link in up + down if not link.static), default=None)

    def lookup(self, target: str, source: str, stamp_ns: int) -> Array:
        """The 4x4 `target_from_source`."""
        ends = []
        for chain in self._route(target, source):
            matrix = np.eye(4)
            for link in chain:
                if (step := link.at(stamp_ns)) is None:
                    raise NoTransformError(f"{target} -> {source} is not known at the image's time")
                matrix = step @ matrix
            ends.append(matrix)
        return np.linalg.solve(*ends)

    def _route(self, target: str, source: str) -> tuple[list[_Link], list[_Link]]:
        """The links from each frame up to their common ancestor."""
        up, down = self._ancestry(target.lstrip("/")), self._ancestry(source.lstrip("/"))
        common = next((frame for frame in up if frame in down), None)
        if common is None:
            raise NoTransformError(
                f"nothing links {target} to {source}: their trees end at {up[-1]} and at {down[-1]}"
            )
        up, down = up[: up.index(common)], down[: down.index(common)]
        return [self._links[it] for it in up], [self._links[it] for it in down]

    def _ancestry(self, frame: str) -> list[str]:
        frames = [frame]
        while (link := self._links.get(frames[-1])) and link.parent not in frames:
            frames.append(link.parent)
        return frames


def planar(matrix: Array) -> Pose2D:
    return Pose2D(float(matrix[0, 3]), float(matrix[1, 3]), math.atan2(matrix[1, 0], matrix[0, 0]))


def _matrix(pose: Array) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_quat(pose[3:]).as_matrix(), pose[:3]
    return matrix
