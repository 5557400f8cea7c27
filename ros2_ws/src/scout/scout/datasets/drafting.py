"""Reads one of AI2-THOR's scenes as it was saved: its objects, its floor and its light."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from scout.core.arrays import Array
from scout.core.errors import InputError
from scout.core.files import reading
from scout.datasets.components import from_unity
from scout.datasets.flatten import Flattened
from scout.datasets.items import Draft, Item
from scout.datasets.unity.documents import Fields, vector
from scout.datasets.unity.project import Project
from scout.datasets.unity.scene import load_scene
from scout.worlds.boxes import Boxes

_ROBOT = "FPSController"
_LIGHT_TYPES = {"0": "spot", "1": "directional", "2": "point"}


def draft_room(project: Project, room: int) -> Draft:
    path = project.scene_path(room)
    try:
        return _drafted(project, path)
    except RecursionError as error:
        raise InputError(f"{path}: its objects or their slices are nested too deep") from error
    except AttributeError as error:
        raise InputError(f"{path}: a field in it or its prefabs has the wrong type") from error


def _drafted(project: Project, path: Path) -> Draft:
    scene = load_scene(path, project)
    with reading(path):
        robot = {root.name: root for root in scene.roots}[_ROBOT]
        flat = Flattened(project, [root for root in scene.roots if root.name != _ROBOT])
        items = [flat.structure, *flat.items.values()]
        floor_m = _floor_under(from_unity(robot.matrix)[:3, 3], items)
        return Draft(items, floor_m, _ambient(scene.render_settings), list(_lights(flat)))


def _floor_under(robot: Array, items: list[Item]) -> float:
    boxes = Boxes.joined(it.bodies[0].colliders.moved(it.pose) for it in items if not it.pickupable)
    tops = boxes.centres[:, 2] + boxes.extents()[:, 2]
    beneath = (np.abs(boxes.centres - robot) <= boxes.extents())[:, :2].all(1)
    return round(float(max(tops[beneath & (tops < robot[2] - 0.5)], default=0.0)), 4)


def _ambient(settings: Fields) -> dict[str, Array]:
    bands = {
        band: vector(settings[f"m_Ambient{band.title()}Color"], "rgb")
        for band in ("sky", "equator", "ground")
    }
    match settings["m_AmbientMode"]:
        case "1":  # a gradient
            return bands
        case "0":  # the skybox, of which the scene keeps a mean colour
            sky = vector(settings["m_IndirectSpecularColor"], "rgb")
            return dict.fromkeys(bands, sky * float(settings["m_AmbientIntensity"]))
    return dict.fromkeys(bands, bands["sky"])


def _lights(flat: Flattened) -> Iterator[dict[str, Any]]:
    """Those that are lit, and those that a lamp or a switch can light."""
    switches = {
        light: item
        for node, item in flat.items.items()
        for source in node.linked("CanToggleOnOff", "LightSources")
        for light in source.walk()
        if light.active or light is source
    }
    for node in dict.fromkeys([*flat.body_of, *switches]):
        light = node.get("Light")
        if not (light and light.flag("m_Enabled")):
            continue
        fields, pose = light.fields, from_unity(node.rigid)
        if fields["m_Type"] in _LIGHT_TYPES and float(fields["m_Intensity"]) > 0:
            shadows = fields["m_Shadows"]
            yield {
                "type": _LIGHT_TYPES[fields["m_Type"]],
                "position": pose[:3, 3],
                "direction": pose[:3, 0],
                "color": vector(fields["m_Color"], "rgb").round(3).tolist(),
                "intensity": float(fields["m_Intensity"]),
                "range": float(fields["m_Range"]),
                "spotAngle": float(fields["m_SpotAngle"]),
                "shadowStrength": float(shadows["m_Strength"]) if shadows["m_Type"] != "0" else 0.0,
                "on": node in flat.body_of,
                "switch": switches.get(node),
            }
