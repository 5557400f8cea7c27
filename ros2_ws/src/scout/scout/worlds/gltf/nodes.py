"""Walks a glTF scene, and gathers its nodes into objects just as they were saved."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from scout.core.arrays import Array
from scout.worlds.gltf.document import MAX_DEPTH, Document, require_at_most, within
from scout.worlds.gltf.extras import (
    FROM_GLTF,
    VERSION,
    NodeExtras,
    Pose,
    SceneExtras,
    boxes_from,
)
from scout.worlds.gltf.meshes import Meshes
from scout.worlds.room import Model, Part, State

STRUCTURE = "Structure"
MAX_SLICES = 32
_STATES: tuple[State, ...] = ("open", "closed", "on", "off")


class _Node(NamedTuple):
    label: str
    extras: NodeExtras
    pose: Array
    mesh: int | None
    children: tuple[int, ...]


@dataclass(frozen=True)
class SavedObject:
    index: int
    label: str  # for messages
    extras: NodeExtras
    model: Model  # in its node's frame
    pose: Array  # which may scale and mirror


class Nodes:
    def __init__(self, document: Document) -> None:
        self._document, self.meshes = document, Meshes(document)
        self._node, self._model = cache(self._read_node), cache(self._read_model)
        with within("the scene"):
            scene = document.entry("scenes", document.json.get("scene", 0))
            self._roots = tuple(scene.get("nodes", ()))
            self.extras = SceneExtras.model_validate(scene.get("extras"))
        if self.extras.room_version != VERSION:
            found = self.extras.room_version
            raise ValueError(f"its roomVersion is {found}, and this SCOUT reads {VERSION}")
        with within("the nodes"):
            self._check_tree()

    def objects(self) -> list[SavedObject]:
        """The scene's nodes that have a category. Meshes outside them are structure."""
        return [it for root in self._roots for it in self._objects(root, np.eye(4), False)]

    def named_models(self) -> dict[str, Model]:
        """By the names that ALFRED's episodes use, whichever scene they are in."""
        indices = range(len(self._document.json.get("nodes", ())))
        return {name: self._model(i) for i in indices for name in self._node(i).extras.alfred_names}

    def _check_tree(self) -> None:
        parents: dict[int, int] = {}
        for index in range(len(self._document.json.get("nodes", ()))):
            for child in self._node(index).children:
                if child in parents:
                    raise ValueError(f"{self._node(child).label} is a child twice over")
                parents[child] = index
        for index in parents:
            line = [index]
            while line[-1] in parents:
                if parents[line[-1]] in line:
                    raise ValueError(f"{self._node(line[-1]).label} is in a cycle")
                line.append(parents[line[-1]])
                require_at_most(len(line), MAX_DEPTH, "nested nodes")
        for root in self._roots:
            self._document.entry("nodes", root)
        self._roots = tuple(dict.fromkeys(it for it in self._roots if it not in parents))

    def _read_node(self, index: int) -> _Node:
        entry = self._document.entry("nodes", index)
        label = f"node {entry.get('name') or index!r}"
        with within(label):
            if "EXT_mesh_gpu_instancing" in entry.get("extensions", ()):
                raise ValueError("it uses EXT_mesh_gpu_instancing: export it without")
            keys, mesh, children = entry.get("extras"), entry.get("mesh"), entry.get("children", ())
            for child in children:
                self._document.entry("nodes", child)
            if mesh is not None:  # some programs keep an object's properties with its mesh
                both = (self._document.entry("meshes", mesh).get("extras"), keys)
                keys = {k: value for it in both if isinstance(it, dict) for k, value in it.items()}
            pose = Pose.model_validate(entry).converted()
            return _Node(label, NodeExtras.model_validate(keys), pose, mesh, tuple(children))

    def _objects(self, index: int, parent_pose: Array, owned: bool) -> Iterator[SavedObject]:
        node = self._node(index)
        pose = parent_pose @ node.pose
        if node.extras.category:
            yield SavedObject(index, node.label, node.extras, self._model(index), pose)
        elif node.mesh is not None and not owned:
            model = Model(STRUCTURE, (self._part(node, np.eye(4), {}),))
            yield SavedObject(index, node.label, node.extras, model, pose)
        for child in node.children:
            yield from self._objects(child, pose, owned or bool(node.extras.category))

    def _read_model(self, index: int, whole: bool = True) -> Model:
        node = self._node(index)
        extras = node.extras
        model = Model(
            category=extras.category,
            parts=tuple(self._parts(node, np.eye(4), {})),
            properties=extras.properties or frozenset(),
            starts_open=extras.is_open,
            starts_on=extras.is_on,
            accepts=extras.accepts,
            slot=extras.attach_point.converted() if extras.attach_point else None,
            stand_in=extras.stand_in,
        )
        if not (whole and extras.slices):
            return model
        with within(f"{node.label}: slices"):
            require_at_most(len(extras.slices), MAX_SLICES, "pieces")
            pieces = tuple((self._model(it, False), self._node(it).pose) for it in extras.slices)
        return replace(model, slices=pieces)

    def _parts(self, node: _Node, rest: Array, poses: dict[State, Array]) -> Iterator[Part]:
        """The node's own, then those of the nodes under it, which move with it."""
        yield self._part(node, rest, poses)
        for child in map(self._node, node.children):
            if not child.extras.category:
                carried = {state: pose @ child.pose for state, pose in poses.items()}
                stated = {it: getattr(child.extras, it) for it in _STATES}
                with within(child.label):
                    own = {state: rest @ pose.converted() for state, pose in stated.items() if pose}
                yield from self._parts(child, rest @ child.pose, carried | own)

    def _part(self, node: _Node, rest: Array, poses: dict[State, Array]) -> Part:
        with within(node.label):
            return Part(
                primitives=() if node.mesh is None else self.meshes.primitives(node.mesh),
                colliders=boxes_from(node.extras.colliders),
                receptacles=boxes_from(node.extras.receptacles),
                visibility_points=np.reshape(node.extras.visibility_points, (-1, 3)) @ FROM_GLTF.T,
                rest=rest,
                poses=poses,
            )
