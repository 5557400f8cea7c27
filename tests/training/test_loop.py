import struct

import pytest
import torch
from tensorboardX.proto.event_pb2 import Event

from scout.core.errors import InputError
from scout.training.config import LoopConfig
from scout.training.loop import Run, fit


def train(folder, steps, settings=None, optimizer="adamw", workers=0, spread=1.0):
    torch.manual_seed(0)
    model = torch.nn.Linear(32, 32)

    def draw(rng, _):
        return spread * torch.tensor(rng.normal(size=32)).float()

    def losses_of(batch):
        return {"square": model(batch).square().sum()}

    config = LoopConfig(steps=steps, batch=1, learning_rate=1, optimizer=optimizer)
    fit(model, draw, losses_of, config, Run(folder, settings=settings or {}), "stage", workers)
    return model.weight


@pytest.mark.parametrize("optimizer", ["adamw", "muon"])
def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, optimizer):
    train(tmp_path / "broken", 5, optimizer=optimizer)
    resumed, whole = (train(tmp_path / it, 10, optimizer=optimizer) for it in ("broken", "whole"))
    assert torch.equal(resumed, whole)


def test_workers_change_nothing_but_the_speed(tmp_path):
    assert torch.equal(train(tmp_path / "alone", 9), train(tmp_path / "helped", 9, workers=2))


def test_a_run_that_diverges_stops_before_it_spoils_its_checkpoint(tmp_path):
    train(tmp_path, 2)
    before = (tmp_path / "stage.safetensors").read_bytes()
    with pytest.raises(RuntimeError, match="step 3 is not finite"):
        train(tmp_path, 3, spread=float("nan"))
    assert (tmp_path / "stage.safetensors").read_bytes() == before


def test_a_checkpoint_of_other_settings_is_refused_by_name(tmp_path):
    train(tmp_path, 1, {"cell_m": 0.25, "categories": ("Mug",)})
    with pytest.raises(InputError, match=r"its cell_m is 0\.25, not 0\.2\b"):
        train(tmp_path, 2, {"cell_m": 0.2, "categories": ("Mug",)})
    with pytest.raises(InputError, match=r"its categories.*Cup"):
        train(tmp_path, 2, {"cell_m": 0.25, "categories": ("Cup",)})


def test_losses_are_written_for_tensorboard(tmp_path):
    train(tmp_path, 60)
    data, points = next((tmp_path / "curves/stage").iterdir()).read_bytes(), []
    while data:
        (size,) = struct.unpack_from("<Q", data)
        event, data = Event.FromString(data[12 : 12 + size]), data[16 + size :]
        points += [(event.step, it.tag) for it in event.summary.value]
    assert points == [(step, "stage/square") for step in (25, 50, 60)]
