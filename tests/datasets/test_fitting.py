from dataclasses import replace

import pytest
from numpy.testing import assert_allclose

from scout.core.errors import InputError
from scout.datasets.fits import Fits, Move
from scout.datasets.selection import TRAIN_ROOMS


@pytest.fixture
def fit(tiny, builder, simulate):
    """Records the table's mask in the room as it first is, and returns what fits a changed one."""
    from scout.datasets.fitting import fit_room

    simulator, things = simulate(builder)
    frame, index = simulator.frame, simulator.things.index
    tiny.write_episode(table_mask=frame.things == index(things["DiningTable"]))
    return lambda: fit_room(builder.sources, 1)


def test_furniture_that_fills_its_mask_stays(fit):
    assert fit().moves == []


def test_furniture_is_moved_back_into_its_mask(fit, tiny, builder, simulate, tmp_path):
    from scout.datasets.fitting import gathered

    tiny.write_scene(table=(0.2, 0.1, 1.1))
    gathered([fit()]).write(tmp_path / "fits.json")
    table = simulate(replace(builder, fits=Fits.read(tmp_path / "fits.json")))[1]["DiningTable"]
    assert_allclose(table.pose[:3, 3], (1, 0, 0), atol=0.016)


def test_lost_furniture_is_copied_from_another_room(fit, tiny, builder, simulate):
    from scout.datasets.fitting import gathered

    donor = replace(fit(), room=2)
    tiny.scene.with_name("FloorPlan2_physics.unity").write_text(tiny.scene.read_text())
    tiny.scene.write_text(
        tiny.scene.read_text().replace("_1\n  m_IsActive: 1", "_1\n  m_IsActive: 0")
    )
    table = simulate(replace(builder, fits=gathered([fit(), donor])))[1]["DiningTable"]
    assert table.id == tiny.table_id
    assert_allclose(table.shape.corners, [(0.8, -0.3, 0), (1.2, 0.3, 0.8)], atol=1e-3)


def test_a_table_for_other_scenes_is_refused(builder):
    fits = Fits(moves=(Move(room=1, node="Sofa_1"),))
    with pytest.raises(InputError, match=r"no object Sofa_1: is this AI2-THOR 2\.4\.1"):
        replace(builder, fits=fits).build(1)


def test_the_shipped_table_draws_on_train_rooms_only():
    fits = Fits.read()
    rooms = {it.room for it in (*fits.moves, *fits.names)}
    donors = {it.donor for it in fits.moves if it.donor}
    assert rooms and rooms | donors <= set(TRAIN_ROOMS)
