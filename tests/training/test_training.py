import numpy as np
import pytest
import torch

from scout.core.errors import InputError
from scout.core.files import shipped
from scout.networks.perception import PerceptionNetworks
from scout.runtime.weights import Weights
from scout.scene.perception import NeuralPerception
from scout.training.config import LoopConfig, PerceptionConfig
from scout.training.image_batches import ImageBatches
from scout.training.image_stage import dense_losses, train_image_network
from scout.training.loop import fit
from scout.training.map_stage import batched, joint_losses, train_map_networks
from scout.training.shards import Shard, ShardWriter
from scout.training.views import stills, walk
from scout.training.walks import prepare_walk
from scout.worlds.generated.tasks import generate_task
from scout.worlds.simulator import Simulator

SHIPPED = PerceptionConfig.read(shipped("config") / "perception.yaml")
SMALL = {"steps": 12, "batch": 2, "learning_rate": 0.02}
CONFIG = SHIPPED.model_copy(
    update={
        "image": SHIPPED.image.model_copy(
            update=SMALL | {"pretrained": False, "crop_size": 96, "whole_frame_share": 0}
        ),
        "map": SHIPPED.map.model_copy(update=SMALL),
    }
)


@pytest.fixture(scope="module")
def shard(tmp_path_factory):
    sim, writer, rng = Simulator(), ShardWriter(CONFIG.network), np.random.default_rng(0)
    sim.reset(generate_task(0).scenario)
    for _ in stills(sim, 3, rng):
        writer.add(sim)
    for step, _ in enumerate(walk(sim, 3, rng)):
        writer.add(sim, step)
    path = tmp_path_factory.mktemp("frames") / "room.safetensors"
    writer.save(path)
    return Shard(path)


def test_the_shipped_config_describes_the_shipped_weights():
    assert Weights.load().config == SHIPPED.network


def test_a_misspelt_key_is_refused_by_name(tmp_path):
    path = tmp_path / "config.yaml"
    path.write_text(
        (shipped("config") / "perception.yaml").read_text().replace("crop_size", "crop_sise")
    )
    with pytest.raises(InputError, match="crop_sise"):
        PerceptionConfig.read(path)


def test_the_image_stage_lowers_its_loss(shard, tmp_path):
    batch = ImageBatches([shard], CONFIG.image).draw(np.random.default_rng(0))
    networks = (
        PerceptionNetworks(CONFIG.network).image,
        train_image_network(CONFIG, [shard], tmp_path / "a"),
    )
    before, after = (
        sum(dense_losses(it.train()(batch["rgb"], batch["rays"])[1], batch).values())
        for it in networks
    )
    assert after < before


def test_the_map_stage_lowers_its_loss(shard, tmp_path):
    walks = [
        prepare_walk(
            NeuralPerception(Weights.load()), shard, shard.walks()[0], np.random.default_rng(0)
        )
    ]
    networks = PerceptionNetworks(CONFIG.network)
    before = sum(joint_losses(networks, batched(walks)).values())
    train_map_networks(networks, CONFIG, walks, tmp_path / "a")
    assert sum(joint_losses(networks, batched(walks)).values()) < before


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path):
    def train(name, steps):
        torch.manual_seed(0)
        model = torch.nn.Linear(3, 1)

        def losses_of(rng):
            return {"square": model(torch.tensor(rng.normal(size=3)).float()).square().sum()}

        fit(model, losses_of, LoopConfig(steps=steps, batch=1, learning_rate=1), tmp_path / name, 0)
        return model.weight

    train("broken", 5)
    assert torch.equal(train("broken", 10), train("whole", 10))
