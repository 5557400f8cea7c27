"""Why an episode failed, under the headings of SCOUT's Table 5."""

from enum import StrEnum

from scout.alfred.conventions import MAX_FAILURES
from scout.core.action import Result
from scout.core.goal import Goal
from scout.core.grid import MOTIONS
from scout.rollout.session import Rollout


class Cause(StrEnum):
    LANGUAGE = "Language error"
    NOT_FOUND = "Object not found"
    COLLISION = "Navigation collision"
    INTERACTION = "Interaction failure"


RAISED = "The episode raised"
NOT_RECORDED = "Not recorded"  # in a folder of version 1


def cause_of(rollout: Rollout, goal: Goal, parsed_goal: Goal | None) -> Cause:
    """The first that applies. An agent that shows no reading of the goal can't get it wrong."""
    trace = rollout.trace
    if parsed_goal not in (None, goal) or rollout.report.result is Result.NOT_UNDERSTOOD:
        return Cause.LANGUAGE
    bumps = sum(refusal.startswith(MOTIONS) for refusal in trace.refusals)
    if len(trace.refusals) >= MAX_FAILURES and 2 * bumps >= len(trace.refusals):
        return Cause.COLLISION
    if trace.not_found or rollout.report.result is Result.OBJECT_NOT_FOUND:
        return Cause.NOT_FOUND
    return Cause.INTERACTION
