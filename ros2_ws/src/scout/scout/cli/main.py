"""The `scout` command. Subcommands import what they need when run, so that it starts quickly."""

import sys

import typer

from scout.cli.collect import collect
from scout.cli.parse import parse
from scout.core.errors import ScoutError

app = typer.Typer(
    help="Mobile manipulation from a sentence and one RGB camera.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (parse, collect):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="scout")
    except ScoutError as error:
        print(f"scout: {error}", file=sys.stderr)
        sys.exit(2)
