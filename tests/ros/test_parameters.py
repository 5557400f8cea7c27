"""Parameter files, as users write them."""

import subprocess
import sys

import pytest

from scout.core.errors import InputError
from scout.core.files import shipped
from scout.ros.parameters import check_params_file
from scout.ros.settings import NODE_SETTINGS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("/**/bridge: {ros__parameters: {max_step: 3}}", "did you mean 'max_steps'"),
        ("/**/bridge: {ros__parameters: {threads: 3}}", "unknown key 'threads'"),
        ("/**: {ros__parameters: {Threads: 3}}", "did you mean 'threads'"),
        ("/**/brige: {ros__parameters: {max_steps: 3}}", "did you mean 'bridge'"),
        ("scout: {hardware_bridge: {ros__parameters: {base: {sped: 1}}}}", "base.sped"),
        ("/**/bridge: {ros_parameters: {max_steps: 3}}", "ros__parameters"),
        ("", "expected keys"),
    ],
)
def test_a_misspelt_key_is_an_error(tmp_path, text, message):
    (path := tmp_path / "params.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        check_params_file(path)


def test_other_stacks_nodes_may_share_the_file(tmp_path):
    text = (shipped("config") / "scout.yaml").read_text()
    (path := tmp_path / "params.yaml").write_text(f"{text}\namcl: {{ros__parameters: {{a: 1}}}}\n")
    assert check_params_file(path) is None


def test_every_node_has_settings_and_each_is_described():
    folder = shipped("config").parent / "ros2_ws/src/scout/scout/ros/nodes"
    assert {it.stem for it in folder.glob("[a-z]*.py")} == NODE_SETTINGS.keys()
    assert all(field.description for it in NODE_SETTINGS.values() for _, field in it.leaves())


@pytest.mark.parametrize(
    ("value", "message"),
    [("max_steps:=0", "max_steps: Input should be greater"), ("max_step:=3", "did you mean")],
)
def test_a_bad_parameter_stops_its_node_with_one_line(domain, value, message):
    command = [sys.executable, "-m", "scout.ros.main", "bridge", "--ros-args", "-p", value]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, message in line) == (1, True)
