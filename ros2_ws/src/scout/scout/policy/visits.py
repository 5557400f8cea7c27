"""The task of going to something. A file of your own skills and tasks looks like this one."""

from scout.core.goal import Subgoal, Thing
from scout.policy.approach import Want
from scout.policy.skills import Skills


def go_to(skills: Skills, subgoal: Subgoal) -> None:
    """It touches nothing, so it doesn't look behind doors."""
    next(skills.find(Want(subgoal.categories, beside=subgoal.beside, may_open=False)))


def visit(thing: Thing) -> list[Subgoal]:
    return [Subgoal("go to", thing.categories, thing.beside)]


SKILLS = {"go to": go_to}
TASKS = dict.fromkeys(
    (
        "find {}",
        "locate {}",
        "look for {}",
        "search for {}",
        "where is {}",
        "where are {}",
        "take me to {}",
        *(f"{verb} to {{}}" for verb in ("go", "go over", "walk", "drive", "navigate", "head")),
    ),
    visit,
)
