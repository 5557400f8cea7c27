"""The built-in simulator as a Gymnasium environment.

`gymnasium.make("scout.rollout.environment:Scout-v0")` imports this module, which registers it.
"""

import os
import string
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import read_from_shared_memory

from scout.alfred.conventions import FIELD_OF_VIEW_RAD, IMAGE_SIZE, MAX_FAILURES, MAX_STEPS
from scout.alfred.episodes import load_split
from scout.core.action import Action, Verb
from scout.core.arrays import Bytes
from scout.core.errors import InputError, SetupError
from scout.core.geometry import Camera
from scout.core.goal import TaskType
from scout.core.grid import MOTIONS
from scout.rollout.session import Session
from scout.rollout.tasks import Task, TaskSpec, alfred_folder, load_task
from scout.worlds.generated.tasks import generate_task

VERBS = tuple(Verb)
STOP = len(VERBS)
MAX_IMAGE_SIDE = 4096
_MAX_TEXT = 2048
Fields = dict[str, Any]


class _SharedText(spaces.Text):
    """AsyncVectorEnv reads shared memory once, so plain Text would never change there."""


class _LiveTexts(Sequence[str]):
    def __init__(self, read: Callable[[], Any]) -> None:
        self._read = read

    def __getitem__(self, index: Any) -> Any:
        return self._read()[index]

    def __len__(self) -> int:
        return len(self._read())

    def __deepcopy__(self, _memo: object) -> tuple[str, ...]:
        return tuple(self._read())


@read_from_shared_memory.register(_SharedText)
def _live_texts(space: _SharedText, shared_memory: Any, n: int = 1) -> _LiveTexts:
    return _LiveTexts(
        partial(read_from_shared_memory.dispatch(spaces.Text), space, shared_memory, n)
    )


@cache
def _drawing_process() -> int:
    """A forked child inherits the answer, but not the threads that Mesa draws with."""
    return os.getpid()


class ScoutEnv(gymnasium.Env[Fields, Fields]):
    """docs/rooms.md describes the arguments, the spaces and the reward."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(
        self,
        *,
        task_type: str = "",
        room_kind: str = "",
        text: str = "",
        room: Path | str | None = None,
        split: str = "",
        alfred: Path | str | None = None,
        rooms: Path | str | None = None,
        image_size: tuple[int, int] = (IMAGE_SIZE, IMAGE_SIZE),
        camera: Camera | None = None,
        max_steps: int = MAX_STEPS,
        render_mode: str | None = None,
    ) -> None:
        camera = camera or Camera.from_fov(*image_size, FIELD_OF_VIEW_RAD)
        if not all(0 < side <= MAX_IMAGE_SIDE for side in (camera.width, camera.height)):
            raise InputError(f"an image's sides must be 1 to {MAX_IMAGE_SIDE} pixels")
        if task_type and task_type not in list(TaskType):
            raise InputError(f"task_type is one of {', '.join(TaskType)}, not {task_type!r}")
        if bool(task_type or room_kind) + bool(text or room) + bool(split) > 1:
            raise InputError("give task_type and room_kind, or text and room, or split")
        self._spec = TaskSpec(
            text=text,
            room=_path(room),
            split=split,
            alfred=_path(alfred or os.environ.get("SCOUT_ALFRED")),
            rooms=_path(rooms or os.environ.get("SCOUT_ROOMS")),
        )
        self._task_type, self._room_kind = TaskType(task_type) if task_type else None, room_kind
        self._camera, self._max_steps, self.render_mode = camera, max_steps, render_mode
        self._running = False
        size = (camera.height, camera.width)
        words = _SharedText(_MAX_TEXT, min_length=0, charset=string.printable)
        self.observation_space = spaces.Dict(
            rgb=spaces.Box(0, 255, (*size, 3), np.uint8), instruction=words
        )
        self.action_space = spaces.Dict(
            verb=spaces.Discrete(len(VERBS) + 1), mask=spaces.MultiBinary(size)
        )

    @cached_property
    def session(self) -> Session:
        """Made on first use: a vector environment forks after making one for its spaces."""
        if _drawing_process() != os.getpid():
            fix = 'pass vector_kwargs={"context": "spawn"} to make_vec'
            raise SetupError(f"a process forked from one that has rendered can't render: {fix}")
        return Session(self._max_steps, camera=self._camera)

    def reset(
        self, *, seed: int | None = None, options: Fields | None = None
    ) -> tuple[Fields, Fields]:
        super().reset(seed=seed)
        self.task = self._load(
            int(self.np_random.integers(2**31)) if seed is None else seed, options or {}
        )
        self.session.start(self.task)
        lines = "\n".join((self.task.instruction.text, *self.task.instruction.steps))
        self._instruction = "".join(
            it if it in string.printable else "?" for it in lines[:_MAX_TEXT]
        )
        self._score, self._running = self.session.score(), True
        return self._observation(), {}

    def step(self, action: Fields) -> tuple[Fields, float, bool, bool, Fields]:
        if not self._running:
            raise gymnasium.error.ResetNeeded("the episode is over: call reset")
        session, before, attempt = self.session, self._score, self._decoded(action)
        if attempt:
            session.step(attempt)
        over, goal = not attempt or session.over, self.task.goal
        # Moving changes no goal condition, except that it may bring a lamp into view.
        if over or not (attempt and attempt.verb in MOTIONS) or (goal and goal.toggle_target):
            self._score = session.score()
        score, self._running = self._score, not over
        reward = (score.conditions_met - before.conditions_met) / score.conditions
        if not over:
            return self._observation(), reward, False, False, {}
        terminated = not attempt or score.failures >= MAX_FAILURES
        return (
            self._observation(),
            reward + score.success,
            terminated,
            not terminated,
            asdict(score),
        )

    def render(self) -> Bytes | None:
        return self.session.image.copy() if self.render_mode == "rgb_array" else None

    def _load(self, seed: int, options: Fields) -> Task:
        if self._task_type or self._room_kind:
            made = generate_task(seed, self._task_type, self._room_kind)
            return Task(f"generated/{seed}", made.scenario, made.instruction, made.goal)
        episode = options.get("episode", seed % self._episode_count if self._spec.split else 0)
        return load_task(replace(self._spec, seed=seed, episode=episode))

    @cached_property
    def _episode_count(self) -> int:
        return len(load_split(alfred_folder(self._spec.alfred), self._spec.split))

    def _decoded(self, action: Fields) -> Action | None:
        """None is the stop."""
        number = int(action["verb"])
        if not 0 <= number <= STOP:
            raise InputError(f"a verb is a number from 0 to {STOP}, not {number}")
        if number == STOP:
            return None
        if VERBS[number] in MOTIONS:
            return Action(VERBS[number])
        mask, size = np.asarray(action.get("mask")) != 0, (self._camera.height, self._camera.width)
        if mask.shape != size:
            raise InputError(f"{VERBS[number]} needs a mask of shape {size}, not {mask.shape}")
        return Action(VERBS[number], mask)

    def _observation(self) -> Fields:
        return {"rgb": self.session.image.copy(), "instruction": self._instruction}


def _path(name: Path | str | None) -> Path | None:
    return Path(name) if name else None


gymnasium.register("Scout-v0", entry_point=f"{__name__}:ScoutEnv")
