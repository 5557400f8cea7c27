"""The map, the objects and the robot, as markers in the map frame."""

from collections.abc import Iterable, Sequence
from typing import Any

import cv2
import numpy as np
from geometry_msgs.msg import Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from scout.alfred.conventions import BODY_RADIUS_M
from scout.core.arrays import Array, Mask
from scout.core.categories import CATEGORIES, CATEGORY_INDEX, FIRST_OBJECT, SMALL
from scout.core.geometry import Camera, Point, Viewpoint, transform_points
from scout.core.scene import RememberedObject, SemanticGrid
from scout.planning.frontiers import frontier_cells
from scout.rollout.video import CATEGORY_COLORS
from scout.ros.convert import geometry

_WHITE, _ROBOT, _FRONTIER = (255, 255, 255), (225, 50, 50), (0, 200, 255)
_SUBGOAL = (255, 220, 60)
_BELIEVED = 0.5
_LABELLED_CELLS = 2
_THINNEST_M, _FURNITURE_OPACITY = 0.03, 0.2
_CONE_M = 1.2


def semantic_map(grid: SemanticGrid) -> MarkerArray:
    """A tile for each cell with an object in it, and a name on each patch of furniture."""
    shown = (grid.category >= FIRST_OBJECT) & (grid.confidence > 127)
    tiles = _tiles(grid, shown, _WHITE, 0.08)
    tiles.colors = [_color(CATEGORY_COLORS[it]) for it in grid.category[shown]]
    labels = []
    for index in np.unique(grid.category[shown]):
        patches = (shown & (grid.category == index)).view(np.uint8)
        _, _, stats, centres = cv2.connectedComponentsWithStats(patches)
        large = stats[1:, cv2.CC_STAT_AREA] >= _LABELLED_CELLS
        if CATEGORIES[index] not in SMALL:
            places = _places(grid, centres[1:][large], 0.25)
            labels += [_text(CATEGORIES[index], it, 0.16, _WHITE) for it in places]
    return _array(tiles=[tiles], labels=labels)


def frontiers(grid: SemanticGrid) -> MarkerArray:
    return _array(frontiers=[_tiles(grid, frontier_cells(grid), _FRONTIER, 0.02, share=0.4)])


def objects(remembered: Sequence[RememberedObject]) -> MarkerArray:
    """A box for each object that the robot believes in. Furniture is named on the map."""
    boxes, names = [], []
    for it in (it for it in remembered if it.score >= _BELIEVED):
        color, (low, high) = CATEGORY_COLORS[CATEGORY_INDEX[it.category]], np.array(it.box)
        size = np.maximum(high - low, _THINNEST_M)
        boxes.append(_marker(Marker.CUBE, Point(*(low + high) / 2), size.tolist(), color))
        if it.category in SMALL:
            names.append(_text(it.category, it.position._replace(z=high[2] + 0.1), 0.11, color))
        else:
            boxes[-1].color.a = _FURNITURE_OPACITY
    return _array(objects=boxes, names=names)


def robot(viewpoint: Viewpoint, camera: Camera) -> MarkerArray:
    """The base, the mast, and the cone that the camera sees."""
    pose, width_m = viewpoint.pose, 2 * BODY_RADIUS_M
    base = _marker(Marker.CYLINDER, Point(pose.x, pose.y, 0.1), (width_m, width_m, 0.2), _ROBOT)
    mast_at = Point(pose.x, pose.y, viewpoint.height_m / 2)
    mast = _marker(Marker.CYLINDER, mast_at, (0.04, 0.04, viewpoint.height_m), _ROBOT)
    pixels = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (camera.width, camera.height)
    rays = np.column_stack([(pixels - (camera.cx, camera.cy)) / (camera.fx, camera.fy), [1] * 4])
    corners = transform_points(viewpoint.world_from_optical(), _CONE_M * rays)
    eye = np.array([pose.x, pose.y, viewpoint.height_m])
    ends = [end for n in range(4) for end in (eye, corners[n], corners[n], corners[n - 1])]
    cone = _marker(Marker.LINE_LIST, Point(0, 0, 0), (0.012, 0, 0), _ROBOT)
    cone.points = [geometry.point_to_msg(Point(*it)) for it in ends]
    return _array(body=[base, mast], view=[cone])


def subgoal(text: str, viewpoint: Viewpoint) -> MarkerArray:
    above = Point(viewpoint.pose.x, viewpoint.pose.y, viewpoint.height_m + 0.4)
    return _array(subgoal=[_text(text, above, 0.22, _SUBGOAL)] if text else [])


def _array(**groups: Iterable[Marker]) -> MarkerArray:
    """Replaces whatever the topic showed before."""
    markers = [Marker(header=geometry.header(0), action=Marker.DELETEALL)]
    for name, group in groups.items():
        for number, marker in enumerate(group):
            marker.ns, marker.id = name, number
            if marker.points or marker.type != Marker.CUBE_LIST:  # RViz flags an empty list
                markers.append(marker)
    return MarkerArray(markers=markers)


def _marker(kind: int, at: Point, size: Sequence[float], color: Any) -> Marker:
    x, y, z = map(float, size)
    marker = Marker(header=geometry.header(0), type=kind, scale=Vector3(x=x, y=y, z=z))
    marker.pose.position, marker.color = geometry.point_to_msg(at), _color(color)
    return marker


def _text(text: str, at: Point, height_m: float, color: Any) -> Marker:
    marker = _marker(Marker.TEXT_VIEW_FACING, at, (0, 0, height_m), color)
    marker.text = text
    return marker


def _tiles(
    grid: SemanticGrid, cells: Mask, color: Any, height_m: float, share: float = 1
) -> Marker:
    side_m = share * grid.cell_m
    marker = _marker(Marker.CUBE_LIST, Point(0, 0, 0), (side_m, side_m, height_m), color)
    places = _places(grid, np.argwhere(cells)[:, ::-1], height_m / 2)
    marker.points = [geometry.point_to_msg(it) for it in places]
    return marker


def _places(grid: SemanticGrid, columns_and_rows: Array, z: float) -> list[Point]:
    centres = (columns_and_rows + (grid.first_column, grid.first_row)) * grid.cell_m
    return [Point(x, y, z) for x, y in centres.tolist()]


def _color(rgb: Any) -> ColorRGBA:
    red, green, blue = (float(it) / 255 for it in rgb)
    return ColorRGBA(r=red, g=green, b=blue, a=1.0)
