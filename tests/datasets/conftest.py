"""A tiny Unity project and the ALFRED files for its one room, both written from scratch."""

import hashlib
import itertools
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
CUBE = "{fileID: 10202, guid: 0000000000000000e000000000000000, type: 0}"
FRIDGES = "Physics/SimObjsPhysics/Kitchen Objects/Fridge/Models/fridges_grp.fbx"
TYPES = {"Apple": 1, "AppleSliced": 2, "Fridge": 18, "Cabinet": 19, "DiningTable": 26, "Chair": 21}
SCRIPTS = ("SimObjPhysics", "CanOpen_Object", "SliceObject", "Contains")

# A pyramid in centimetres, 10 wide and high, which leans to +x and stands on its pivot.
PYRAMID = """; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXVersion: 7400
}
GlobalSettings:  {
  Properties70:  {
    P: "UnitScaleFactor", "double", "Number", "",1
  }
}
Objects:  {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *15 {
      a: 95,0,-5,105,0,-5,105,0,5,95,0,5,108,10,0
    }
    PolygonVertexIndex: *16 {
      a: 0,1,2,-4,1,0,-5,2,1,-5,3,2,-5,0,3,-5
    }
  }
  Model: 2, "Model::pyramid", "Mesh" {
    Version: 232
    Properties70:  {
      P: "RotationPivot", "Vector3D", "Vector", "",100,0,0
    }
  }
}
Connections:  {
  C: "OO",2,0
  C: "OO",1,2
}
"""
IMPORTER = """ModelImporter:
  fileIDToRecycleName:
    4300000: pyramid
  meshes:
    globalScale: 1
"""
MATERIAL = """--- !u!21 &2100000
Material:
  m_ShaderKeywords:
  m_SavedProperties:
    m_TexEnvs:
    - _MainTex:
        m_Texture: %s
        m_Scale: {x: 2, y: 2}
        m_Offset: {x: 0, y: 0}
    m_Colors:
    - first:
        name: _Color
      second: {r: %s, g: %s, b: %s, a: 1}
"""
SETTINGS = """--- !u!104 &2
RenderSettings:
  m_AmbientSkyColor: {r: 0.9, g: 0.9, b: 0.9, a: 1}
  m_AmbientEquatorColor: {r: 0.7, g: 0.7, b: 0.7, a: 1}
  m_AmbientGroundColor: {r: 0.3, g: 0.3, b: 0.3, a: 1}
  m_AmbientMode: 1
"""


def guid(name):
    return hashlib.md5(name.encode()).hexdigest()


def asset(name, id_=0):
    return f"{{fileID: {id_},\n    guid: {guid(name)}, type: 3}}"  # Unity wraps long lines too


def xyz(values):
    return "{x: %s, y: %s, z: %s}" % tuple(values)  # noqa: UP031


class UnityFile:
    """A game object's id is a multiple of 10, and its transform's is the next number."""

    def __init__(self):
        self.text, self._ids = HEADER, itertools.count(10, 10)

    def add(self, kind, id_, **fields):
        rows = "".join(f"  {key}: {value}\n" for key, value in fields.items())
        self.text += f"--- !u!1 &{id_}\n{kind}:\n  m_ObjectHideFlags: 0\n{rows}"

    def node(self, name, parent=None, at=(0, 0, 0), scale=(1, 1, 1), active=1):
        id_ = next(self._ids)
        self.add("GameObject", id_, m_Name=name, m_IsActive=active)
        self.add(
            "Transform",
            id_ + 1,
            m_GameObject=f"{{fileID: {id_}}}",
            m_LocalRotation="{x: 0, y: 0, z: 0, w: 1}",
            m_LocalPosition=xyz(at),
            m_LocalScale=xyz(scale),
            m_Father=f"{{fileID: {parent + 1 if parent else 0}}}",
            m_RootOrder=0,
        )
        return id_

    def component(self, node, kind, **fields):
        if kind in SCRIPTS:
            kind, fields["m_Script"] = "MonoBehaviour", asset(f"Scripts/{kind}.cs")
        self.add(kind, next(self._ids), m_GameObject=f"{{fileID: {node}}}", m_Enabled=1, **fields)

    def mesh(self, node, mesh, material):
        self.component(node, "MeshFilter", m_Mesh=mesh)
        self.component(node, "MeshRenderer", m_Materials=f"\n  - {asset(material, 2100000)}")

    def box(self, parent, centre, size, material=None, holds=False):
        node = self.node("Box", parent, centre, size)
        shape = {"m_Size": xyz((1, 1, 1)), "m_Center": xyz((0, 0, 0))}
        self.component(node, "BoxCollider", m_IsTrigger=int(holds), **shape)
        if holds:
            self.component(node, "Contains")
        if material:
            self.mesh(node, CUBE, material)
        return node

    def thing(self, name, at=(0, 0, 0), primary=1, secondary="", parent=None):
        node = self.node(name, parent, at)
        self.component(
            node,
            "SimObjPhysics",
            Type=TYPES[name.partition("_")[0]],
            PrimaryProperty=primary,
            SecondaryProperties=secondary,
            VisibilityPoints=f"\n  - {{fileID: {self.node('Point', node, (0, 0.05, 0)) + 1}}}",
        )
        return node

    def door(self, owner, hinge, centre, size, material=None):
        door = self.node("Door", owner, hinge)
        self.box(door, centre, size, material)
        self.component(
            owner,
            "CanOpen_Object",
            MovingParts=f"\n  - {{fileID: {door}}}",
            openPositions=f"\n  - {xyz((0, 90, 0))}",
            closedPositions=f"\n  - {xyz((0, 0, 0))}",
            movementType=1,
            isOpen=0,
        )

    def instance(self, prefab, *edits):
        rows = "".join(
            f"    - target: {asset(prefab, target)}\n      propertyPath: {path}\n"
            f"      value: {value}\n      objectReference: {{fileID: 0}}\n"
            for target, path, value in edits
        )
        changes = (
            "\n    m_TransformParent: {fileID: 0}\n"
            f"    m_Modifications:{'' if rows else ' []'}\n{rows}    m_RemovedComponents: []"
        )
        id_ = 1000 * next(self._ids)
        self.add("PrefabInstance", id_, m_Modification=changes, m_SourcePrefab=asset(prefab))


