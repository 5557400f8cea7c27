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
    WHERE = "where"
    SAVE_MAP = "save-map"
    LOAD_MAP = "load-map"


def send(
    word: Annotated[Word, typer.Argument(case_sensitive=False)],
    text: Annotated[
        str, typer.Argument(help="A sentence for `task` and `where`, or a map's file.")
    ] = "",
    namespace: Namespace = "scout",
) -> None:
    """Arm or stop a robot, give it a task, answer its request, or ask about its map."""
    from scout.ros import signals

    needs = {Word.TASK: "a sentence", Word.WHERE: "a thing's name"}
    needs |= dict.fromkeys((Word.SAVE_MAP, Word.LOAD_MAP), "a file's name")
    if bool(text) != (word in needs):
        raise typer.BadParameter(f"`{word}` takes {needs.get(word, 'no text')}")
    signals.interrupt_once()
    with signals.deferred():
        from scout.ros.remote import WITH_TEXT, send_word

    worked, message = WITH_TEXT[word](namespace, text) if text else send_word(namespace, word)
    typer.echo(message)
    raise typer.Exit(0 if worked else 1)
