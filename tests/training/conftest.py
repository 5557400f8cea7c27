import numpy as np
import pytest

from scout.training.config import PerceptionConfig
from scout.training.rigs import Rig
from scout.training.shards import Shard, ShardWriter
from scout.training.views import stills, walk
from scout.worlds.generated.tasks import generate_task
from scout.worlds.simulator import Simulator


def changed(config, **sections):
    data = config.model_dump()
    return PerceptionConfig.model_validate(
        data | {name: data[name] | values for name, values in sections.items()}
    )


@pytest.fixture(scope="session")
def tiny():
    """A preset with small sizes, and any other changes."""

    def shrink(preset, **sections):
        config = PerceptionConfig.named(preset)
        network = {"backbone": "resnet10t", "image_size": 96, "pyramid_channels": (16, 16, 16, 16)}
        if config.network.dense_grid:
            network |= {"window_rows": 24, "window_columns": 24, "cell_m": 0.5, "layers": 2}
            network |= {"planner_backbone": "test_resnet", "heads": 2}
        else:
            network |= {
                "context": True,
                "object_queries": 12,
                "object_channels": 16,
                "tallies": True,
                "recall": True,
                "parallax": True,
            }
        loop = {"batch": 1, "learning_rate": 0.03}
        small = changed(
            config,
            network=network | {"scene_channels": 16, "outlines": preset == "compact"},
            image=loop | {"steps": min(config.image.steps, 4), "pretrained": False},
            map=loop | {"steps": 4, "length": 2},
        )
        return changed(small, **sections)

    return shrink


@pytest.fixture(scope="session")
def frames(tiny, tmp_path_factory):
    """A folder as `scout collect` writes it, with the same few frames in both parts."""
    sim, rng = Simulator(), np.random.default_rng(0)
    writer, rig = ShardWriter(tiny("compact").network), Rig.random(rng)
    sim.change_lens(rig.camera)
    sim.reset(generate_task(0).scenario)
    for _ in stills(sim, 3, rng, rig):
        writer.add(sim)
    for step, _ in enumerate(walk(sim, 2, rng, rig)):
        writer.add(sim, step)
    folder = tmp_path_factory.mktemp("frames")
    for part in ("train", "held_out"):
        writer.save(folder / part / "room.safetensors")
    return folder


@pytest.fixture
def shard(frames):
    return Shard(frames / "train/room.safetensors")
