import numpy as np

from scout.alfred.conventions import FROM_UNITY
from scout.evaluation.perception.restaging import Metadata, restage
from scout.worlds.simulator import Simulator


def vector(x=0.0, y=0.0, z=0.0):
    return {"x": x, "y": y, "z": z}


def staged(rooms, kind, position, **fields):
    found = {"name": kind, "objectType": kind, "position": position, "rotation": vector()}
    found |= {"pickupable": False, "isOpen": False, "isToggled": False} | fields
    camera = {"cameraPosition": vector(y=1.5), "agent": {"rotation": vector(), "cameraHorizon": 0}}
    metadata = {"sceneName": "FloorPlan1_physics", "fov": 90, "objects": [found]} | camera
    restage(sim := Simulator(), Metadata.model_validate(metadata), rooms)
    return next(it for it in sim.things if it.category == kind)


def test_loose_furniture_stands_where_unity_has_it(rooms):
    home = staged(rooms, "GarbageCan", vector(x=50)).pose[:3, 3]
    moved = home + np.array([0.4, -0.3, 0])
    bin_ = staged(rooms, "GarbageCan", vector(*FROM_UNITY.T @ moved))
    assert np.allclose(bin_.pose[:3, 3], moved)


def test_a_model_is_turned_only_if_unitys_box_says_so(rooms):
    at = vector(y=1.2)
    size = np.ptp(staged(rooms, "Knife", at, pickupable=True).shape.corners, axis=0)
    for wanted in (size, size[[1, 0, 2]]):
        box = {"center": at, "size": vector(*np.abs(FROM_UNITY.T @ wanted))}
        knife = staged(rooms, "Knife", at, pickupable=True, axisAlignedBoundingBox=box)
        assert np.allclose(np.ptp(knife.shape.corners, axis=0), wanted)
