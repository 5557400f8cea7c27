import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
import yaml

from scout.core.action import Observation
from scout.core.errors import InputError
from scout.core.files import shipped
from scout.networks.perception import PerceptionNetworks
from scout.planning.short_term import ManipulabilityModel
from scout.runtime.weights import Weights
from scout.scene.model import NeuralSceneModel
from scout.training.config import PerceptionConfig
from scout.training.frozen_walks import frozen_walks
from scout.training.image_batches import ImageBatches
from scout.training.image_stage import image_losses, train_image_network
from scout.training.loop import Run
from scout.training.map_stage import batched, unroll
from scout.training.perception import train_perception
from scout.training.ranks import Ranks
from scout.training.walks import stretches

CPU = Ranks(torch.device("cpu"))


@pytest.mark.parametrize("preset", ["compact", "finetune"])
def test_the_presets_describe_the_shipped_weights(preset):
    assert Weights.load().config == PerceptionConfig.named(preset).network


def test_a_misspelt_key_is_refused_by_name(tmp_path):
    path = tmp_path / "config.yaml"
    text = (shipped("config") / "perception.yaml").read_text()
    path.write_text(text.replace("crop_size", "crop_sise"))
    with pytest.raises(InputError, match="crop_sise"):
        PerceptionConfig.named(str(path))


def test_the_image_stage_lowers_each_loss(tiny, shard, tmp_path):
    config = tiny("compact", image={"steps": 40, "batch": 3, "frozen": ()})
    batch = ImageBatches([shard], config.image).draw(np.random.default_rng(0))
    network = PerceptionNetworks(config.network).image
    before = image_losses(network, batch)[2]
    train_image_network(network, config.image, [shard], Run(tmp_path))
    after = image_losses(network, batch)[2]
    assert all(
        after[name] < before[name] for name in ("category", "depth", "outline", "object_mask")
    )


def test_the_paper_preset_overfits_a_walk_then_runs_exported(tiny, frames, shard, tmp_path):
    config, out = tiny("paper", map={"steps": 130, "learning_rate": 0.01}), tmp_path / "w"
    figures = train_perception(config, [frames], tmp_path / "progress", out, CPU)
    assert figures["map_miou"] > 0.3
    scene, networks = NeuralSceneModel.load(weights=out), Weights.load(out)
    networks = PerceptionNetworks.of(networks.config, networks.tensors)
    (piece,) = stretches([shard], 2, 1, 0)
    for index in piece.frames:
        scene.update(Observation(1, shard.rgb(index), shard.camera(index), shard.viewpoint(index)))
    with torch.no_grad():
        cells, _, usable = unroll(networks, batched(frozen_walks(networks, [piece], CPU, 0)))
    assert np.abs(scene.percept.cell_fits - cells.fits[-1, 0].sigmoid().numpy()).mean() < 0.02
    exported = ManipulabilityModel.load(out).predict(scene.state(1).features)
    assert np.abs(exported - usable[-1, 0].sigmoid().numpy()).max() < 0.15


@pytest.mark.parametrize("preset", ["compact", "paper"])
@pytest.mark.parametrize("switch", ["spatial_attention", "temporal_attention", "scene_queries"])
@pytest.mark.parametrize("on", [True, False])
def test_an_ablation_cuts_just_its_own_path(tiny, shard, preset, switch, on):
    networks = PerceptionNetworks(tiny(preset, network={switch: on}).network).eval()
    torch.nn.init.normal_(networks.map.mask_query[-1].weight)
    (piece,) = stretches([shard], 2, 1, 0)
    batch = batched(frozen_walks(networks, [piece], CPU, 0))
    batch["fine"].requires_grad_()
    out = unroll(networks, batch)[0]
    last = out.features[-1].square().mul(torch.randn(out.features.shape[1:])).sum()
    (gradient,) = torch.autograd.grad(last, batch["fine"], materialize_grads=True)
    in_use = {
        "spatial_attention": gradient[-1].any(),
        "temporal_attention": gradient[0].any(),
        "scene_queries": out.query_offsets.any(),
    }
    assert in_use[switch] == on


def test_weights_of_another_cell_size_are_refused_by_name(tiny, frames, tmp_path):
    start, config = tmp_path / "start", tiny("compact", network={"cell_m": 0.2})
    network = tiny("compact").network
    Weights(network, PerceptionNetworks(network).arrays()).save(start)
    with pytest.raises(InputError, match=r"its cell_m is 0\.25, not 0\.2"):
        train_perception(config, [frames], tmp_path, tmp_path / "out", CPU, start)
    plainer = tiny("compact", network={"context": False})
    with pytest.raises(InputError, match="its context is true, not false"):
        train_perception(plainer, [frames], tmp_path, tmp_path / "out", CPU, start)
    with pytest.raises(InputError, match="its image_size is 96, not 288"):
        train_perception(PerceptionConfig.named("compact"), [frames], tmp_path, start, CPU)


def test_two_ranks_train_one_model_from_different_batches(tiny, frames, tmp_path):
    config = tiny("compact")
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(config.model_dump(mode="json")))
    torchrun = "-m torch.distributed.run --nproc-per-node 2 --standalone --local-addr 127.0.0.1"
    train = "-m scout train perception --config tiny.yaml --checkpoints progress --out two"
    command = [sys.executable, *torchrun.split(), *train.split(), "--frames", frames]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert "map_miou" in json.loads(done.stdout)
    train_perception(config, [frames], tmp_path / "alone", tmp_path / "one", CPU)
    torch.manual_seed(config.seed)
    name = "image.static_queries.weight"
    initial = PerceptionNetworks(config.network).arrays()[name]
    one, two = (Weights.load(tmp_path / it).tensors[name] - initial for it in ("one", "two"))
    assert 0.3 < np.corrcoef(one.ravel(), two.ravel())[0, 1] < 0.99


def test_workers_make_the_same_walks_as_one_process(tiny, shard):
    networks = PerceptionNetworks(tiny("compact").network).eval()
    pieces = stretches([shard], 2, 2, 0)
    alone, helped = (frozen_walks(networks, pieces, replace(CPU, workers=it), 0) for it in (0, 2))
    torch.testing.assert_close(helped, alone, rtol=0, atol=0)
