"""Flattens a tree of game objects into rigid items, as AI2-THOR's scripts describe them."""

from collections import defaultdict
from itertools import zip_longest

import numpy as np
from scipy.spatial.transform import Rotation

from scout.core.arrays import Array
from scout.datasets import components
from scout.datasets.components import Coat, from_unity
from scout.datasets.items import Body, Gap, Item
from scout.datasets.paints import Paint
from scout.datasets.stand_ins import fill_gaps
from scout.datasets.unity.documents import Fields, vector
from scout.datasets.unity.materials import find_paint
from scout.datasets.unity.models import find_mesh
from scout.datasets.unity.project import Project
from scout.datasets.unity.scene import Component, Node, load_scene
from scout.worlds.boxes import Boxes
from scout.worlds.room import State

ERROR_M = 0.002  # how far simplifying may move a surface
SMALL_ERROR_M = 0.0008  # for what can be picked up, and so is seen from close by

_PRIMARY = {"2": "moveable", "3": "pickupable"}
_SECONDARY = {
    "4": "dirtyable",
    "5": "fillable",
    "6": "canBeUsedUp",
    "7": "receptacle",
    "8": "openable",
    "9": "sliceable",
    "11": "breakable",
    "12": "heatSource",
    "13": "coldSource",
    "20": "cookable",
    "29": "toggleable",
    "51": "seeThrough",
}
_MOTIONS: dict[str, dict[State, str]] = {
    "CanOpen_Object": {"closed": "closedPositions", "open": "openPositions"},
    "CanToggleOnOff": {"off": "OffPositions", "on": "OnPositions"},
}


