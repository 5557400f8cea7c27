import numpy as np
import pytest
import timm  # noqa: F401  # before any simulator: its Triton crashes if it follows Mesa

from scout.runtime.weights import Weights
from scout.training.rigs import Rig
from scout.training.shards import Shard, ShardWriter
from scout.training.views import walk
from scout.worlds.generated.tasks import generate_task
from scout.worlds.simulator import Simulator


@pytest.fixture(scope="session")
def weights():
    return Weights.load()


@pytest.fixture(scope="session")
def walked(weights, tmp_path_factory):
    """A walk through a generated room, in a folder as `scout collect` writes it."""
    sim, rng = Simulator(), np.random.default_rng(0)
    writer, rig = ShardWriter(weights.config), Rig.random(rng)
    sim.change_lens(rig.camera)
    sim.reset(generate_task(0).scenario)
    for step, _ in enumerate(walk(sim, 12, rng, rig)):
        writer.add(sim, step)
    folder = tmp_path_factory.mktemp("walk")
    for part in ("train", "held_out"):
        writer.save(folder / part / "room.safetensors")
    return Shard(folder / "train/room.safetensors")
