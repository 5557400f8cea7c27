import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from scout.cli.main import app
from scout.core.errors import InputError
from scout.core.geometry import Camera
from scout.core.goal import Goal, TaskType
from scout.scene.pictures import tiled
from scout.training.views import facing
from scout.worlds.generated.tasks import scenario_for
from scout.worlds.simulator import Simulator


def segment(out, *paths):
    CliRunner().invoke(app, ["segment", *map(str, paths), "--out", out], catch_exceptions=False)


def test_the_fridge_is_found_however_the_picture_is_stored(tmp_path):
    sim = Simulator(Camera.from_fov(640, 400, 1.4))
    sim.reset(scenario_for(Goal(TaskType.PICK_AND_PLACE, "Bread", "Fridge"), seed=0))
    fridge = next(thing for thing in sim.things if thing.category == "Fridge")
    sim.teleport(facing(fridge.shape.corners.mean(0), sim.free_cells, np.random.default_rng(0)))
    bgr, truth = sim.frame.rgb[..., ::-1], sim.frame.things == sim.things.index(fridge)
    forms = {
        "colour.jpg": bgr,
        "alpha.png": cv2.cvtColor(bgr, cv2.COLOR_BGR2BGRA),
        "grey.png": cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY),
        "deep.png": bgr.astype(np.uint16) * 257,
    }
    for name, picture in forms.items():
        cv2.imwrite(tmp_path / name, picture)
    segment(tmp_path / "out", *(tmp_path / name for name in forms))
    for stem in (name.partition(".")[0] for name in forms):
        mask = np.load(tmp_path / f"out/{stem}.npz")["Fridge"]
        assert mask.dtype == bool
        assert (mask & truth).sum() / (mask | truth).sum() > 0.5, stem
        assert cv2.imread(tmp_path / f"out/{stem}.overlay.png").shape == bgr.shape


@pytest.mark.parametrize("shape", [(1, 1), (3, 5000), (289, 287), (700, 300), (1080, 1920)])
def test_tiles_are_square_and_cover_a_picture_of_any_shape(shape):
    scaled, tiles = tiled(np.zeros((*shape, 3), np.uint8), 288)
    for tile in tiles:
        assert scaled[tile].shape == (288, 288, 3)
        scaled[tile] = 1
    assert scaled.all()
    assert len(tiles) <= 12


def test_a_bad_file_is_named_and_the_rest_are_done(tmp_path):
    cv2.imwrite(tmp_path / "dot.png", np.zeros((1, 1), np.uint8))
    (tmp_path / "empty.png").touch()
    (tmp_path / "cut.png").write_bytes((tmp_path / "dot.png").read_bytes()[:30])
    paths = [tmp_path / f"{name}.png" for name in ("empty", "cut", "absent", "dot")]
    with pytest.raises(InputError, match=r"(?s)empty\.png.*cut\.png.*absent\.png"):
        segment(tmp_path, *paths)
    assert all(it.shape == (1, 1) for it in np.load(tmp_path / "dot.npz").values())
    with pytest.raises(InputError, match="both"):
        segment(tmp_path, tmp_path / "dot.png", tmp_path / "dot.jpg")
