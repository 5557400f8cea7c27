"""`scout parse`: the goals that a sentence may mean."""

import json
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from scout.core.errors import InputError
from scout.core.goal import Instruction, RankedGoal

_SHOWN = 5


def parse(
    text: Annotated[
        str,
        typer.Argument(
            metavar="TEXT",
            help="An instruction, or - to map JSON lines of task_desc and optional high_descs "
            "on standard input to one JSON list of best guesses a line.",
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print every goal, as JSON.")] = False,
) -> None:
    """Rank the goals that an instruction may mean."""
    from scout.language.parser import GoalParser
    from scout.language.templates import subgoals

    parser = GoalParser.load()
    if text == "-":
        for number, line in enumerate(sys.stdin.buffer, 1):
            if instruction := _read_line(line, number):
                typer.echo(_as_json(parser.rank(instruction)))
        return
    ranked = parser.understand(Instruction(text))
    if as_json:
        typer.echo(_as_json(ranked))
        return
    for guess in ranked[:_SHOWN]:
        steps = ", ".join(map(str, subgoals(guess.goal)))
        typer.echo(f"{guess.probability:6.1%}  {guess.goal.task_type}: {steps}")


def _read_line(line: bytes, number: int) -> Instruction | None:
    """None for a blank line."""
    try:
        content = line.decode("utf-8-sig").strip()
        if not content:
            return None
        record = json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(f"line {number}: not JSON: {error.msg} (column {error.colno})") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"line {number}: not JSON in UTF-8: {error}") from error
    if not isinstance(record, dict) or not isinstance(record.get("task_desc"), str):
        raise InputError(f"line {number}: expected an object whose task_desc is a string")
    steps = record.get("high_descs")
    if steps is None:
        return Instruction(record["task_desc"])
    if not isinstance(steps, list) or not all(isinstance(step, str) for step in steps):
        raise InputError(f"line {number}: high_descs must be a list of strings")
    return Instruction(record["task_desc"], tuple(steps))


def _as_json(ranked: tuple[RankedGoal, ...]) -> str:
    return json.dumps([asdict(guess.goal) | {"probability": guess.probability} for guess in ranked])