@dataclass
class Tiny:
    """In Unity's axes: the robot is at the origin, a table ahead, a cabinet and a fridge behind."""

    thor: Path
    alfred: Path
    table_id = "DiningTable|+00.00|+00.10|+01.00"
    cabinet_id = "Cabinet|+01.00|+00.10|-01.00"

    @property
    def assets(self):
        return self.thor / "unity" / "Assets"

    @property
    def scene(self):
        return self.assets / "Scenes" / "FloorPlan1_physics.unity"

    @property
    def episode(self):
        task = "pick_and_place_simple-Apple-None-DiningTable-1/trial_1/traj_data.json"
        return self.alfred / "data" / "json_2.1.0" / "train" / task

    def write(self, name, text=None, meta=""):
        path = self.assets / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_name(f"{path.name}.meta").write_text(f"guid: {guid(name)}\n{meta}")
        if text is not None:
            path.write_text(text)
        return path

    def write_assets(self):
        members = "".join(f"\t{name} = {number},\n" for name, number in TYPES.items())
        self.write("Scripts/SimObjType.cs", f"public enum SimObjType : int\n{{\n{members}}}\n")
        for script in SCRIPTS:
            self.write(f"Scripts/{script}.cs", "")
        stripes = np.zeros((600, 600, 3), np.uint8)
        stripes[:300, :, 1] = 255
        Image.fromarray(stripes).save(self.write("Stripes.png"))
        self.write("Striped.mat", HEADER + MATERIAL % (asset("Stripes.png"), 1, 1, 1))
        self.write("Red.mat", HEADER + MATERIAL % ("{fileID: 0}", 1, 0, 0))
        self.write("Pyramid.fbx", PYRAMID, IMPORTER)
        self.write(FRIDGES, None, IMPORTER)
        slices = UnityFile()
        root = slices.node("Slices", at=(5, 5, 5))
        for x in (-0.02, 0.02):
            piece = slices.thing("AppleSliced", (x, 0.05, 0), primary=3, parent=root)
            slices.box(piece, (0, 0, 0), (0.04, 0.1, 0.1), "Red.mat")
        self.write("Slices.prefab", slices.text)
        apple = UnityFile()
        node = apple.thing("Apple", primary=3, secondary="09000000")
        apple.mesh(node, asset("Pyramid.fbx", 4300000), "Red.mat")
        apple.component(node, "SphereCollider", m_Radius=0.05, m_Center=xyz((0, 0.05, 0)))
        apple.component(node, "SliceObject", ObjectToChangeTo=asset("Slices.prefab"))
        self.write("Apple.prefab", apple.text)

    def write_scene(self, table=(0, 0.1, 1), table_height=0.8, chair=(2, 0.1, 2)):
        scene = UnityFile()
        scene.text += SETTINGS
        scene.node("FPSController", at=(0, 1, 0))
        scene.box(None, (0, 0, 0), (6, 0.2, 6), "Striped.mat")
        scene.box(scene.node("Unused", active=0), (0, 1, 0), (9, 9, 9), "Red.mat")
        lamp = {"m_Type": 2, "m_Intensity": 1, "m_Range": 8, "m_SpotAngle": 30}
        lamp |= {"m_Color": "{r: 1, g: 1, b: 1}", "m_Shadows": "{m_Type: 0, m_Strength: 1}"}
        scene.component(scene.node("Lamp", at=(1, 2.1, 0)), "Light", **lamp)
        node = scene.thing("DiningTable_1", table, secondary="07000000")
        scene.box(node, (0, table_height / 2, 0), (0.6, table_height, 0.4), "Striped.mat")
        scene.box(node, (0, table_height + 0.1, 0), (0.6, 0.2, 0.4), holds=True)
        node = scene.thing("Cabinet_1", (1, 0.1, -1), secondary="0700000008000000")
        scene.door(node, (-0.25, 0, 0.2), (0.25, 0.4, 0), (0.5, 0.8, 0.02), "Red.mat")
        scene.box(
            scene.thing("Chair_1", chair, primary=2), (0, 0.25, 0), (0.4, 0.5, 0.4), "Red.mat"
        )
        node = scene.thing("Fridge_1", (-1, 0.1, -1.5), secondary="0700000008000000")
        scene.mesh(node, asset(FRIDGES, 4300000), "Red.mat")
        scene.box(node, (0, 0.9, 0), (0.8, 1.8, 0.8))
        scene.box(node, (0, 1, 0), (0.6, 0.3, 0.5), holds=True)
        scene.door(node, (-0.4, 0, 0.3), (0.4, 0.9, 0.05), (0.8, 1.7, 0.1))
        scene.instance("Apple.prefab", (10, "m_Name", "Apple_a"), (11, "m_LocalPosition.x", 2))
        scene.instance("Apple.prefab", (10, "m_Name", "Apple_b"), (11, "m_LocalScale.y", 2))
        self.write("Scenes/FloorPlan1_physics.unity", scene.text)

    def write_episode(self, table_mask=None, apples=1):
        """With a mask, its plan puts something on the table."""
        still = {"x": 0, "y": 0, "z": 0}
        places = [{"x": 0.04 * i, "y": 0.9, "z": 1} for i in range(apples)]
        scene = {
            "scene_num": 1,
            "dirty_and_empty": False,
            "object_toggles": [],
            "object_poses": [
                {"objectName": "Apple_7", "position": it, "rotation": still} for it in places
            ],
            "init_action": still | {"action": "TeleportFull", "y": 1, "rotation": 0, "horizon": 45},
        }
        steps = []
        if table_mask is not None:
            runs = [[int(pixel), 1] for pixel in np.flatnonzero(table_mask)]
            call = {"objectId": "Apple|+00.00|+00.90|+01.00", "receptacleObjectId": self.table_id}
            action = {"action": "PutObject", "args": {"mask": runs}}
            steps.append({"api_action": call, "discrete_action": action})
        self.episode.parent.mkdir(parents=True, exist_ok=True)
        self.episode.write_text(json.dumps({"scene": scene, "plan": {"low_actions": steps}}))

    def write_layout(self):
        layouts, splits = self.alfred / "gen" / "layouts", self.alfred / "data" / "splits"
        for folder in (layouts, splits):
            folder.mkdir(parents=True)
        (splits / "oct21.json").write_text("{}")
        np.save(layouts / "FloorPlan1-layout.npy", [(0, 0), (0.25, 0), (0, 0.25)])
        (layouts / "FloorPlan1-objects.json").write_text(json.dumps(list(TYPES)))
        stances = {self.table_id: [0, 0, 0, 30], self.cabinet_id: [0, 0, 180, 30]}
        (layouts / "FloorPlan1-openable.json").write_text(json.dumps(stances))


@pytest.fixture
def tiny(tmp_path):
    for module in ("assimp_py", "meshoptimizer"):
        pytest.importorskip(module, reason="install the `data` extra")
    made = Tiny(tmp_path / "thor", tmp_path / "alfred")
    made.write_assets()
    made.write_scene()
    made.write_episode()
    made.write_layout()
    return made


@pytest.fixture
def builder(tiny, tmp_path):
    from scout.datasets.build import Builder, Sources
    from scout.datasets.fits import Fits

    return Builder(Sources(tiny.thor, tiny.alfred), Fits(), tmp_path / "rooms")


@pytest.fixture
def simulate(tiny, tmp_path):
    """Builds the room, and starts its episode."""
    from scout.alfred.episodes import Episode
    from scout.worlds.ithor import episode_scenario
    from scout.worlds.simulator import Simulator

    folders = (tmp_path / f"rooms{number}" for number in itertools.count())  # loading is cached

    def start(builder):
        fresh = type(builder)(builder.sources, builder.fits, next(folders))
        fresh.build(1)
        simulator = Simulator()
        simulator.reset(episode_scenario(Episode(tiny.episode, 0), tiny.alfred, fresh.folder))
        return simulator, {thing.category: thing for thing in simulator.things}

    return start
