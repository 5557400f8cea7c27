import math
from dataclasses import replace

import numpy as np
import pytest

from scout.core.action import Observation
from scout.core.errors import InputError
from scout.core.geometry import Pose2D, Viewpoint
from scout.core.goal import Goal, TaskType
from scout.networks.config import NetworkConfig
from scout.rollout.oracle import TruePerception
from scout.scene.model import NeuralSceneModel
from scout.scene.window import Window
from scout.worlds.generated.tasks import scenario_for
from scout.worlds.simulator import ALFRED_CAMERA, Simulator


@pytest.fixture
def sim():
    simulator = Simulator()
    simulator.reset(scenario_for(Goal(TaskType.PICK_AND_PLACE, "Bread", "Fridge"), seed=0))
    return simulator


def show(scene, sim, viewpoint):
    sim.teleport(viewpoint)
    scene.update(Observation(1, sim.frame.rgb, sim.camera, viewpoint))
    return scene.state(1)


def view_of(sim, thing, off_axis_rad=0.0):
    x, y, _ = thing.shape.corners.mean(0)
    cell = min(sorted(sim.free_cells), key=lambda it: abs(math.dist(it, (4 * x, 4 * y)) - 4))
    yaw_rad = math.atan2(4 * y - cell[1], 4 * x - cell[0]) + off_axis_rad
    return Viewpoint(Pose2D(cell[0] / 4, cell[1] / 4, yaw_rad), 0.6, 1.576)


@pytest.mark.parametrize("yaw_rad", np.linspace(-3, 3, 7))
def test_window_slots_are_the_nearest_cells_at_any_yaw(yaw_rad):
    pose = Pose2D(-3.3, 7.1, yaw_rad)
    window = Window(NetworkConfig(), ALFRED_CAMERA, Viewpoint(pose, 0.7, 1.3))
    ahead = pose.advanced(1.0)
    assert math.dist(window.cells[4, 8] / 4, (ahead.x, ahead.y)) <= 0.18
    assert window.in_view[4, 8]
    assert not window.in_view[1, 0]


def test_an_object_is_remembered_in_place_and_forgotten_once_seen_gone(sim):
    scene = NeuralSceneModel(TruePerception(sim))
    bread = next(thing for thing in sim.things if thing.category == "Bread")

    def belief(state):
        near = (
            it for it in state.objects if math.dist(it.position, bread.shape.corners.mean(0)) < 0.2
        )
        return max((it.score for it in near if it.category == "Bread"), default=0)

    assert belief(show(scene, sim, view_of(sim, bread))) > 0.7
    assert belief(show(scene, sim, view_of(sim, bread, math.pi))) > 0.7
    sim.things.remove(bread)
    assert [belief(show(scene, sim, view_of(sim, bread))) for _ in range(5)][-1] < 0.3


def test_cells_out_of_view_keep_their_values_as_the_map_grows(sim):
    scene, start = NeuralSceneModel.load(), sim.viewpoint
    before = show(scene, sim, start).grid
    after = show(scene, sim, replace(start, pose=Pose2D(-30.0, -30.0, math.pi))).grid
    rows, columns = before.first_row - after.first_row, before.first_column - after.first_column
    assert before.fits.any()
    assert np.array_equal(after.fits[rows:, columns:], before.fits)


def test_the_shipped_weights_mask_the_fridge(sim):
    scene = NeuralSceneModel.load()
    fridge = next(thing for thing in sim.things if thing.category == "Fridge")
    show(scene, sim, view_of(sim, fridge))
    assert sim.sight.selected_by(scene.query_mask(1, ["Fridge"])[0].mask, ()) is fridge


def test_a_stale_stamp_or_an_unknown_category_is_refused(sim):
    scene = NeuralSceneModel(TruePerception(sim))
    show(scene, sim, sim.viewpoint)
    with pytest.raises(InputError, match="latest"):
        scene.state(0)
    with pytest.raises(InputError, match="Giraffe"):
        scene.query_mask(1, ["Giraffe"])
