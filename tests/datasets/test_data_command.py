import shlex
import sys

import pytest

from scout.cli.data import data
from scout.core.errors import InputError, SetupError
from scout.datasets.fits import Fits
from scout.datasets.selection import TEST_ROOMS, select_rooms


def test_the_unseen_test_rooms_are_chosen_only_when_asked_for():
    usual = select_rooms([], test_splits=False)
    assert len(usual) == 112 and TEST_ROOMS.isdisjoint(usual)
    assert set(select_rooms([], test_splits=True)) == {*usual, *TEST_ROOMS}
    assert select_rooms([301, 2, 2], test_splits=False) == [2, 301]
    with pytest.raises(InputError, match="room 9 is an unseen test room"):
        select_rooms([9], test_splits=False)
    with pytest.raises(InputError, match="there is no room 31"):
        select_rooms([31], test_splits=True)


def test_it_builds_says_what_to_set_and_resumes(tiny, tmp_path, capsys):
    out = tmp_path / "my data"
    options = {"thor": tiny.thor, "alfred": tiny.alfred, "out": out, "room": [1], "workers": 1}
    data(**options, refit=True)
    assert [shlex.split(line) for line in capsys.readouterr().out.splitlines()] == [
        ["export", f"SCOUT_ALFRED={tiny.alfred}"],
        ["export", f"SCOUT_ROOMS={out / 'rooms'}"],
    ]
    assert Fits.read(out / "fits.json") == Fits()
    written = (out / "rooms" / "FloorPlan1.glb").stat().st_mtime_ns
    data(**options, refit=True)
    assert (out / "rooms" / "FloorPlan1.glb").stat().st_mtime_ns == written


def test_wrong_options_are_refused_before_any_download(tmp_path):
    options = {"out": tmp_path / "out", "source": str(tmp_path)}
    with pytest.raises(InputError, match="not an AI2-THOR checkout"):
        data(**options, thor=tmp_path)
    with pytest.raises(InputError, match="not an ALFRED checkout"):
        data(**options, alfred=tmp_path)
    with pytest.raises(InputError, match="add --thor"):
        data(**options, room=[1])
    assert not (tmp_path / "out").exists()


def test_a_missing_extra_is_named(tiny, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "assimp_py", None)
    with pytest.raises(SetupError, match=r"pip install '\.\[data\]'"):
        data(thor=tiny.thor, alfred=tiny.alfred, out=tmp_path / "out")
