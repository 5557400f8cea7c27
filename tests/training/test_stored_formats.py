"""Version 1 of the frames, the weights and the checkpoints still opens."""

import json

import numpy as np
import torch
from safetensors.numpy import save_file

from scout.core.categories import CATEGORIES
from scout.networks.config import NetworkConfig
from scout.networks.perception import PerceptionNetworks
from scout.rollout.truth import robot_fits
from scout.runtime.weights import Weights
from scout.scene.window import Window
from scout.training import checkpoints
from scout.training.image_batches import frame_sample, stacked
from scout.training.shards import Shard

OLD_CONFIG = '{"backbone": "resnet10t", "image_size": 96, "cell_m": 0.25}'


def unlayered(tensors):
    return {name.replace("layers.0.", ""): np.asarray(it) for name, it in tensors.items()}


def test_frames(shard, tmp_path):
    kept = "walk_step viewpoint intrinsics category depth_m edge reach fits root_area jpeg"
    columns = {name: shard.columns[name] for name in [*kept.split(), "jpeg_offsets"]}
    windows = [Window(NetworkConfig(), shard.camera(n), shard.viewpoint(n)) for n in range(5)]
    fits = np.array([robot_fits(shard.free_cells(0), it.cells / 4) > 0.5 for it in windows])
    header = {"format": "scout-frames", "version": "1"}
    save_file(columns | {"window_fits": fits}, tmp_path / "old", header)
    old = Shard(tmp_path / "old")
    assert old.walks() == shard.walks() == [range(3, 5)]
    assert np.array_equal(robot_fits(old.free_cells(4), windows[4].cells / 4) > 0.5, fits[4])
    assert np.isnan(old.boxes(0)).all()
    assert stacked([frame_sample(old, 0)])["same_object"].any(-1).all()


def test_weights(tmp_path):
    arrays = PerceptionNetworks(NetworkConfig.model_validate_json(OLD_CONFIG)).arrays()
    header = {"format": "scout-perception", "version": "1", "config": OLD_CONFIG}
    save_file(unlayered(arrays), tmp_path / "old", header | {"categories": json.dumps(CATEGORIES)})
    old = Weights.load(tmp_path / "old")
    opened = PerceptionNetworks.of(old.config, old.tensors).arrays()
    assert all(np.array_equal(opened[name], it) for name, it in arrays.items())


def test_a_checkpoint(tmp_path):
    config = NetworkConfig.model_validate_json(OLD_CONFIG)
    old, new = PerceptionNetworks(config), PerceptionNetworks(config)
    stored = unlayered(torch.nn.ModuleList([old.map, old.short_term]).state_dict())
    save_file(
        stored, tmp_path / "old", {"format": "scout-training-state", "version": "1", "step": "7"}
    )
    model = torch.nn.ModuleDict({"map": new.map, "short_term": new.short_term})
    optimizer = torch.optim.AdamW(model.parameters())
    assert checkpoints.restore(tmp_path / "old", model, [optimizer], {"cell_m": 0.25}) == 7
    assert all(map(torch.equal, old.map.parameters(), new.map.parameters()))
