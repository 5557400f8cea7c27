"""The `scout` command. Subcommands import what they need when run, so that it starts quickly."""

import sys

import typer

from scout.cli.bench import bench
from scout.cli.collect import collect
from scout.cli.data import data
from scout.cli.doctor import doctor
from scout.cli.evaluate import evaluate
from scout.cli.export import export
from scout.cli.measure import measure
from scout.cli.parse import parse
from scout.cli.run import run
from scout.cli.segment import segment
from scout.cli.send import send
from scout.cli.soak import soak
from scout.cli.train import train
from scout.cli.up import up
from scout.core.errors import ScoutError
from scout.core.logs import log_to_stderr

app = typer.Typer(
    help="Mobile manipulation from a sentence and one RGB camera.",
    no_args_is_help=True,
    rich_markup_mode=None,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (run, up, parse, bench, collect, data, send, doctor, soak, export):
    app.command()(command)
app.command("eval")(evaluate)
app.add_typer(train, name="train")
app.command()(segment)
app.add_typer(measure, name="measure")


def main() -> None:
    log_to_stderr()
    try:
        app(prog_name="scout")
    except ScoutError as error:
        print(f"scout: {error}", file=sys.stderr)
        sys.exit(2)
