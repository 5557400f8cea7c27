from pathlib import Path

import numpy as np
import pytest

from scout.alfred.episodes import Episode
from scout.alfred.metrics import EpisodeScore
from scout.core.action import Result, TaskReport
from scout.core.goal import Goal, TaskType
from scout.evaluation.causes import Cause, cause_of
from scout.evaluation.jobs import jobs_for
from scout.evaluation.records import Key, Record
from scout.evaluation.replays import some_failures
from scout.evaluation.settings import EvalSettings
from scout.evaluation.summary import interval, summary_of
from scout.rollout.own_agent import AgentName
from scout.rollout.session import Rollout, Trace

GOAL = Goal(TaskType.PICK_AND_PLACE, "Apple", "Fridge")
BUMP, MISS = "MoveAhead: the way is blocked", "PickupObject: the mask selects nothing"


def settings(**changes):
    return EvalSettings(Path(), Path(), ("train",), **changes)


def record(episode, success, **more):
    score = vars(EpisodeScore(success, int(success), 1, 10, 0, 10))
    about = {"id": f"trial{episode}/0", "room": "", "task_type": GOAL.task_type, "split": "train"}
    ending = {"result": "succeeded", "message": "", "actions": (), "targets": ()}
    return Record(episode=episode, **score | about | ending | more)


@pytest.mark.parametrize(
    ("parsed", "trace", "cause"),
    [
        (Goal(GOAL.task_type, "Tomato", "Fridge"), Trace(refusals=(BUMP,) * 10), Cause.LANGUAGE),
        (GOAL, Trace(refusals=(BUMP,) * 6 + (MISS,) * 4, not_found=("Apple",)), Cause.COLLISION),
        (GOAL, Trace(refusals=(BUMP,) * 9, not_found=("Apple",)), Cause.NOT_FOUND),
        (GOAL, Trace(refusals=(BUMP,) * 4 + (MISS,) * 6), Cause.INTERACTION),
        (None, Trace(), Cause.INTERACTION),
    ],
)
def test_a_failure_gets_the_first_cause_that_applies(parsed, trace, cause):
    rollout = Rollout(record(0, False).score, TaskReport(Result.EPISODE_OVER, ""), trace)
    assert cause_of(rollout, GOAL, parsed) is cause


def test_intervals_cover_the_true_rate_when_annotations_fail_together():
    rng, covered = np.random.default_rng(0), []
    for _ in range(500):
        annotations, done = rng.integers(3, 7, 40), rng.random(40) < 0.6
        low, high = interval(100 * np.average(done, weights=annotations), annotations)
        covered.append(low <= 60 <= high)
    assert 0.92 < np.mean(covered) < 0.98


def test_a_few_successes_are_not_certainty():
    low, high = interval(100.0, [1, 1, 1])
    assert low < 60 < high == 100


def test_seeds_give_a_mean_and_a_sample_standard_deviation():
    records = [record(n, n < seed + 1, seed=seed) for seed in range(3) for n in range(4)]
    summary = summary_of(records, settings(seeds=(0, 1, 2)))
    by_seed = {"0": 25, "1": 50, "2": 75}
    assert summary["over_seeds"]["sr"] == {"mean": 50, "std": 25, "by_seed": by_seed}


def test_a_trajectorys_masks_count_once_and_its_episodes_each():
    masks = {"mask_ious": (("PickupObject", 0.2), ("PutObject", 0.9)), "own_masks_success": True}
    records = [record(n, False, id=f"trial/{n}", cause="Blocked", **masks) for n in range(3)]
    summary = summary_of(records, settings(expert=True))
    assert (summary["causes"], summary["own_masks"]["sr"]) == ({"Blocked": 3}, 100)
    assert summary["own_masks"]["iou"] == {"masks": 2, "median": 0.55, "at_least_half": 50}


@pytest.mark.parametrize(
    ("who", "attempts"), [({"expert": True}, 1), ({}, 3), ({"agent": AgentName("a:B", Path())}, 6)]
)
def test_an_attempt_that_would_go_the_same_way_is_made_once(who, attempts):
    episodes = [(Key("train", n, s), Episode(Path("a"), n)) for n in range(3) for s in range(2)]
    jobs = jobs_for(settings(**who), episodes)
    assert (len(jobs), sum(len(job.keys) for job in jobs)) == (attempts, 6)


def test_the_default_replays_show_different_causes():
    records = [record(n, False, cause=cause) for n, cause in enumerate("AAABC")] + [record(5, True)]
    assert [key.episode for key in some_failures(records, 3, ())] == [0, 3, 4]
