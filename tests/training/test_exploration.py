from types import SimpleNamespace

import numpy as np

from scout.core.files import shipped
from scout.planning.reasoner import Reasoner
from scout.training.exploration import collect
from scout.training.exploration.config import ReasonerConfig
from scout.training.exploration.pipeline import train_reasoner
from scout.training.exploration.teacher import Ending


def test_searches_are_collected_once_and_a_reasoner_learns_from_them(
    alfred, rooms, tmp_path, monkeypatch
):
    first_room = collect.load_split(alfred, "train")[:1]
    monkeypatch.setattr(collect, "load_split", lambda *_: first_room)
    config = ReasonerConfig.read(shipped("config") / "reasoner.yaml")
    training = config.training.model_copy(update={"steps": 3, "batch": 4})
    config = config.model_copy(
        update={"steps_a_visit": 25, "training": training, "held_out_rooms": ()}
    )
    pool = SimpleNamespace(map=lambda work, jobs: ((it, work(it)) for it in jobs))

    def collected():
        paths = collect.collect_searches(config, alfred, rooms, None, tmp_path, pool)
        return {it: it.stat().st_mtime_ns for it in paths}

    searches = collected()
    assert collected() == searches
    figures = train_reasoner(config, list(searches), tmp_path, tmp_path / "out")
    assert figures["decisions"] > 0
    assert set() < figures["endings"].keys() <= set(Ending)
    assert all(np.isfinite(it).all() for it in Reasoner.load(tmp_path / "out").weights.values())
