import math
from dataclasses import replace

import numpy as np
import pytest

from scout.core.action import Observation
from scout.core.categories import CATEGORY_INDEX
from scout.core.errors import InputError
from scout.core.geometry import Pose2D, Viewpoint, transform_points
from scout.core.goal import Goal, TaskType
from scout.networks.config import NetworkConfig
from scout.rollout.oracle import TrueMasks, TruePerception
from scout.scene.model import NeuralSceneModel
from scout.scene.window import Window
from scout.worlds.generated.tasks import scenario_for
from scout.worlds.simulator import ALFRED_CAMERA
from scout.worlds.world import BuiltInWorld


@pytest.fixture
def world():
    built_in = BuiltInWorld(ALFRED_CAMERA)
    built_in.reset(scenario_for(Goal(TaskType.PICK_AND_PLACE, "Bread", "Fridge"), seed=0))
    return built_in


@pytest.fixture
def sim(world):
    return world.simulator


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
@pytest.mark.parametrize("dense_grid", [False, True])
def test_a_point_falls_in_its_own_map_cell_at_any_yaw(yaw_rad, dense_grid):
    size = {"window_rows": 100, "window_columns": 100} if dense_grid else {}
    pose = Pose2D(-3.3, 7.1, yaw_rad)
    config = NetworkConfig(dense_grid=dense_grid, **size)
    window = Window(config, ALFRED_CAMERA, Viewpoint(pose, 0.7, 1.3))
    cells = window.cells.reshape(-1, 2)
    assert len(np.unique(cells, axis=0)) == len(cells)
    points = np.random.default_rng(0).uniform((0.8, -0.3, 0), (2, 0.3, 1), (50, 3))
    slots, in_map = window.slots_of(points), transform_points(pose.matrix(), points)
    assert np.array_equal(cells[slots], np.rint(4 * in_map[:, :2]))
    assert window.in_view.ravel()[slots].all()
    ahead_m, left_m = window.centres[window.in_view].T
    assert (np.abs(left_m) < ahead_m + 1).all()


def test_the_planners_get_their_own_lattice_from_other_cell_sizes(world, sim):
    truth = TruePerception(world)
    truth.config = truth.config.model_copy(update={"cell_m": 0.3125})
    fridge = next(thing for thing in sim.things if thing.category == "Fridge")
    grid = show(NeuralSceneModel(truth), sim, view_of(sim, fridge)).grid
    rows, columns = np.nonzero(grid.category == CATEGORY_INDEX["Fridge"])
    places = np.column_stack([columns + grid.first_column, rows + grid.first_row]) * grid.cell_m
    low, high = fridge.shape.corners[:, :2]
    assert grid.cell_m == 0.25
    assert len(places) and ((low - 0.35 < places) & (places < high + 0.35)).all()


def test_the_mask_oracle_keeps_the_learned_map(world, sim):
    learned = NeuralSceneModel.load()
    helped = NeuralSceneModel(TrueMasks(learned.perception, world))
    bread = next(thing for thing in sim.things if thing.category == "Bread")
    grids = [show(it, sim, view_of(sim, bread)).grid for it in (learned, helped)]
    assert np.array_equal(grids[0].fits, grids[1].fits)
    (found,) = helped.query_mask(1, ["Bread"])
    assert found.score > 0.99
    assert sim.sight.selected_by(found.mask, ()) is bread


def test_an_object_is_remembered_in_place_and_forgotten_once_seen_gone(world, sim):
    scene = NeuralSceneModel(TruePerception(world))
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


def test_the_shipped_map_drops_an_object_at_the_first_look_without_it(sim):
    scene = NeuralSceneModel.load()
    bread = next(thing for thing in sim.things if thing.category == "Bread")

    def mapped():
        show(scene, sim, view_of(sim, bread))
        return scene.percept.cell_categories[..., CATEGORY_INDEX["Bread"]].max() > 0.5

    assert [mapped() for _ in range(6)][-1]
    sim.things.remove(bread)
    assert not any(mapped() for _ in range(2))


def test_the_shipped_weights_name_what_is_in_the_hand(sim):
    scene = NeuralSceneModel.load()
    show(scene, sim, sim.viewpoint)
    assert not scene.query_mask(1, ["Held", "Bread"])
    sim.take(next(thing for thing in sim.things if thing.category == "Bread"))
    show(scene, sim, sim.viewpoint)
    bread, mug = (scene.query_mask(1, ["Held", it])[0].score for it in ("Bread", "Mug"))
    assert bread > 0.2 > 0.05 > mug


def test_a_stale_stamp_or_an_unknown_category_is_refused(world, sim):
    scene = NeuralSceneModel(TruePerception(world))
    show(scene, sim, sim.viewpoint)
    with pytest.raises(InputError, match="latest"):
        scene.state(0)
    with pytest.raises(InputError, match="Giraffe"):
        scene.query_mask(1, ["Giraffe"])


def test_a_saved_map_goes_on_as_the_original_does(sim, tmp_path):
    scene, start = NeuralSceneModel.load(), sim.viewpoint
    views = [replace(start, pose=start.pose.turned(it * math.pi / 2)) for it in range(4)]
    for view in views[:3]:
        show(scene, sim, view)
    scene.save_map(tmp_path / "map")
    loaded = NeuralSceneModel(scene.perception)
    loaded.load_map(tmp_path / "map")
    one, other = (show(it, sim, views[3]) for it in (scene, loaded))
    assert one.objects and set(one.objects) == set(other.objects)
    assert np.array_equal(one.grid.fits, other.grid.fits)


def test_a_map_opens_under_other_weights(world, sim, tmp_path):
    true, learned = NeuralSceneModel(TruePerception(world)), NeuralSceneModel.load()
    saved = show(true, sim, sim.viewpoint)
    true.save_map(tmp_path / "map")
    learned.load_map(tmp_path / "map")
    far = replace(sim.viewpoint, pose=Pose2D(30.0, 30.0))
    assert set(saved.objects) <= set(show(learned, sim, far).objects)


def test_a_file_that_is_no_map_is_neither_loaded_nor_overwritten(world, sim, tmp_path):
    scene = NeuralSceneModel(TruePerception(world))
    before = show(scene, sim, sim.viewpoint).objects
    (path := tmp_path / "notes.txt").write_text("mine")
    for use in (scene.load_map, scene.save_map):
        with pytest.raises(InputError, match="notes"):
            use(path)
    assert path.read_text() == "mine"
    assert {it.id for it in show(scene, sim, sim.viewpoint).objects} >= {it.id for it in before}
