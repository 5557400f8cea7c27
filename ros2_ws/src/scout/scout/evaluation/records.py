"""One line of `episodes.jsonl`: one episode under one seed."""

from dataclasses import fields
from typing import Any, NamedTuple

from pydantic import BaseModel, NonNegativeInt

from scout.alfred.metrics import EpisodeScore
from scout.core.goal import Goal

ERROR = "error"  # the result of an episode that raised


class Key(NamedTuple):
    split: str
    episode: int  # its index in the split
    seed: int


class Record(BaseModel):
    """Version 1 had only the fields that have no default."""

    episode: NonNegativeInt
    id: str
    room: str
    task_type: str
    success: bool
    conditions_met: NonNegativeInt
    conditions: NonNegativeInt
    steps: NonNegativeInt
    failures: NonNegativeInt
    expert_length: NonNegativeInt
    result: str
    message: str
    split: str = ""
    seed: int = 0
    cause: str = ""  # of a failure
    traceback: str | None = None
    goal: Goal | None = None
    parsed_goal: Goal | None = None  # SCOUT's first reading of the instruction
    refusals: tuple[str, ...] = ()
    not_found: tuple[str, ...] = ()
    own_masks_success: bool | None = None  # these three are the expert's
    own_masks_cause: str | None = None
    mask_ious: tuple[tuple[str, float], ...] | None = None
    actions: tuple[str, ...]
    targets: tuple[str, ...] | None = None
    calls: tuple[dict[str, Any], ...] | None = None  # only in the test splits

    @property
    def key(self) -> Key:
        return Key(self.split, self.episode, self.seed)

    @property
    def task_id(self) -> str:
        return self.id.partition("/")[0]

    @property
    def score(self) -> EpisodeScore:
        return EpisodeScore(*(getattr(self, field.name) for field in fields(EpisodeScore)))
