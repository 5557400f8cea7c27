import math
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from scout.alfred.conventions import MAX_FAILURES
from scout.core.action import Verb
from scout.core.errors import InputError, SetupError
from scout.core.geometry import Camera, Pose2D, Viewpoint, transform_points
from scout.core.goal import TaskType
from scout.rollout.environment import STOP, VERBS
from scout.rollout.tasks import TaskSpec, load_episode
from scout.worlds.generated.solver import solve
from scout.worlds.generated.tasks import generate_task
from scout.worlds.simulator import Simulator

ID = "scout.rollout.environment:Scout-v0"
TURN = {"verb": VERBS.index(Verb.ROTATE_LEFT)}


def small(**arguments):
    return gymnasium.make(ID, image_size=(64, 48), **arguments)


@pytest.mark.filterwarnings("error")
def test_gymnasiums_own_checker_has_no_complaint():
    check_env(small(render_mode="rgb_array").unwrapped)


def test_the_agent_sees_only_the_image_and_the_instruction():
    env = small(render_mode="rgb_array")
    observation, info = env.reset(seed=3)
    assert (set(observation), info) == ({"rgb", "instruction"}, {})
    assert observation["instruction"] == generate_task(3).instruction.text
    assert observation["rgb"].shape == (48, 64, 3)
    assert np.array_equal(env.render(), observation["rgb"])


@pytest.mark.parametrize("task_type", [TaskType.COOL, TaskType.LOOK_IN_LIGHT])
def test_an_expert_earns_the_whole_reward(task_type):
    env, task = gymnasium.make(ID, task_type=task_type.value), generate_task(1, task_type)
    plan = solve(Simulator(), task.scenario, task.goal)
    env.reset(seed=1)
    steps = [env.step({"verb": VERBS.index(it.verb), "mask": it.mask}) for it in plan]
    assert not any(terminated or truncated for _, _, terminated, truncated, _ in steps)
    assert sum(step[1] for step in steps) == pytest.approx(1)
    _, reward, terminated, truncated, info = env.step({"verb": STOP})
    assert (reward, terminated, truncated) == (1, True, False)
    assert (info["success"], info["steps"], info["failures"]) == (True, len(plan), 0)


def test_the_tenth_failure_terminates():
    env = small()
    env.reset(seed=0)
    miss = {"verb": VERBS.index(Verb.PICK_UP), "mask": np.zeros((48, 64))}
    endings = [env.step(miss)[1:4] for _ in range(MAX_FAILURES)]
    assert endings == [(0, False, False)] * (MAX_FAILURES - 1) + [(0, True, False)]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(TURN)


def test_the_step_limit_truncates():
    env = small(max_steps=2)
    env.reset(seed=0)
    assert [env.step(TURN)[2:4] for _ in range(2)] == [(False, False), (False, True)]


@pytest.mark.parametrize(
    ("mode", "options"), [("sync", {}), ("async", {"context": "spawn"})], ids=["sync", "async"]
)
def test_vector_environments_match_single_ones(mode, options):
    envs, single = gymnasium.make_vec(ID, 2, mode, options, image_size=(64, 48)), small()
    for seed in (0, 7):
        batch, _ = envs.reset(seed=seed)
        second, _ = single.reset(seed=seed + 1)
        assert batch["instruction"][1] == second["instruction"]
        assert np.array_equal(batch["rgb"][1], second["rgb"])
    assert envs.step(envs.action_space.sample())[1].shape == (2,)
    envs.close()


@pytest.mark.filterwarnings("ignore")
def test_a_fork_after_rendering_is_refused_instead_of_hanging():
    small().reset(seed=0)
    envs = gymnasium.make_vec(ID, 1, "async", {"context": "fork"}, image_size=(64, 48))
    with pytest.raises(SetupError, match="spawn"):
        envs.reset(seed=0)
    envs.close(terminate=True)


def test_a_fresh_process_makes_async_environments_without_torch():
    script = f"""
import sys, gymnasium
envs = gymnasium.make_vec({ID!r}, 1, "async", text="put an apple in the fridge")
print(envs.reset(seed=0)[0]["instruction"][0])
gymnasium.make({ID!r}, text="put an apple in the fridge").reset()
print("torch" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines() == ["put an apple in the fridge", "False"]


def test_an_alfred_episode_comes_with_its_steps(alfred, rooms):
    env = small(split="valid_seen", alfred=alfred, rooms=rooms)
    observation, _ = env.reset(options={"episode": 5})
    told = load_episode(TaskSpec(alfred=alfred, split="valid_seen", episode=5)).instruction
    assert observation["instruction"].split("\n") == [told.text, *told.steps]
    assert observation in env.observation_space


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"task_type": "juggle"}, "juggle"),
        ({"room_kind": "garage"}, "garage"),
        ({"image_size": (0, 10)}, "pixels"),
        ({"text": "put an apple in the fridge", "split": "train"}, "or split"),
        ({"text": "put an apple in the fridge", "room": "absent.glb"}, "absent.glb"),
    ],
)
def test_bad_arguments_are_refused_by_name(arguments, cause):
    with pytest.raises(InputError, match=cause):
        gymnasium.make(ID, **arguments).reset()


def test_a_mask_of_the_wrong_size_is_an_error_not_a_failure():
    env = small()
    env.reset(seed=0)
    with pytest.raises(InputError, match=r"\(48, 64\)"):
        env.step({"verb": VERBS.index(Verb.OPEN), "mask": np.ones((64, 48))})


@pytest.mark.parametrize("seed", range(4))
def test_any_camera_at_any_pose_sees_the_floor_where_it_is(seed):
    rng, scenario = np.random.default_rng(seed), generate_task(seed).scenario
    width, height = rng.integers(40, 200, 2).tolist()
    camera = Camera(width, height, *rng.uniform(60, 120, 2), width * 0.45, height * 0.55)
    x, y = 0.25 * np.mean(sorted(scenario.room.free_cells), axis=0)
    viewpoint = Viewpoint(Pose2D(x, y, rng.uniform(0, math.tau)), *rng.uniform(0.8, 1.3, 2))
    sim = Simulator(camera)
    sim.reset(scenario)
    sim.teleport(viewpoint)
    floor = sim.frame.things == [it.category for it in sim.things].index("Floor")
    seen = camera.rays()[floor] * sim.frame.depth_m[floor, None]
    assert floor.mean() > 0.1
    assert np.abs(transform_points(viewpoint.world_from_optical(), seen)[:, 2]).max() < 0.005
