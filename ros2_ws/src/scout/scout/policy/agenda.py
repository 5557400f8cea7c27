"""The subgoals that the robot is working through, and the readings that it may switch to."""

import math
from collections import defaultdict
from collections.abc import Sequence

from scout.core.categories import SMALL
from scout.core.goal import Subgoal
from scout.policy.body import Body

Plan = tuple[Subgoal, ...]
_LEAST_HOPE = 0.05  # that an object is in the room, though exploring didn't show it
_HOPE_STEPS = {True: 70, False: 25}  # in which it falls by e, for small things and for furniture


class ChangedMindError(Exception):
    pass


class Agenda:
    def __init__(self, body: Body, plans: Sequence[tuple[float, Plan]]) -> None:
        """`plans` come with their probabilities, best first."""
        self._body, self._plans = body, list(plans)
        self.plan, self.done = plans[0][1], 0

    def reconsider(self, steps_in_vain: float) -> None:
        """Ranks the plans that agree with what has been done again, by what the room holds."""
        done, current = self.plan[: self.done], self.plan[self.done]
        open_plans = [
            it for it in self._plans if it[1][: self.done] == done and len(it[1]) > self.done
        ]
        chances: dict[Subgoal, float] = defaultdict(float)
        for probability, plan in open_plans:
            chances[plan[self.done]] += probability
        if len(chances) < 2:
            return
        remembered = self._body.remembered()

        def belief(subgoal: Subgoal) -> float:
            hope = math.exp(-steps_in_vain / _HOPE_STEPS[subgoal.categories[0] in SMALL])
            seen = max((it.belief(subgoal.categories) for it in remembered), default=0)
            return max(_LEAST_HOPE, min(seen, 1), hope if subgoal == current else 0)

        best = max(chances, key=lambda it: chances[it] * belief(it))
        if best != current:
            self._plans = [it for it in open_plans if it[1][self.done] != current]
            self.plan = next(plan for _, plan in self._plans if plan[self.done] == best)
            raise ChangedMindError