class Flattened:
    """`items` are the objects under some roots, and `structure` is whatever else is there."""

    def __init__(self, project: Project, roots: list[Node]) -> None:
        self._project = project
        self.structure = Item("Structure", "Structure", np.eye(4), [Body("Structure")])
        self.items: dict[Node, Item] = {}
        self.body_of: dict[Node, Body] = {}  # for every active game object
        self._from_scene = {self.structure.bodies[0]: np.eye(4)}  # in Unity's axes
        self._states: defaultdict[Node, dict[State, Array]] = defaultdict(dict)
        self._swaps: dict[Node | None, Fields] = {}
        for root in roots:
            self._visit(root, self.structure, self.structure.bodies[0])
        for node, item in self.items.items():
            self._follow_references(node, item)
        fill_gaps([*self.items.values(), self.structure])

    def _visit(self, node: Node, item: Item, body: Body) -> None:
        if not node.active:
            return
        if script := node.get("SimObjPhysics"):
            item = self._add_item(node, script, None if item is self.structure else item)
            body = item.bodies[0]
        if node in self._states:
            body = self._add_part(node, item)
        self.body_of[node] = body
        for it in (it for it in node.components if it.flag("m_Enabled")):
            if it.kind == "MeshRenderer" and (mesh := node.get("MeshFilter")):
                self._draw(node, it, mesh.fields["m_Mesh"], item, body)
            elif it.kind == "BoxCollider" and node.get("Contains"):
                body.receptacles = Boxes.joined([body.receptacles, self._boxes(node, it, body)])
            elif it.kind.endswith("Collider") and not it.flag("m_IsTrigger"):
                body.colliders = Boxes.joined([body.colliders, self._boxes(node, it, body)])
        for child in node.children:
            self._visit(child, item, body)

    def _add_item(self, node: Node, script: Component, parent: Item | None) -> Item:
        categories, fields = self._project.categories, script.fields
        category = categories[int(fields["Type"])]
        item = Item(node.name, category, from_unity(node.rigid), [Body(node.name)], part_of=parent)
        names = [_SECONDARY.get(str(it)) for it in fields["SecondaryProperties"]]
        item.properties = {it for it in (_PRIMARY.get(fields["PrimaryProperty"]), *names) if it}
        self.items[node], self._from_scene[item.bodies[0]] = item, np.linalg.inv(node.rigid)
        for kind, flag in (("CanOpen_Object", "isOpen"), ("CanToggleOnOff", "isOn")):
            if mover := node.get(kind):
                item.notes[flag] = mover.flag(flag)
                self._note_states(mover)
                for swap in mover.fields.get("MaterialSwapObjects", ()):
                    self._swaps[mover.follow(swap.get("MyObject"))] = swap
        if holder := node.get("ObjectSpecificReceptacle"):
            accepted = holder.fields["SpecificTypes"]
            item.notes["accepts"] = [categories[int(it or 0)] for it in accepted]
        return item

    def _note_states(self, mover: Component) -> None:
        """A state gives each moving part a local position, Euler angles or a scale."""
        kind = min(int(mover.fields.get("movementType", 0)), 2)
        for state, key in _MOTIONS[mover.kind].items():
            parts, values = mover.fields.get("MovingParts", ()), mover.fields.get(key, ())
            for reference, value in zip_longest(parts, values):
                if node := mover.follow(reference):
                    local = [node.position, node.rotation, node.scale]
                    local[kind] = vector(value)
                    if kind == 1:
                        turn = Rotation.from_euler("YXZ", vector(value, "yxz"), degrees=True)
                        local[kind] = turn.as_matrix()
                    self._states[node][state] = node.placed(*local)

    def _add_part(self, node: Node, item: Item) -> Body:
        unscale = np.linalg.pinv(node.matrix) @ node.rigid
        part = Body("Body" if node in self.items else node.name, self._in_item(item, node.rigid))
        for state, matrix in self._states[node].items():
            part.poses[state] = self._in_item(item, matrix @ unscale)
        item.bodies.append(part)
        self._from_scene[part] = np.linalg.inv(node.rigid)
        return part

    def _draw(self, node: Node, renderer: Component, mesh: Fields, item: Item, body: Body) -> None:
        saved = self._paints(renderer.fields["m_Materials"])
        if self._project.is_left_out(mesh.get("guid", "")):
            gap = Gap(node.name, self._in_item(item, node.rigid), [it for it in saved if it])
            body.gaps.append(gap)
        elif faces := find_mesh(self._project, mesh, node.position):
            swap = self._swaps.get(node, {})
            offs, ons = (self._paints(swap.get(f"{it}Materials", [])) for it in ("Off", "On"))
            coats: list[Coat] = [
                (off, on) if paint and off and on and off is not on else (paint, None)
                for paint, off, on in zip_longest(saved, offs, ons)
            ]
            error_m = SMALL_ERROR_M if item.pickupable else ERROR_M
            matrix = self._from_scene[body] @ node.matrix
            body.primitives += components.primitives(faces, matrix, coats, error_m)

    def _follow_references(self, node: Node, item: Item) -> None:
        for point in node.linked("SimObjPhysics", "VisibilityPoints"):
            body = self.body_of.get(point)
            body = body if body and body in item.bodies else item.bodies[0]
            body.visibility_points.append(from_unity(self._from_scene[body] @ point.matrix)[:3, 3])
        closed = node.linked("CanOpen_Object", "ClosedBoundingBox")
        for box in closed or node.linked("SimObjPhysics", "BoundingBox"):
            if collider := box.get("BoxCollider"):
                item.outline = self._boxes(box, collider, item.bodies[0])
        for slot in node.linked("ObjectSpecificReceptacle", "attachPoint"):
            item.slot = self._in_item(item, slot.rigid)
        controlled = node.linked("CanToggleOnOff", "ControlledSimObjects")
        item.controls = [self.items[it] for it in controlled if it in self.items]
        if slicer := node.get("SliceObject"):
            item.slices = self._pieces(slicer.fields["ObjectToChangeTo"])

    def _pieces(self, prefab: Fields) -> list[Item]:
        path = self._project.path(prefab.get("guid", ""))
        if path is None:
            return []
        roots = load_scene(path, self._project).roots
        for root in roots:
            root.position, root.rotation = np.zeros(3), np.eye(3)
        return list(Flattened(self._project, roots).items.values())

    def _paints(self, references: list[Fields]) -> list[Paint | None]:
        return [find_paint(self._project, it) for it in references]

    def _boxes(self, node: Node, collider: Component, body: Body) -> Boxes:
        return components.boxes(self._project, node, collider, self._from_scene[body] @ node.matrix)

    def _in_item(self, item: Item, matrix: Array) -> Array:
        return from_unity(self._from_scene[item.bodies[0]] @ matrix)
