"""Reads episodes from an ALFRED checkout."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from scout.alfred.conventions import CAMERA_ABOVE_AGENT_M, IMAGE_SIZE, pose_from_unity
from scout.core.action import Action, Verb
from scout.core.arrays import Array, Mask
from scout.core.errors import InputError
from scout.core.files import read_json, reading
from scout.core.geometry import Pose2D, Viewpoint, wrap_angle
from scout.core.goal import Goal, Instruction, TaskType

SPLITS = ("train", "valid_seen", "valid_unseen")


@dataclass(frozen=True)
class Setup:
    """Where an episode puts the robot and the objects. Heights are above Unity's origin."""

    start: Viewpoint
    objects: tuple[tuple[str, str, Array], ...]  # ALFRED's name, its id and a 4x4 pose
    toggles: dict[str, bool]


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

    @property
    def room_name(self) -> str:
        return f"FloorPlan{self.path.parents[1].name.rpartition('-')[2]}"

    @property
    def instruction(self) -> Instruction:
        return self._summary[0]

    @property
    def goal(self) -> Goal:
        return self._summary[1]

    @property
    def expert_length(self) -> int:
        return self._summary[2]

    @cached_property
    def _summary(self) -> tuple[Instruction, Goal, int]:
        data = read_json(self.path)
        with reading(self.path):
            words = data["turk_annotations"]["anns"][self.annotation]
            return (
                Instruction(words["task_desc"], tuple(words["high_descs"])),
                Goal(TaskType(data["task_type"]), **data["pddl_params"]),
                len(data["plan"]["low_actions"]),
            )

    def setup(self) -> Setup:
        with reading(self.path):
            scene = read_json(self.path)["scene"]
            start = scene["init_action"]
            pose = Pose2D(start["z"], -start["x"], wrap_angle(-math.radians(start["rotation"])))
            return Setup(
                Viewpoint(pose, math.radians(start["horizon"]), start["y"] + CAMERA_ABOVE_AGENT_M),
                tuple(_placed_object(entry) for entry in scene["object_poses"]),
                {toggle["objectType"]: toggle["isOn"] for toggle in scene["object_toggles"]},
            )

    def expert_actions(self) -> list[Action]:
        """The expert's plan, with the masks that Unity recorded."""
        with reading(self.path):
            steps = [
                step["discrete_action"] for step in read_json(self.path)["plan"]["low_actions"]
            ]
            return [
                Action(Verb(step["action"].partition("_")[0]), _mask(step["args"].get("mask")))
                for step in steps
            ]


def load_split(alfred: Path, split: str) -> list[Episode]:
    if split not in SPLITS:
        raise InputError(f"unknown split {split!r}: choose one of {', '.join(SPLITS)}")
    index = alfred / "data" / "splits" / "oct21.json"
    folder = alfred / "data" / "json_2.1.0" / split
    with reading(index):
        return [
            Episode(folder / entry["task"] / "traj_data.json", entry["repeat_idx"])
            for entry in read_json(index)[split]
        ]


def load_free_cells(alfred: Path, room_name: str, step_m: float) -> frozenset[tuple[int, int]]:
    """ALFRED's reachable points."""
    path = alfred / "gen" / "layouts" / f"{room_name}-layout.npy"
    with reading(path):
        return frozenset((round(z / step_m), round(-x / step_m)) for x, z in np.load(path).tolist())


def _placed_object(entry: dict[str, Any]) -> tuple[str, str, Array]:
    name, position = entry["objectName"], entry["position"]
    place = "|".join(f"{position[axis]:+06.2f}" for axis in "xyz")
    return name, f"{name.partition('_')[0]}|{place}", pose_from_unity(position, entry["rotation"])


def _mask(runs: list[list[int]] | None) -> Mask | None:
    if runs is None:
        return None
    mask = np.zeros(IMAGE_SIZE * IMAGE_SIZE, bool)
    for start, length in runs:
        mask[start : start + length] = True
    return mask.reshape(IMAGE_SIZE, IMAGE_SIZE)
