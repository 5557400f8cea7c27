"""Runs water from a faucet's spout down into its basin."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import transform_points
from scout.worlds.boxes import Boxes
from scout.worlds.generated.shapes import translation
from scout.worlds.looks.meshes import redrawn, span, spun
from scout.worlds.room import Material, Model, Part, Placement, Primitive

_BASINS = ("SinkBasin", "BathtubBasin")
_DRY = Material((0.0, 0.0, 0.0), opacity=0.0, alpha_mode="BLEND")
_WATER = Material(
    (0.6, 0.76, 0.92), emission=(0.12, 0.17, 0.24), roughness=0.25, opacity=0.75, alpha_mode="BLEND"
)
_RADIUS_M = 0.009
_SPOUT_M = 0.035  # the width of a spout's mouth, at most
_TALLEST_M = 0.3  # a spout is within this of the top; some faucets include the drain
_NEAR_M = 0.6  # a basin farther off than this is another faucet's


def with_water(faucet: Placement, fixtures: Sequence[Placement]) -> Model:
    model = faucet.model
    points = [
        transform_points(faucet.pose @ part.rest, it.positions)
        for part in model.parts
        for it in part.primitives
    ]
    if not points or any(it.material_on for part in model.parts for it in part.primitives):
        return model
    low, high = _basin(np.concatenate(points), fixtures)
    spout = _spout(np.concatenate(points), low, high)
    landing = np.append(np.clip(spout, low, high)[:2], min(low[2], spout[2] - 0.05))
    running = np.linalg.inv(faucet.pose) @ translation(*spout)
    # At rest it shrinks into the spout, so that the faucet's bounds stay its own.
    part = Part(rest=running @ np.diag([1e-3, 1e-3, 1e-3, 1]), poses={"on": running})
    water = redrawn(part, [_stream(landing - spout)], when_on={_DRY: _WATER})
    return replace(model, parts=(*model.parts, water))


def _basin(points: Array, fixtures: Sequence[Placement]) -> tuple[Array, Array]:
    """The corners of the basin that a faucet fills. With none near, it is the floor under it."""
    basins = Boxes.joined(
        part.receptacles.moved(it.pose @ part.rest)
        for it in fixtures
        if it.model.category in _BASINS
        for part in it.model.parts
    )
    low, high = points.min(0), points.max(0)
    gaps = np.linalg.norm(basins.offsets_from((low + high)[None] / 2)[:, 0, :2], axis=1)
    if not basins or gaps.min() > _NEAR_M:
        return low * (1, 1, 0), high * (1, 1, 0)
    return span(basins[gaps < gaps.min() + 0.1])


def _spout(points: Array, low: Array, high: Array) -> Array:
    """The underside of what reaches farthest over the basin."""
    points = points[points[:, 2] > points[:, 2].max() - _TALLEST_M]
    reach = np.minimum(points - low, high - points)[:, :2].min(1)
    near = points[np.linalg.norm((points - points[reach.argmax()])[:, :2], axis=1) < _SPOUT_M]
    mouth = near[near[:, 2] < near[:, 2].min() + 0.012]
    middle: Array = (mouth.min(0) + mouth.max(0)) / 2
    return middle


def _stream(landing: Array) -> Primitive:
    """From the origin to a splash, along a parabola if that isn't straight below."""
    floor = landing[2]
    splash = [(5 * _RADIUS_M, floor + 0.002), (2 * _RADIUS_M, floor + 0.008)]
    heights = np.linspace(1, 0, 5) ** 2 * (floor + 0.03)
    column = spun(_DRY, [*splash, *((_RADIUS_M, z) for z in heights)], sides=8)
    thrown = np.sqrt(column.positions[:, 2:] / floor) * landing * (1, 1, 0)
    return replace(column, positions=column.positions + thrown)
