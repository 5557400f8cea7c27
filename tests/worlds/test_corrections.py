import numpy as np
import pytest

from scout.core.action import Verb
from scout.rollout.expert import ExpertRunner
from scout.rollout.tasks import TaskSpec
from scout.worlds.correction_table import FIXTURES, FOOTPRINTS_M, WALLS_M
from scout.worlds.gltf import load_room
from scout.worlds.thing import Thing


@pytest.mark.parametrize("name", sorted({*FIXTURES, *FOOTPRINTS_M, *(room for room, _ in WALLS_M)}))
def test_every_correction_names_something_in_its_room(rooms, name):
    loaded = load_room(rooms / f"{name}.glb", frozenset({(0, 0)}))
    ids, fixes = [it.id for it in loaded.room.fixtures], FIXTURES.get(name, {})
    assert set(fixes) <= set(ids)
    for (room, category), walls_m in WALLS_M.items():
        if room == name:
            (holder,) = (it for it in loaded.room.fixtures if it.model.category == category)
            assert all(volume < len(Thing(holder).shape.receptacles) for volume, *_ in walls_m)
    assert set(FOOTPRINTS_M.get(name, ())) <= {it.category for it in loaded.movables.values()}


@pytest.mark.parametrize("episode", [19698, 17280])  # shelves in FloorPlan20 and FloorPlan1
def test_a_corrected_shelf_has_unitys_mask(alfred, rooms, episode):
    spec = TaskSpec(alfred=alfred, rooms=rooms, split="train", episode=episode)
    replay = ExpertRunner().replay(spec, own_masks=False)
    assert replay.rollout.score.success
    assert (
        np.min([iou for verb, iou in replay.ious if verb == Verb.PUT]) > 0.3
    )  # the held object hides much
