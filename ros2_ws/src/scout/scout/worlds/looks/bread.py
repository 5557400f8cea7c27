"""Draws a loaf, and the heel and slices into which it is cut."""

from dataclasses import replace
from random import Random

import numpy as np

from scout.core.arrays import Array
from scout.worlds.looks.finishes import Canvas, blotches, coats
from scout.worlds.looks.meshes import placed, redrawn, spun
from scout.worlds.room import Color, Material, Model, Primitive

_ROUNDNESS = 0.7
_SLICE_ROUNDNESS = 0.9
_SIDES = 16
_TEXELS = 128
_CRUMB = np.array([0.93, 0.84, 0.66])


def bread(model: Model, rng: Random) -> Model:
    color = coats(model.parts[0])[0].color
    crust, crumb = _crust(color, rng), _crumb(color, rng)
    length = np.eye(3)[model.bounds.halves[0, :2].argmax()]
    loaf = _fitted(model, [spun(crust, _dome(-90, 11), _SIDES, _ROUNDNESS)], length)
    middles = [piece.bounds.moved(pose).centres[0] for piece, pose in model.slices]
    pieces = []
    for (piece, pose), middle in zip(model.slices, middles, strict=True):
        if piece.category == model.category:  # the heel, whose cut end faces the slices
            outward = pose[:3, :3].T @ (middle - np.mean(middles, axis=0))
            meshes = [
                spun(crust, _dome(0, 7) * (1, 2) - (0, 1), _SIDES, _SLICE_ROUNDNESS),
                _cut(crumb, -1),
            ]
        else:
            outward = np.eye(3)[piece.bounds.halves[0].argmin()]
            rind = spun(crust, [(1, -1), (1, 1)], _SIDES, _SLICE_ROUNDNESS)
            meshes = [replace(rind, uvs=rind.uvs * (1, 0.1)), _cut(crumb, -1), _cut(crumb, 1)]
        pieces.append((_fitted(piece, meshes, outward), pose))
    return replace(loaf, slices=tuple(pieces))


def _dome(from_degrees: float, rows: int) -> Array:
    """A profile of unit size, from that latitude to the pole."""
    angles = np.radians(np.linspace(from_degrees, 90, rows))
    circle = np.column_stack([np.cos(angles), np.sin(angles)]).round(9)
    profile: Array = np.sign(circle) * abs(circle) ** _ROUNDNESS
    return profile


def _cut(crumb: Material, z: int) -> Primitive:
    face = spun(crumb, [(0, z), (1, z)][::-z], _SIDES, _SLICE_ROUNDNESS)
    return replace(face, uvs=face.positions[:, :2] / 2 + 0.5)


def _fitted(model: Model, meshes: list[Primitive], direction: Array) -> Model:
    """Stretches unit meshes over its bounds, with z along the axis nearest to `direction`."""
    body, axis = model.parts[0], abs(direction).argmax()
    along, up = np.eye(3)[axis] * np.copysign(1, direction[axis]), np.eye(3)[0 if axis == 2 else 2]
    axes = np.column_stack([-up, np.cross(up, along), along])  # the texture's seam is underneath
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([body.bounds.halves[0, :, None] * axes, body.bounds.centres[0]])
    return replace(
        model, parts=(redrawn(body, [placed(it, matrix) for it in meshes]), *model.parts[1:])
    )


def _crust(color: Color, rng: Random) -> Material:
    """Browner on top, where pale crumb shows through the baker's cuts."""
    along, around = np.mgrid[-1 : 1 : _TEXELS * 1j, -1 : 1 : _TEXELS * 1j][..., None]
    mottle = 0.08 * blotches(rng, 8, _TEXELS) + 0.06 * blotches(rng, 48, _TEXELS)
    baked = np.array(color) * (0.92 + 0.35 * abs(around) + mottle)
    if rng.random() < 0.25:  # one long cut
        cuts = 1 - (around / 0.07) ** 2 - (along / 0.6) ** 2
    else:
        count, slant = rng.randint(3, 5), rng.choice([-0.6, -0.3, 0.0, 0.3, 0.6])
        phase = (along + slant * around + 0.45) / 0.9 * count
        cuts = 1 - ((phase % 1 - 0.5) / 0.22) ** 2 - (around / 0.28) ** 2
        cuts *= (phase > 0) & (phase < count)
    flour = rng.choice([0, 0, 0.5]) * (blotches(rng, 64, _TEXELS) > 0.6) * (abs(around) < 0.4)
    pale = np.clip(np.maximum(2 * cuts, flour), 0, 0.7)
    return Canvas(baked + pale * (_CRUMB - baked), _TEXELS).material(0.85)


def _crumb(crust: Color, rng: Random) -> Material:
    """Open pores, inside a line of crust."""
    distance = (abs(np.mgrid[-1:1:64j, -1:1:64j]) ** (2 / _SLICE_ROUNDNESS)).sum(0)[..., None]
    pores = np.clip(blotches(rng, 28, 64) - 0.4, 0, 1)
    inside = (_CRUMB + rng.uniform(0.1, 0.4) * (crust - _CRUMB)) * (1 - 0.3 * pores)
    return Canvas(np.where(distance < 0.8, inside, crust)).material(1.0)
