"""`--ray`, on a cluster of the test's own that talks only over loopback."""

import json
import re
import secrets
import socket
import subprocess
import sys
from tempfile import TemporaryDirectory

import pytest

from scout.core.files import shipped
from scout.training.shards import Shard

pytest.importorskip("ray")

HEAD = """
import sys, ray
from ray._private.node import Node

# Even with statistics off, this optional server asks the clouds' metadata addresses where it is.
Node.start_api_server = lambda *_, **__: None
cluster = ray.init(
    "local", num_cpus=1, num_gpus=0, object_store_memory=80 * 2**20, _temp_dir=sys.argv[1]
)
print(cluster.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""


@pytest.fixture(scope="module", autouse=True)
def loopback_only():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system: bind to loopback
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        yield


@pytest.fixture(scope="module")
def address(loopback_only):
    with (
        TemporaryDirectory() as folder,  # a socket's path must be short
        subprocess.Popen(
            [sys.executable, "-c", HEAD, folder],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as head,
    ):
        found = head.stdout.readline().strip()
        assert found.startswith("127.0.0.1:")
        yield found


def test_a_cluster_gives_the_records_of_local_workers(command, address):
    line = "--sample 2 --agent mine:Wanderer"
    command.summary(f"{line} --ray {address} --workers 1 --replay-failures 1")
    assert "data:video/mp4" in (command.out / "report.html").read_text()
    there = command.records()
    command.out.rename(command.folder / "earlier")
    command.summary(f"{line} --workers 1")
    assert there == command.records()


def test_a_task_that_keeps_dying_costs_only_its_episode(command, address):
    agents = command.folder / "mine.py"
    agents.write_text(agents.read_text().replace('"attempts"', f'"{command.folder}/attempts"'))
    agents.rename(command.folder / "others.py")
    summary = command.summary(f"--sample 2 --agent others:Crashes --ray {address} --workers 1")
    assert (summary["episodes"], len(summary["errors"])) == (2, 1)


def test_collect_writes_where_the_command_runs(alfred, rooms, address, tmp_path):
    """The node has another working folder, so it couldn't write to a relative --out."""
    splits = tmp_path / "alfred/data/splits"
    splits.mkdir(parents=True)
    (splits / "oct21.json").write_text(json.dumps({"train": []}))
    config = (shipped("config") / "perception.yaml").read_text()
    config = re.sub(r"(visits?|shards|length): \d+", r"\1: 1", config)
    (tmp_path / "small.yaml").write_text(config)
    line = f"collect --out frames --config small.yaml --alfred alfred --ray {address}"
    subprocess.run([sys.executable, "-m", "scout", *line.split()], cwd=tmp_path, check=True)
    assert len(Shard(tmp_path / "frames/train/generated0.safetensors")) == 2


def test_an_address_with_no_cluster_is_named_at_once(command):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert f"no Ray cluster to join at {address}" in command.refusal(
            f"--expert --ray {address}"
        )
    assert not command.out.exists()
