"""The skills and tasks beyond ALFRED's seven: SCOUT's own, and those of a user's file."""

import runpy
from collections.abc import Callable, Iterable
from pathlib import Path

from scout.core.errors import InputError
from scout.core.goal import Instruction, Subgoal
from scout.language.commands import things_in
from scout.policy import visits
from scout.policy.skills import BUILT_IN, Skills


class Repertoire:
    def __init__(self, path: Path | None = None) -> None:
        self.skills: dict[str, Callable[[Skills, Subgoal], object]] = {**BUILT_IN, **visits.SKILLS}
        self._tasks: dict[str, Callable[..., Iterable[Subgoal]]] = dict(visits.TASKS)
        if path:
            try:
                names = runpy.run_path(str(path))
                self.skills |= names.get("SKILLS", {})
                own = dict(names.get("TASKS", {}))
                self._tasks = own | {key: it for key, it in self._tasks.items() if key not in own}
            except Exception as error:
                raise InputError(f"{path}: {error!r}") from error
            if not {"SKILLS", "TASKS"} & names.keys():
                raise InputError(f"{path}: it defines neither SKILLS nor TASKS")

    def plan_for(
        self, instruction: Instruction, vocabulary: frozenset[str]
    ) -> tuple[Subgoal, ...] | None:
        """None unless the text is one of these tasks. Raises InputError for an unknown thing."""
        for wording, subgoals in self._tasks.items():
            things = things_in(instruction.text, wording, vocabulary)
            if things is not None:
                plan = tuple(subgoals(*things))
                if unknown := [it.skill for it in plan if it.skill not in self.skills]:
                    raise InputError(f"the task '{wording}' needs a skill named '{unknown[0]}'")
                return plan
        return None
