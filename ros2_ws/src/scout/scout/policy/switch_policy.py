"""Carries out an instruction: picks a goal, and works through its subgoals."""

from collections.abc import Callable, Sequence
from typing import Protocol

from scout.core.action import Progress, Result, TaskReport
from scout.core.errors import InputError
from scout.core.geometry import Pose2D
from scout.core.goal import Instruction, RankedGoal, Subgoal
from scout.core.grid import snapped
from scout.core.protocols import LongTermPlanner, Robot, SceneModel, ShortTermPlanner
from scout.language.templates import subgoals
from scout.policy.body import Body, Parts, TaskEndedError
from scout.policy.errand import drive_to
from scout.policy.finder import Finder
from scout.policy.skills import Skills

_UNSEEN_BELIEF = 0.05  # that an object is in the room, though exploring didn't show it


class Parser(Protocol):
    def rank(self, instruction: Instruction) -> tuple[RankedGoal, ...]: ...

    def understand(self, instruction: Instruction) -> tuple[RankedGoal, ...]: ...


class SwitchPolicy:
    def __init__(
        self,
        robot: Robot,
        scene: SceneModel,
        long_term: LongTermPlanner,
        short_term: ShortTermPlanner,
        parser: Parser,
    ) -> None:
        self._parts, self._parser = Parts(robot, scene, long_term, short_term), parser

    def execute(
        self,
        instruction: Instruction,
        *,
        best_guess: bool = False,
        on_progress: Callable[[Progress], None] = lambda _: None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> TaskReport:
        """Blocks until the task ends. Without `best_guess`, unclear text is refused unmoved."""
        try:
            goals = (self._parser.rank if best_guess else self._parser.understand)(instruction)
        except InputError as refusal:
            return TaskReport(Result.NOT_UNDERSTOOD, str(refusal))
        try:
            _Attempt(Body(self._parts, cancelled), goals, best_guess).run(on_progress)
        except TaskEndedError as ending:
            return TaskReport(ending.result, str(ending))
        return TaskReport(Result.SUCCEEDED, "every subgoal is done")

    def drive_to(self, pose: Pose2D, cancelled: Callable[[], bool] = lambda: False) -> TaskReport:
        """Drives to the nearest pose on the planner's lattice."""
        try:
            if drive_to(Body(self._parts, cancelled), snapped(pose)):
                return TaskReport(Result.SUCCEEDED, "arrived")
        except TaskEndedError as ending:
            return TaskReport(ending.result, str(ending))
        return TaskReport(Result.NO_PATH, f"found no way to ({pose.x:.2f}, {pose.y:.2f})")


class _ChangedMindError(Exception):
    pass


class _Attempt:
    def __init__(self, body: Body, goals: Sequence[RankedGoal], may_guess: bool) -> None:
        # A user who asks for an apple doesn't want a tomato because the room has no apple.
        self._plans = [
            (it.probability, subgoals(it.goal)) for it in (goals if may_guess else goals[:1])
        ]
        self._body, self._plan, self._done = body, self._plans[0][1], 0
        self._may_guess = may_guess

    def run(self, on_progress: Callable[[Progress], None]) -> None:
        skills = Skills(self._body, Finder(self._body, self._reconsider, self._may_guess))
        while self._done < len(self._plan):
            subgoal = self._plan[self._done]
            on_progress(Progress(str(subgoal), self._done, len(self._plan)))
            try:
                skills.perform(subgoal)
            except _ChangedMindError:
                continue
            self._done += 1

    def _reconsider(self) -> None:
        """Ranks the goals that agree with what has been done again, by what the room holds."""
        done, current = self._plan[: self._done], self._plan[self._done]
        beliefs: dict[str, float] = {}
        for it in self._body.remembered():
            beliefs[it.category] = max(it.score, beliefs.get(it.category, 0.0))

        def belief(subgoal: Subgoal) -> float:
            return max(_UNSEEN_BELIEF, *(beliefs.get(name, 0.0) for name in subgoal.categories))

        open_plans = [
            it for it in self._plans if it[1][: self._done] == done and len(it[1]) > self._done
        ]
        best = max(open_plans, key=lambda it: it[0] * belief(it[1][self._done]))[1]
        if best[self._done] != current:
            self._plans = [
                it for it in self._plans if it[1][self._done : self._done + 1] != (current,)
            ]
            self._plan = best
            raise _ChangedMindError
