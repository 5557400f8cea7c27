import math
from dataclasses import replace

import numpy as np
import pytest

from scout.core.action import Observation
from scout.core.categories import CATEGORIES, FIRST_OBJECT
from scout.core.geometry import Pose2D, Viewpoint
from scout.rollout.truth import true_view
from scout.scene.objects import FrameObjects
from scout.scene.parallax import Keyframes, triangulated
from scout.training.views import stills
from scout.worlds.generated.tasks import generate_task
from scout.worlds.simulator import ALFRED_CAMERA, Simulator
from scout.worlds.world import TrueView


def observed(sim):
    return Observation(0, sim.frame.rgb.copy(), sim.camera, sim.viewpoint)


def misjudged(truth, rng):
    """True objects, each a tenth or so too near or too far."""
    logits = np.eye(len(CATEGORIES), dtype=np.float32)[truth.category]
    objects = FrameObjects.of_patches(truth.category, truth.edge, logits, truth.points)
    gains = np.exp(rng.choice([-0.12, 0.12], len(objects.areas)))
    return replace(truth, depth_m=truth.depth_m * objects.painted(gains, 1), objects=objects)


@pytest.mark.parametrize("seed", range(3))
def test_a_step_corrects_depths_at_any_yaw_and_knows_where_it_has(seed):
    sim, rng, errors, sureness = Simulator(), np.random.default_rng(seed), [], []
    sim.reset(generate_task(seed).scenario)
    for _ in stills(sim, 8, rng):
        keyframes, start = Keyframes(), sim.viewpoint
        start = replace(start, pose=start.pose.turned(rng.uniform(-0.4, 0.4)))
        for viewpoint in (start, replace(start, pose=start.pose.advanced(0.2).turned(0.05))):
            sim.teleport(viewpoint)
            pair = keyframes.add(observed(sim))
        truth = true_view(TrueView.of(sim), 72)
        view = triangulated(misjudged(truth, rng), pair)
        for row in np.flatnonzero(view.objects.logits.argmax(1) >= FIRST_OBJECT):
            pixels = view.objects.numbers == row + 1
            errors.append(abs(np.log(view.depth_m / truth.depth_m)[pixels].mean()))
            sureness.append(view.sureness[row])
    errors, sure = np.array(errors), np.array(sureness) > 0.7
    assert np.median(errors) < 0.06
    assert np.median(errors[sure]) < min(0.03, np.median(errors[~sure]))


def test_with_no_pair_or_a_blank_picture_depths_stay():
    sim, rng = Simulator(), np.random.default_rng(0)
    sim.reset(generate_task(0).scenario)
    next(stills(sim, 1, rng))
    view, keyframes = misjudged(true_view(TrueView.of(sim), 72), rng), Keyframes()
    blank = replace(observed(sim), rgb=np.zeros_like(sim.frame.rgb))
    behind = replace(sim.viewpoint, pose=sim.viewpoint.pose.advanced(-0.25))
    for pair in (keyframes.add(replace(blank, viewpoint=behind)), keyframes.add(blank)):
        after = triangulated(view, pair)
        assert np.allclose(after.depth_m, view.depth_m, rtol=1e-4)
        assert after.sureness.max() < 0.1


def test_a_frame_is_paired_with_the_last_that_is_far_enough_with_no_turn_since():
    keyframes, rgb = Keyframes(), np.zeros((300, 300, 3), np.uint8)

    def earlier_x(x, yaw_rad=0.0):
        viewpoint = Viewpoint(Pose2D(x, 0, yaw_rad), 0.5, 1.5)
        pair = keyframes.add(Observation(0, rgb, ALFRED_CAMERA, viewpoint))
        return pair and pair.earlier.observation.viewpoint.pose.x

    crawl = [earlier_x(centimetres / 100) for centimetres in range(0, 35, 5)]
    assert crawl == [None, None, None, 0, 0, 0, 0.15]
    assert earlier_x(0.6) == 0.3
    assert earlier_x(0.6, math.pi / 2) is None
    assert earlier_x(0.6) is None
    assert earlier_x(5) is None
