"""Reads episodes from an ALFRED checkout."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scout.alfred import schema
from scout.alfred.conventions import (
    CAMERA_ABOVE_AGENT_M,
    IMAGE_SIZE,
    pose_from_unity,
    viewpoint_from_unity,
)
from scout.core.action import Action, Verb
from scout.core.arrays import Array, Mask
from scout.core.errors import InputError
from scout.core.files import reading
from scout.core.geometry import Viewpoint
from scout.core.goal import Goal, Instruction

TEST_SPLITS = ("tests_seen", "tests_unseen")  # their files hold no goal and no plan
SPLITS = ("train", "valid_seen", "valid_unseen", *TEST_SPLITS)

_TASK_FOLDER = re.compile(r"(?:\w+-){4}(\d+)")  # type, object, carrier, receptacle, room


@dataclass(frozen=True)
class Setup:
    """Where an episode puts the robot and the objects. Heights are above Unity's origin."""

    start: Viewpoint
    objects: tuple[tuple[str, str, Array], ...]  # ALFRED's name, its id and a 4x4 pose
    toggles: dict[str, bool]


class ExpertStep(NamedTuple):
    action: Action  # with the mask that Unity recorded
    target: str  # the id of the object that it acts on; empty for a motion


@dataclass(frozen=True)
class Episode:
    """One annotation of one trajectory. The file is read when it is first needed."""

    path: Path
    annotation: int

    @property
    def task_id(self) -> str:
        return self.path.parent.name

    @property
    def id(self) -> str:
        return f"{self.task_id}/{self.annotation}"

    @cached_property
    def room_name(self) -> str:
        named = _TASK_FOLDER.fullmatch(self.path.parent.parent.name)
        return f"FloorPlan{named[1] if named else self.scene().scene_num}"

    @cached_property
    def instruction(self) -> Instruction:
        annotations = schema.read_as(schema.Words, self.path).annotations
        if self.annotation >= len(annotations):
            raise InputError(f"{self.path}: annotation {self.annotation} is missing")
        words = annotations[self.annotation]
        return Instruction(words.task_desc, words.high_descs)

    @property
    def goal(self) -> Goal:
        return self._answer[0]

    @property
    def expert_length(self) -> int:
        return self._answer[1]

    @cached_property
    def _answer(self) -> tuple[Goal, int]:
        answer = schema.read_as(schema.Answer, self.path)
        return Goal(answer.task_type, **answer.pddl_params.model_dump()), len(answer.steps)

    def scene(self) -> schema.Scene:
        return schema.read_as(schema.SceneFile, self.path).scene

    def setup(self) -> Setup:
        scene = self.scene()
        at = scene.init_action
        return Setup(
            viewpoint_from_unity(at.x, at.z, at.rotation, at.horizon, at.y + CAMERA_ABOVE_AGENT_M),
            tuple(map(_placed_object, scene.object_poses)),
            {toggle.objectType: toggle.isOn for toggle in scene.object_toggles},
        )

    def expert_plan(self) -> list[ExpertStep]:
        return [
            ExpertStep(Action(step.verb, _mask(step.runs)), step.receptacle_id or step.object_id)
            for step in schema.read_as(schema.Plan, self.path).steps
        ]

    def expert_pick_ups(self) -> list[tuple[str, str]]:
        """The category of each object that the expert picks up, and of what it first lay on."""
        first: dict[str, tuple[str, str]] = {}
        for it in schema.read_as(schema.Outline, self.path).deeds:
            if it.verb == Verb.PICK_UP:
                whole = "|".join(it.object_id.split("|")[:4])  # a slice's id goes on from there
                first.setdefault(whole, (it.category, it.source))
        return list(first.values())

    def expert_actions(self) -> list[Action]:
        return [step.action for step in self.expert_plan()]


def load_split(alfred: Path, split: str) -> list[Episode]:
    if split not in SPLITS:
        raise InputError(f"unknown split {split!r}: choose one of {', '.join(SPLITS)}")
    index = alfred / "data" / "splits" / "oct21.json"
    folder = alfred / "data" / "json_2.1.0" / split
    with reading(index):
        entries = schema.read_as(schema.Splits, index).root[split]
    return [Episode(folder / it.task / "traj_data.json", it.repeat_idx) for it in entries]


def load_free_cells(alfred: Path, room_name: str, step_m: float) -> frozenset[tuple[int, int]]:
    """ALFRED's reachable points."""
    path = alfred / "gen" / "layouts" / f"{room_name}-layout.npy"
    with reading(path), path.open("rb") as file:
        points = np.lib.format.read_array(file)
        if points.shape[1:] != (2,) or not points.size or not np.isfinite(points).all():
            raise ValueError("not a list of (x, z) points")
        return frozenset((round(z / step_m), round(-x / step_m)) for x, z in points.tolist())


def _placed_object(entry: schema.ObjectPose) -> tuple[str, str, Array]:
    name, position = entry.objectName, entry.position.model_dump()
    place = "|".join(f"{position[axis]:+06.2f}" for axis in "xyz")
    pose = pose_from_unity(position, entry.rotation.model_dump())
    return name, f"{name.partition('_')[0]}|{place}", pose


def _mask(runs: list[tuple[int, int]] | None) -> Mask | None:
    if runs is None:
        return None
    mask = np.zeros(IMAGE_SIZE * IMAGE_SIZE, bool)
    for start, length in runs:
        mask[start : start + length] = True
    return mask.reshape(IMAGE_SIZE, IMAGE_SIZE)
