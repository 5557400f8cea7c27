"""`scout send`: talks to a running graph, where the `ros2` command isn't installed."""

from enum import StrEnum
from typing import Annotated

import typer

from scout.cli.options import Namespace


class Word(StrEnum):
    ARM = "arm"
    STOP = "stop"
    RESTART_MAP = "restart-map"
    DONE = "done"
    FAILED = "failed"
    TASK = "task"


def send(
    word: Annotated[Word, typer.Argument(case_sensitive=False)],
    text: Annotated[str, typer.Argument(help="For `task`, the sentence.")] = "",
    namespace: Namespace = "scout",
) -> None:
    """Arm or stop a robot, give it a task, or say that what it asked for is done or has failed."""
    from scout.ros import signals

    if bool(text) != (word is Word.TASK):
        raise typer.BadParameter("`task` takes a sentence, and the other words take none")
    signals.interrupt_once()
    with signals.deferred():
        from scout.ros.remote import send_task, send_word

    worked, message = send_task(namespace, text) if text else send_word(namespace, word)
    typer.echo(message)
    raise typer.Exit(0 if worked else 1)
