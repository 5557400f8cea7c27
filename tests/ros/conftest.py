"""Every test here that starts a node does so on localhost, in a DDS domain of its own."""

import itertools
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

# Messages then refuse a value of the wrong type, which they would otherwise garble.
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"

_DOMAINS = range(60, 102)
# In turn, since a killed node leaves its domain's ports in shared memory.
_turns = itertools.islice(itertools.cycle(_DOMAINS), os.getpid() % len(_DOMAINS), None)


@contextmanager
def _own_domain(logs: Path) -> Iterator[None]:
    # The socket's name is a lock that other test runs see, and that a crash releases.
    with socket.socket(socket.AF_UNIX) as lock, pytest.MonkeyPatch.context() as patch:
        for domain in itertools.islice(_turns, len(_DOMAINS)):
            try:
                lock.bind(f"\0scout-test-domain-{domain}")
            except OSError:
                continue
            patch.setenv("ROS_DOMAIN_ID", str(domain))
            patch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
            patch.setenv("ROS_LOG_DIR", str(logs))
            patch.delenv("SCOUT_DISCOVERY_RANGE", raising=False)
            yield
            return
        pytest.fail("every DDS domain for tests is taken")


@pytest.fixture
def domain(tmp_path: Path) -> Iterator[None]:
    with _own_domain(tmp_path):
        yield


@pytest.fixture(scope="module")
def module_domain(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """For tests that share one graph."""
    with _own_domain(tmp_path_factory.mktemp("logs")):
        yield


@pytest.fixture(scope="session")
def params_file(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Path]:
    def write(**parameters: object) -> Path:
        path = tmp_path_factory.mktemp("params") / "params.yaml"
        path.write_text(yaml.safe_dump({"/**": {"ros__parameters": parameters}}))
        return path

    return write
