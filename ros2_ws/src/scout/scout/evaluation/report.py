"""`report.html`: one file that needs no network and runs no script."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from scout.core.files import atomic_path
from scout.core.goal import Goal, TaskType
from scout.evaluation.records import ERROR, Record
from scout.evaluation.replays import Replay
from scout.evaluation.summary import SCORES, Summary

_TASK_NAMES = {
    TaskType.PICK_AND_PLACE: "Pick and place",
    TaskType.PICK_TWO: "Pick two",
    TaskType.LOOK_IN_LIGHT: "Look in light",
    TaskType.HEAT: "Heat",
    TaskType.COOL: "Cool",
    TaskType.CLEAN: "Clean",
    TaskType.STACK: "Stack and place",
}


def write_report(
    path: Path, summary: Summary, records: Sequence[Record], replays: Sequence[Replay]
) -> None:
    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda video: b64encode(video).decode()
    environment.filters["in_words"] = _in_words
    page = environment.get_template("report.html").render(
        summary=summary,
        scores=SCORES,
        task_names=_TASK_NAMES,
        errors=[it for it in records if it.result == ERROR],
        failures=[it for it in records if not it.success and it.result != ERROR],
        replays=replays,
    )
    with atomic_path(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def _in_words(goal: Goal) -> str:
    parts = goal.item, goal.mrecep_target, goal.parent_target, goal.toggle_target
    return f"{_TASK_NAMES[goal.task_type]}: {', '.join(filter(None, parts))}"
