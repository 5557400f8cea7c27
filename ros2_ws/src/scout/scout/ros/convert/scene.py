"""Maps, objects, features, detections and requests for a path."""

from array import array
from functools import lru_cache

import numpy as np
from nav_msgs.msg import OccupancyGrid
from scout_interfaces import msg, srv

from scout.core.arrays import Array
from scout.core.geometry import Point
from scout.core.protocols import PlanRequest
from scout.core.scene import Detection, Frontier, RememberedObject, SemanticGrid
from scout.ros.convert import geometry, images
from scout.ros.convert.arrays import from_field, to_field

_LAYERS = ("fits", "category", "confidence", "seen_from_dm")
_POSE_LISTS = ("visited", "blocked", "avoided")
_OCCUPANCY_OF_FITS = np.append(-1, np.linspace(100, 0, 255).round())


def grid_to_msg(grid: SemanticGrid, stamp_ns: int) -> msg.SemanticGrid:
    rows, columns = grid.fits.shape
    return msg.SemanticGrid(
        header=geometry.header(stamp_ns),
        cell_m=float(grid.cell_m),
        first_column=int(grid.first_column),
        first_row=int(grid.first_row),
        columns=columns,
        rows=rows,
        **{name: to_field(getattr(grid, name), "B") for name in _LAYERS},
    )


def grid_from_msg(message: msg.SemanticGrid) -> SemanticGrid:
    layers = {n: from_field(getattr(message, n), message.rows, message.columns) for n in _LAYERS}
    return SemanticGrid(message.cell_m, message.first_column, message.first_row, **layers)


def grid_to_occupancy(grid: SemanticGrid, stamp_ns: int) -> OccupancyGrid:
    """A cell is occupied where the robot doesn't fit, so obstacles are already inflated."""
    data = to_field(_OCCUPANCY_OF_FITS[grid.fits], "b")
    occupancy = OccupancyGrid(header=geometry.header(stamp_ns), data=data)
    info = occupancy.info
    info.resolution = float(grid.cell_m)
    info.height, info.width = grid.fits.shape
    info.origin.position.x = float((grid.first_column - 0.5) * grid.cell_m)
    info.origin.position.y = float((grid.first_row - 0.5) * grid.cell_m)
    return occupancy


def objects_to_msg(objects: tuple[RememberedObject, ...], stamp_ns: int) -> msg.RememberedObjects:
    entries = list(map(object_to_msg, objects))
    return msg.RememberedObjects(header=geometry.header(stamp_ns), objects=entries)


@lru_cache(maxsize=2048)  # a frame changes only those in view
def object_to_msg(it: RememberedObject) -> msg.RememberedObject:
    return msg.RememberedObject(
        id=int(it.id),
        category=it.category,
        position=geometry.point_to_msg(it.position),
        radius_m=float(it.radius_m),
        score=float(it.score),
        box_low=geometry.point_to_msg(it.box[0]),
        box_high=geometry.point_to_msg(it.box[1]),
        alternatives=[name for name, _ in it.alternatives],
        alternative_scores=array("d", [score for _, score in it.alternatives]),
        parts=array("d", [value for part in it.parts for value in part]),
    )


def objects_from_msg(message: msg.RememberedObjects) -> tuple[RememberedObject, ...]:
    return tuple(
        RememberedObject(
            it.id,
            it.category,
            geometry.point_from_msg(it.position),
            it.radius_m,
            it.score,
            (geometry.point_from_msg(it.box_low), geometry.point_from_msg(it.box_high)),
            tuple(zip(it.alternatives, it.alternative_scores, strict=False)),
            tuple(map(Point, it.parts[::3], it.parts[1::3], it.parts[2::3])),
        )
        for it in message.objects
    )


def frontier_to_msg(it: Frontier) -> msg.Frontier:
    pose = geometry.pose_to_msg(it.pose)
    return msg.Frontier(pose=pose, cost=it.cost, cells=array("d", it.cells), unseen=it.unseen)


def frontier_from_msg(it: msg.Frontier) -> Frontier:
    return Frontier(geometry.pose_from_msg(it.pose), it.cost, tuple(it.cells), it.unseen)


def features_to_msg(features: Array, stamp_ns: int) -> msg.SceneFeatures:
    categories, channels = features.shape
    return msg.SceneFeatures(
        header=geometry.header(stamp_ns, geometry.BASE_FRAME),
        categories=categories,
        channels=channels,
        data=to_field(features, "f"),
    )


def features_from_msg(message: msg.SceneFeatures) -> Array:
    return from_field(message.data, message.categories, message.channels)


def manipulability_to_msg(probabilities: Array, stamp_ns: int) -> msg.Manipulability:
    header = geometry.header(stamp_ns, geometry.BASE_FRAME)
    return msg.Manipulability(header=header, probabilities=to_field(probabilities, "f"))


def manipulability_from_msg(message: msg.Manipulability) -> Array:
    return from_field(message.probabilities, -1)


def detection_to_msg(detection: Detection, stamp_ns: int) -> msg.Detection:
    return msg.Detection(
        category=detection.category,
        mask=images.mask_to_msg(detection.mask, geometry.header(stamp_ns, geometry.OPTICAL_FRAME)),
        position=geometry.point_to_msg(detection.position),
        score=float(detection.score),
        reach=float(detection.reach),
    )


def detection_from_msg(message: msg.Detection) -> Detection:
    mask, position = images.mask_from_msg(message.mask), geometry.point_from_msg(message.position)
    return Detection(message.category, mask, position, message.score, message.reach)


def plan_request_to_msg(request: PlanRequest) -> srv.PlanPath.Request:
    return srv.PlanPath.Request(
        stamp=geometry.time_to_msg(request.stamp_ns),
        start=geometry.pose_to_msg(request.start),
        target=[geometry.point_to_msg(request.target)] if request.target else [],
        near_m=float(request.near_m),
        far_m=float(request.far_m),
        shortest=request.shortest,
        **{name: list(map(geometry.pose_to_msg, getattr(request, name))) for name in _POSE_LISTS},
    )


def plan_request_from_msg(message: srv.PlanPath.Request) -> PlanRequest:
    return PlanRequest(
        geometry.time_from_msg(message.stamp),
        geometry.pose_from_msg(message.start),
        geometry.point_from_msg(message.target[0]) if message.target else None,
        message.near_m,
        message.far_m,
        shortest=message.shortest,
        **{
            name: tuple(map(geometry.pose_from_msg, getattr(message, name))) for name in _POSE_LISTS
        },
    )
