"""Expands a scene or prefab, with the prefab instances in it, into a tree of game objects."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from scout.core.arrays import Array
from scout.core.errors import InputError
from scout.core.files import reading
from scout.datasets.unity.documents import Fields, overridden, read_documents, vector
from scout.datasets.unity.project import Project

MAX_PREFAB_DEPTH = 16
MAX_COMPONENTS = 500_000

Scope = dict[int, "Component"]  # what the ids in one copy of one file mean

_prefab_documents = lru_cache(maxsize=1024)(read_documents)


@dataclass(eq=False, slots=True)
class Component:
    kind: str
    fields: Fields
    scope: Scope
    node: "Node | None" = None

    def follow(self, reference: Fields | None) -> "Node | None":
        """The game object that a reference in `fields` means, or whose component it means."""
        if not reference or "guid" in reference:
            return None
        target = reference.get("scope", self.scope).get(int(reference["fileID"]))
        return target.node if target else None

    def flag(self, key: str) -> bool:
        return self.fields.get(key) == "1"


@dataclass(eq=False)
class Node:
    """A game object. Its position, rotation matrix and scale are relative to its parent."""

    name: str
    active: bool
    components: list[Component] = field(default_factory=list)
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    position: Array = field(init=False)
    rotation: Array = field(init=False)
    scale: Array = field(init=False)

    def get(self, kind: str) -> Component | None:
        return next((it for it in self.components if it.kind == kind), None)

    def linked(self, kind: str, key: str) -> list["Node"]:
        """The game objects that a field of one of its components refers to."""
        script = self.get(kind)
        if script is None:
            return []
        value = script.fields.get(key)
        references = value if isinstance(value, list) else [value]
        return [node for it in references if (node := script.follow(it))]

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def placed(self, position: Array, rotation: Array, scale: Array) -> Array:
        """The 4x4 matrix that it would have in the scene with this local transform."""
        local = affine(position, rotation * scale)
        return self.parent.matrix @ local if self.parent else local

    @cached_property
    def matrix(self) -> Array:
        return self.placed(self.position, self.rotation, self.scale)

    @cached_property
    def rigid(self) -> Array:
        """Its place in the scene with no scale, as `transform.position` and `.rotation` give it."""
        turn = self.parent.rigid[:3, :3] @ self.rotation if self.parent else self.rotation
        return affine(self.matrix[:3, 3], turn)


@dataclass(frozen=True)
class Scene:
    roots: list[Node]
    render_settings: Fields


def affine(position: Array, linear: Array) -> Array:
    matrix = np.zeros((4, 4))
    matrix[:3, :3], matrix[:3, 3], matrix[3, 3] = linear, position, 1
    return matrix


def load_scene(path: Path, project: Project) -> Scene:
    with reading(path):
        components = list(dict.fromkeys(_instantiate(path, project, 0).values()))
        for it in components:
            if it.kind == "GameObject":
                it.node = Node(it.fields["m_Name"].strip(), it.flag("m_IsActive"))
        for it in components:
            if it.kind != "GameObject" and (node := it.follow(it.fields.get("m_GameObject"))):
                it.node = node
                node.components.append(it)
        transforms = {it.node: it for it in components if it.kind == "Transform" and it.node}
        if not transforms:
            raise ValueError("holds no game object")
        _connect(transforms)
        roots = [node for node, it in transforms.items() if it.fields["m_Father"]["fileID"] == "0"]
        return Scene(roots, next((c.fields for c in components if c.kind == "RenderSettings"), {}))


def _connect(transforms: dict[Node, Component]) -> None:
    rows = [it.fields for it in transforms.values()]
    positions, quaternions, scales = (
        np.array([vector(row[f"m_Local{key}"], axes) for row in rows])
        for key, axes in (("Position", "xyz"), ("Rotation", "xyzw"), ("Scale", "xyz"))
    )
    quaternions[~quaternions.any(1), 3] = 1
    rotations = Rotation.from_quat(quaternions).as_matrix()
    for node, *local in zip(transforms, positions, rotations, scales, strict=True):
        node.position, node.rotation, node.scale = local
    for node, it in sorted(transforms.items(), key=lambda pair: int(pair[1].fields["m_RootOrder"])):
        if (parent := it.follow(it.fields["m_Father"])) in transforms and parent:
            node.parent = parent
            parent.children.append(node)


def _instantiate(path: Path, project: Project, depth: int) -> Scope:
    if depth > MAX_PREFAB_DEPTH:
        raise InputError(f"{path}: prefabs are nested more than {MAX_PREFAB_DEPTH} deep")
    is_prefab = path.suffix == ".prefab"
    documents = (_prefab_documents if is_prefab else read_documents)(path, project)
    scope: Scope = {}
    instances, stripped = {}, {}
    for id_, (kind, fields) in documents.items():
        if kind.startswith("Prefab"):
            instances[id_] = fields
        elif kind == "stripped":
            stripped[id_] = fields
        else:
            scope[id_] = Component(kind, fields, scope)
    for id_, fields in instances.items():
        source = project.path(_either(fields, "m_SourcePrefab", "m_ParentPrefab").get("guid", ""))
        if source and source.suffix == ".prefab":
            copy = _instantiate(source, project, depth + 1)
            _modify(copy, fields["m_Modification"], scope)
            scope |= {_nested_id(id_, inner): it for inner, it in copy.items()}
        if len(scope) > MAX_COMPONENTS:
            raise InputError(f"{path}: expands to more than {MAX_COMPONENTS} components")
    for id_, fields in stripped.items():
        instance = _either(fields, "m_PrefabInstance", "m_PrefabInternal")
        original = _either(fields, "m_CorrespondingSourceObject", "m_PrefabParentObject")
        if target := scope.get(_nested_id(int(instance["fileID"]), int(original["fileID"]))):
            scope[id_] = target
    return scope


def _modify(copy: Scope, changes: Fields, outer: Scope) -> None:
    """References that an instance sets are to the file that holds it, so they carry that scope."""
    for it in copy.values():
        if it.kind == "Transform" and it.fields["m_Father"]["fileID"] == "0":
            it.fields = it.fields | {"m_Father": changes["m_TransformParent"] | {"scope": outer}}
    # An array must have its size before its elements are set, and an outer one before an inner.
    edits = sorted(
        changes["m_Modifications"] or (),
        key=lambda edit: (
            edit["propertyPath"].count("["),
            "Array.size" not in edit["propertyPath"],
        ),
    )
    for edit in edits:
        if target := copy.get(int(edit["target"]["fileID"])):
            path, value = edit["propertyPath"], edit["value"]
            if not value and path != "m_Name":
                value = edit["objectReference"] | {"scope": outer}
            target.fields = overridden(target.fields, path, value)
    for removed in changes["m_RemovedComponents"]:
        if target := copy.get(int(removed["fileID"])):
            target.kind = "removed"


def _nested_id(instance: int, inner: int) -> int:
    """Unity's id for an object of a prefab, in a file that holds an instance of that prefab."""
    return (instance ^ inner) & (2**63 - 1)


def _either(fields: Fields, key: str, before_2018_3: str) -> Fields:
    found: Fields = fields[key] if key in fields else fields[before_2018_3]
    return found
