"""Carries out an instruction: picks a goal, and works through its subgoals."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from scout.core.action import Progress, Result, TaskReport
from scout.core.errors import InputError
from scout.core.geometry import Pose2D
from scout.core.goal import Instruction, Quest, RankedGoal
from scout.core.grid import snapped
from scout.core.protocols import LongTermPlanner, Robot, SceneModel, ShortTermPlanner
from scout.language.templates import subgoals
from scout.planning.reasoner import Reasoner
from scout.policy.agenda import Agenda, ChangedMindError, Plan
from scout.policy.approach import Want
from scout.policy.body import Body, Parts, TaskEndedError
from scout.policy.errand import drive_to
from scout.policy.explorers import explorer_for
from scout.policy.finder import Finder
from scout.policy.paper import PaperFinder
from scout.policy.repertoire import Repertoire
from scout.policy.skills import Skills
from scout.policy.tactics import DEFAULT_TACTICS, Explore, Policy, Tactics

_TOLD, _TRUST_IN_WORDS = 0.55, 0.8


class Parser(Protocol):
    @property
    def vocabulary(self) -> frozenset[str]: ...

    def rank(self, instruction: Instruction) -> tuple[RankedGoal, ...]: ...

    def understand(self, instruction: Instruction) -> tuple[RankedGoal, ...]: ...

    def whereabouts(
        self, instruction: Instruction, category: str, last: bool
    ) -> dict[str, float]: ...


class Mind:
    """What the tactics name, read from its files."""

    def __init__(self, tactics: Tactics = DEFAULT_TACTICS) -> None:
        self.tactics, self.repertoire = tactics, Repertoire(tactics.tasks)
        learned = tactics.explore is Explore.LEARNED
        self.reasoner = Reasoner.load(tactics.reasoner) if learned else None


class SwitchPolicy:
    def __init__(
        self,
        robot: Robot,
        scene: SceneModel,
        long_term: LongTermPlanner,
        short_term: ShortTermPlanner,
        parser: Parser,
        mind: Mind | None = None,
    ) -> None:
        self._parts, self._parser = Parts(robot, scene, long_term, short_term), parser
        self._mind = mind or Mind()
        self._policy = self._mind.tactics.policy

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
            plans = self._plans(instruction, best_guess)
        except InputError as refusal:
            return TaskReport(Result.NOT_UNDERSTOOD, str(refusal))

        def work(body: Body) -> str:
            agenda = Agenda(body, plans)
            finder = self._finder(body, agenda.reconsider, best_guess)
            skills = Skills(body, finder, partial(self._hints, instruction))
            while agenda.done < len(agenda.plan):
                subgoal = agenda.plan[agenda.done]
                on_progress(Progress(str(subgoal), agenda.done, len(agenda.plan)))
                try:
                    self._mind.repertoire.skills[subgoal.skill](skills, subgoal)
                except ChangedMindError:
                    continue
                agenda.done += 1
            if finder.made_do:
                why = f"found no {finder.made_do[0]}, and made do with something like it"
                raise TaskEndedError(Result.OBJECT_NOT_FOUND, why)
            return "every subgoal is done"

        return self._report(work, cancelled)

    def seek(self, quest: Quest, cancelled: Callable[[], bool] = lambda: False) -> TaskReport:
        """Goes to the object that a quest describes, as `scene.pictured` makes from a picture."""

        def work(body: Body) -> str:
            want = Want(
                quest.categories,
                landmarks=quest.landmarks,
                appearance=quest.appearance,
                may_open=False,
            )
            return f"found a {next(self._finder(body, lambda _: None, False).find(want)).category}"

        return self._report(work, cancelled)

    def drive_to(self, pose: Pose2D, cancelled: Callable[[], bool] = lambda: False) -> TaskReport:
        """Drives to the nearest pose on the planner's lattice."""

        def work(body: Body) -> str:
            if not drive_to(body, snapped(pose)):
                why = f"found no way to ({pose.x:.2f}, {pose.y:.2f})"
                raise TaskEndedError(Result.NO_PATH, why)
            return "arrived"

        return self._report(work, cancelled)

    def _plans(self, instruction: Instruction, best_guess: bool) -> list[tuple[float, Plan]]:
        if best_guess:
            goals = self._parser.rank(instruction)[: 1 if self._policy is Policy.PAPER else None]
        elif plan := self._mind.repertoire.plan_for(instruction, self._parser.vocabulary):
            return [(1.0, plan)]
        else:  # a user who asks for an apple doesn't want a tomato because the room has no apple
            goals = self._parser.understand(instruction)[:1]
        return [(it.probability, subgoals(it.goal)) for it in goals]

    def _hints(self, instruction: Instruction, category: str, last: bool) -> dict[str, float]:
        """As the reasoner learned them: what is usual, and any one place that the words tell."""
        usual = self._parser.whereabouts(Instruction(""), category, last)
        told = self._parser.whereabouts(instruction, category, last)
        likeliest = max(told, key=told.__getitem__, default="")
        if told.get(likeliest, 0) < _TOLD:
            return usual
        hints = {name: (1 - _TRUST_IN_WORDS) * chance for name, chance in usual.items()}
        return hints | {likeliest: hints.get(likeliest, 0) + _TRUST_IN_WORDS}

    def _finder(
        self, body: Body, reconsider: Callable[[float], None], may_guess: bool
    ) -> Finder | PaperFinder:
        if self._policy is Policy.PAPER:
            return PaperFinder(body)
        explorer = explorer_for(self._mind.tactics.explore, self._mind.reasoner)
        return Finder(body, explorer, reconsider, may_guess)

    def _report(self, work: Callable[[Body], str], cancelled: Callable[[], bool]) -> TaskReport:
        try:
            return TaskReport(Result.SUCCEEDED, work(Body(self._parts, cancelled, self._policy)))
        except TaskEndedError as ending:
            return TaskReport(ending.result, str(ending))
