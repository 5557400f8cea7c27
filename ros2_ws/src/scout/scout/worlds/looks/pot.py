"""Draws a pot, which stands about its own z axis."""

from dataclasses import replace
from random import Random

import numpy as np

from scout.worlds.generated.shapes import box
from scout.worlds.looks.finishes import CHROME, PLASTIC, casing, coats
from scout.worlds.looks.meshes import redrawn, span, spun
from scout.worlds.room import Material, Model

_ENAMELS = "a3261f 2b4f86 e8e2d0 d0661f 2f5d46"
_COPPER = Material((0.85, 0.5, 0.33), metallic=1.0, roughness=0.33)
_LIP_M = 0.004


def pot(model: Model, rng: Random) -> Model:
    body = model.parts[0]
    low, high = span(body.bounds)
    radius, base = float(min(*-low[:2], *high[:2])), low[2]
    is_handle = np.hypot(*body.colliders.centres[:, :2].T) > radius + 0.008
    top = min(high[2], span(body.colliders[~is_handle])[1][2]) if is_handle.any() else high[2]
    paint = _COPPER if rng.random() < 0.12 else casing(body, rng, _ENAMELS)
    inside = replace(coats(body)[:2][-1], roughness=rng.uniform(0.35, 0.6))
    wall, heel = radius - 0.001, rng.uniform(0.012, 0.025)
    corner = [(wall - heel, base), (wall - 0.3 * heel, base + 0.3 * heel), (wall, base + heel)]
    outside = np.array([(0, base), *corner, (wall, top - _LIP_M)])
    hollow = np.maximum(outside[::-1] - (0.004, 0), (0, base + 0.006))
    lip = [
        (wall, top - 2 * _LIP_M),
        (radius, top - _LIP_M),
        (wall, top),
        (wall - 0.005, top - _LIP_M),
    ]
    drawings = [
        spun(paint, outside),
        spun(inside, hollow),
        spun(rng.choice([CHROME, CHROME, paint]), lip),
    ]
    if rng.random() < 0.4:  # a clad base
        band = base + heel + np.array([0, rng.uniform(0.008, 0.02)])
        drawings.append(spun(rng.choice([CHROME, _COPPER]), [(radius, z) for z in band]))
    grip, handles = rng.choice([CHROME, PLASTIC, coats(body)[-1]]), body.colliders[is_handle]
    for centre, half, axes in zip(handles.centres, handles.halves, handles.axes, strict=True):
        pose = np.eye(4)
        pose[:3] = np.column_stack([axes, centre])
        (handle,) = box(grip, *2 * half).up(-half[2]).moved(pose).primitives()
        drawings.append(replace(handle, positions=np.clip(handle.positions, low, high)))
    return replace(model, parts=(redrawn(body, drawings), *model.parts[1:]))
