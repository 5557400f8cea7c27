import math

import numpy as np
import pytest

from scout.core.categories import CATEGORY_INDEX, HELD
from scout.core.goal import Goal, TaskType
from scout.networks.config import NetworkConfig
from scout.rollout.tasks import TaskSpec, load_episode
from scout.rollout.truth import pixel_labels, true_view
from scout.scene.outlines import enlarged
from scout.scene.window import Window
from scout.training.episodes import record_agent, record_experts
from scout.training.image_batches import ImageBatches
from scout.training.map_labels import MapLabels
from scout.training.shards import Shard, ShardWriter
from scout.training.tallies import Overlaps, precision_keeping
from scout.training.views import facing, walk
from scout.worlds.generated.tasks import scenario_for
from scout.worlds.simulator import Simulator
from scout.worlds.world import TrueView


@pytest.fixture
def at_the_bread():
    sim = Simulator()
    sim.reset(scenario_for(Goal(TaskType.PICK_AND_PLACE, "Bread", "Fridge"), seed=0))
    bread = next(thing for thing in sim.things if thing.category == "Bread")
    sim.teleport(facing(bread.shape.corners.mean(0), sim.free_cells, np.random.default_rng(1)))
    return sim, bread


def test_a_cell_keeps_its_label_until_it_is_seen_without_the_object(at_the_bread):
    (sim, bread), labels = at_the_bread, MapLabels()
    towards = sim.viewpoint
    away = type(towards)(towards.pose.turned(math.pi), towards.tilt_rad, towards.height_m)

    def cells_with_bread(viewpoint):
        sim.teleport(viewpoint)
        labels.add(true_view(TrueView.of(sim), 72), Window(NetworkConfig(), sim.camera, viewpoint))
        return labels.present[..., CATEGORY_INDEX["Bread"]].sum()

    seen = cells_with_bread(towards)
    assert 0 < seen == cells_with_bread(towards)
    sim.things.remove(bread)
    assert cells_with_bread(away) == seen
    assert cells_with_bread(towards) == 0


def test_a_held_object_is_labelled_as_held_and_as_what_it_is(at_the_bread):
    sim, bread = at_the_bread
    sim.take(bread)
    labels = pixel_labels(TrueView.of(sim), 72)
    held = labels.category == CATEGORY_INDEX[HELD]
    assert held.any()
    assert np.array_equal(labels.held_category, held * CATEGORY_INDEX["Bread"])


def test_a_box_holds_its_objects_pixels_in_mirrored_crops_too(tiny, shard):
    batches = ImageBatches([shard], tiny("compact", image={"batch": 12, "crop_size": 64}).image)
    batch = batches.draw(np.random.default_rng(0))
    points = batch["directions"] * batch["depth_m"][..., None]
    points[..., 2] += batch["height_m"][:, None, None]
    boxes = batch["boxes"][np.arange(len(points))[:, None, None], batch["instance"].long()]
    inside = ((boxes[..., 0, :] - 0.15 < points) & (points < boxes[..., 1, :] + 0.15)).all(-1)
    assert inside[batch["posed"][:, None, None] & (batch["category"] > 2)].float().mean() > 0.95


def test_true_outlines_restore_the_pixels_that_blocks_lose(at_the_bread):
    labels = pixel_labels(TrueView.of(at_the_bread[0]), 72)
    blocky, redrawn = (enlarged(labels.instance, it, 288, 288) for it in (None, labels.outlines))
    assert (redrawn != labels.full_instance).sum() < (blocky != labels.full_instance).sum() / 10


def test_a_walk_takes_away_only_loose_things_that_have_shown(at_the_bread):
    sim, shown = at_the_bread[0], set()
    before = set(sim.things)
    for _ in walk(sim, 40, np.random.default_rng(0)):
        shown |= {sim.things[index] for index in np.unique(sim.frame.things) if index >= 0}
    assert set() < before - set(sim.things) <= {it for it in shown if it.pickupable}


def test_whole_episodes_are_recorded_frame_by_frame(alfred, rooms, tmp_path):
    spec = TaskSpec(alfred=alfred, rooms=rooms, split="train", episode=0)
    writer = ShardWriter(NetworkConfig())
    record_experts([spec], writer, None)
    record_agent([spec], writer, None, 5, None)
    writer.save(tmp_path / "frames")
    shard = Shard(tmp_path / "frames")
    expert, agent = shard.walks()
    assert len(expert) == load_episode(spec).expert_length + 1
    assert 5 <= len(agent) <= 7
    assert shard.viewpoint(expert[0]) == shard.viewpoint(agent[0]) != shard.viewpoint(agent[-1])
    assert shard.columns["held_category"][expert].any()


def test_figures_count_what_they_say():
    tally = Overlaps()
    tally.add_labels(np.array([5, 5, 6, 0, 9]), np.array([5, 6, 6, 6, 0]))
    assert tally.ious() == {5: 1 / 2, 6: 1 / 3}
    beliefs, free = np.array([9, 8, 7, 6, 5, 1]), np.array([1, 0, 1, 1, 0, 1], bool)
    assert precision_keeping(0.6, beliefs, free) == 3 / 4
