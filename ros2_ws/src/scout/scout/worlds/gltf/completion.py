"""Fills in what a user's object leaves out, from its category and its meshes."""

from collections.abc import Container, Iterable
from dataclasses import replace

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import CONTAINERS
from scout.worlds.boxes import Boxes
from scout.worlds.generated.items import FLESH, sliceable, vessel
from scout.worlds.generated.models import points_in
from scout.worlds.gltf.extras import NodeExtras
from scout.worlds.gltf.meshes import mean_color
from scout.worlds.gltf.solids import Skin, surface_points
from scout.worlds.gltf.traits import category_named, property_named, usual_properties
from scout.worlds.room import Material, Model, Part, Primitive


def completed(model: Model, extras: NodeExtras) -> Model:
    """The model must be upright, with its parts at rest in its own frame."""
    pieces = tuple((completed(piece, NodeExtras()), pose) for piece, pose in model.slices)
    accepts = frozenset(map(category_named, model.accepts))
    model = replace(model, category=category_named(model.category), accepts=accepts, slices=pieces)
    given = frozenset(map(property_named, model.properties))
    model = replace(
        model, properties=usual_properties(model) if extras.properties is None else given
    )
    if not len(drawn_faces(model.parts)):
        return model
    if extras.colliders is None and not any(part.colliders for part in model.parts):
        model = _with_colliders(model)
    holds = "receptacle" in model.properties and extras.receptacles is None
    if holds and not needs_door(model) and not any(part.receptacles for part in model.parts):
        model = _with_volumes(model)
    if not any(len(part.visibility_points) for part in model.parts):
        model = replace(model, parts=tuple(map(_with_points, model.parts)))
    if "sliceable" in model.properties and not model.slices:
        if model.category not in FLESH:
            raise ValueError(f"a sliceable {model.category} needs `slices`")
        model = sliceable(model, main_paint(model))
    return model


def needs_door(model: Model) -> bool:
    """Whether it is a container that was modelled as one closed piece."""
    described = any(part.poses or part.receptacles for part in model.parts)
    return model.category in CONTAINERS and "openable" in model.properties and not described


def drawn_faces(parts: Iterable[Part]) -> Array:
    """(n, 3, 3)"""
    drawn = [it for part in parts for it in part.primitives if it.material.opacity]
    return np.concatenate([np.empty((0, 3, 3)), *(it.positions[it.triangles] for it in drawn)])


def main_paint(model: Model) -> Material:
    """The plain colour of its largest primitive."""
    primitives = (it for part in model.parts for it in part.primitives)
    material = max(primitives, key=lambda it: np.ptp(it.positions, axis=0).sum()).material
    shade = 1 if material.texture is None else mean_color(material.texture)
    red, green, blue = np.multiply(material.color, shade).tolist()
    return Material((red, green, blue))


def with_back_faces(model: Model, two_sided: Container[Material]) -> Model:
    """The renderer draws only the front of a triangle."""
    parts = []
    for part in model.parts:
        backs = tuple(_reversed(it) for it in part.primitives if it.material in two_sided)
        parts.append(replace(part, primitives=part.primitives + backs) if backs else part)
    return replace(model, parts=tuple(parts))


def _reversed(primitive: Primitive) -> Primitive:
    return replace(primitive, normals=-primitive.normals, triangles=primitive.triangles[:, ::-1])


def _with_colliders(model: Model) -> Model:
    if "pickupable" not in model.properties:
        skins = (Skin(faces) if len(faces := drawn_faces([it])) else None for it in model.parts)
        pairs = zip(model.parts, skins, strict=True)
        parts = [
            replace(part, colliders=skin.colliders()) if skin else part for part, skin in pairs
        ]
        return replace(model, parts=tuple(parts))
    colliders = model.bounds.grown(0)
    if "receptacle" in model.properties:
        colliders = _vessel(model)[0]
    return replace(model, parts=(replace(model.parts[0], colliders=colliders), *model.parts[1:]))


def _vessel(model: Model) -> tuple[Boxes, Boxes]:
    """Walls and a hollow that fill its bounds."""
    size = np.maximum(2 * model.bounds.halves[0] - (0.008, 0.008, 0), 0.01)
    hull, hollow = (it.up(-size[2] / 2).colliders() for it in vessel(model.category, *size))
    return hull, hollow


def _with_volumes(model: Model) -> Model:
    """A drawer's volume moves with it. Anything else's stays with its body."""
    sliding = model.category == "Drawer" and any(part.poses for part in model.parts)
    holders = [part for part in model.parts if bool(part.poses) == sliding]
    roofed = model.category in CONTAINERS and "openable" in model.properties and not sliding
    if "pickupable" in model.properties:
        volumes = _vessel(model)[1]
    elif len(faces := drawn_faces(holders)):
        skin = Skin(faces)
        volumes = skin.ledges(roofed) or (Boxes() if roofed else skin.middle_space())
    else:
        volumes = Boxes()
    if not volumes:
        raise ValueError(f"the {model.category} has no level face inside it: give `receptacles`")
    parts = (replace(it, receptacles=volumes) if it is holders[0] else it for it in model.parts)
    return replace(model, parts=tuple(parts))


def _with_points(part: Part) -> Part:
    faces = drawn_faces([part])
    outside = surface_points(faces) if len(faces) else np.empty((0, 3))
    return replace(part, visibility_points=np.concatenate([outside, points_in(part.receptacles)]))
