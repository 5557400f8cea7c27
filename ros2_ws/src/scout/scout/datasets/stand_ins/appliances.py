"""Fridges and microwaves: a lined case around the receptacle volumes, and doors.

`scout.worlds.looks` redraws them on loading, from the outline of each part and the case's paints.
"""

import numpy as np

from scout.core.arrays import Array
from scout.datasets.items import Body, span
from scout.datasets.stand_ins.easel import Easel, hollow
from scout.worlds.looks.appliance import HANDLE_M
from scout.worlds.looks.meshes import block

_RACK_M = 0.05


def fridge(easel: Easel) -> None:
    case, cavity, front = _measure(easel, door_m=0.085)
    cavity[0], cavity[1] = np.minimum(cavity[0], case[0] + (0.08, 0.05, 0.3)), case[1] - 0.05
    _draw_case(easel, case, cavity)
    for door in _doors(easel):
        rack = _draw_door(easel, door, case, front) + ((0.09,), (-0.09,))
        rack[:, 0] = case[1, 0] + 0.002 - (_RACK_M, 0)
        easel.draw(block(easel.paint("Interior"), *rack), door)


def microwave(easel: Easel) -> None:
    case, cavity, front = _measure(easel, door_m=0.05)
    _draw_case(easel, case, cavity)
    for door in _doors(easel):
        panel = _draw_door(easel, door, case, front)
        panel[:, 1] = panel[1, 1] + 0.004, case[1, 1]
        easel.draw(block(easel.paint("Secondary"), *panel))


def _doors(easel: Easel) -> list[Body]:
    """The parts that swing. Others, such as a freezer's drawer, slide."""
    parts = (it for it in easel.item.bodies if it.colliders and "open" in it.poses)
    return [it for it in parts if np.abs(it.poses["open"] - it.poses["closed"])[:3, :3].max() > 0.1]


def _measure(easel: Easel, door_m: float) -> tuple[Array, Array, float]:
    """The spans of the case and its cavity, and the x of the doors' front."""
    case, doors = easel.outline() + ((0.008, 0.008, 0), (0, -0.008, -0.006)), _doors(easel)
    hinge = max(easel.from_body(door)[0, 3] for door in doors)
    front = np.clip(case[1, 0] - 0.02, hinge + 0.03, hinge + door_m)
    case[1, 0] = hinge
    inside = [it for it in easel.item.bodies if it not in doors]
    volumes = np.concatenate([easel.spans(it.receptacles, it) for it in inside])
    roomy = span(volumes) + ((-0.03, -0.03, -0.003), (0.03, 0.03, 0.03))
    return case, np.clip(roomy, case[0] + 0.025, case[1] - 0.025), front


def _draw_case(easel: Easel, case: Array, cavity: Array) -> None:
    lined = cavity + ((-0.004,), (0.004,))
    lined[1, 0] = case[1, 0]
    shell = hollow(easel.paint("Primary"), case, lined, mouth=0)
    lining = hollow(easel.paint("Interior"), lined, cavity, mouth=0)
    easel.draw(shell + lining, solid=not easel.body.colliders)


def _draw_door(easel: Easel, door: Body, case: Array, front: float) -> Array:
    """Returns its span, without the handle."""
    leaf: Array = np.clip(span(easel.spans(door.colliders, door)), *case) + ((0.003,), (-0.003,))
    leaf[:, 0] = case[1, 0] + 0.002, front
    _, y, z = leaf.mean(0)
    grip_y = leaf[0, 1] + 0.05 if easel.from_body(door)[1, 3] > y else leaf[1, 1] - 0.05
    grip = np.array([front + HANDLE_M / 2, grip_y, z])
    half = HANDLE_M / 2, 0.012, min(np.ptp(leaf[:, 2]) / 3, 0.3)
    handle = block(easel.paint("Metal"), grip - half, grip + half)
    easel.draw(block(easel.paint("Primary"), *leaf) + handle, door)
    return leaf
