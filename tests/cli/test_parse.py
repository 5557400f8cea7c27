import json

import pytest
import typer
from typer.testing import CliRunner

from scout.cli.parse import parse
from scout.core.errors import InputError

app = typer.Typer()
app.command()(parse)


def run(*arguments: str, stdin: bytes | None = None) -> str:
    return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False).stdout


def test_json_has_the_task_type_parameters_and_probability() -> None:
    best = json.loads(run("--json", "put an apple in the fridge"))[0]
    assert 0.3 < best.pop("probability") <= 1
    assert best == {
        "task_type": "pick_and_place_simple",
        "object_target": "Apple",
        "parent_target": "Fridge",
        "mrecep_target": "",
        "toggle_target": "",
        "object_sliced": False,
    }


def test_plain_output_starts_with_the_best_goal() -> None:
    assert run("put a pen on the bed").splitlines()[0].endswith("pick up Pen, put in Bed")


def test_a_sentence_that_is_no_task_is_refused() -> None:
    with pytest.raises(InputError, match="not a household task"):
        run("hello")


def test_each_json_line_gets_a_best_guess_despite_bom_crlf_and_blank_lines() -> None:
    lines = (
        '\ufeff{"task_desc": "put a pen on the bed"}\r\n\r\n'
        '{"task_desc": "", "high_descs": ["Pick up the mug.", "Put the mug in the sink."]}\r\n'
        '{"task_desc": "hello"}'
    )
    pen, mug, guess = map(json.loads, run("--json", "-", stdin=lines.encode()).splitlines())
    assert (pen[0]["object_target"], mug[0]["object_target"]) == ("Pen", "Mug")
    assert guess


@pytest.mark.parametrize(
    "line", [b"{", b"\xff", b"[]", b'{"task_desc": 1}', b'{"task_desc": "", "high_descs": "go"}']
)
def test_a_bad_line_is_named(line: bytes) -> None:
    with pytest.raises(InputError, match="line 3"):
        run("--json", "-", stdin=b'{"task_desc": "hello"}\n\n' + line)
