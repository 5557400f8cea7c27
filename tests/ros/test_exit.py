"""A process that is told to stop does so, and takes DDS's threads with it."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from scout.ros import endpoints
from scout.ros.calls import ActionCall
from scout.ros.link import Link

pytestmark = pytest.mark.usefixtures("domain")


def run(code):
    command = [
        sys.executable,
        "-c",
        f"import ctypes, signal\nfrom scout.ros import signals\n{code}",
    ]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def test_a_process_that_is_stuck_in_c_ends_and_shows_where():
    done = run("signals.limit_exit(1)\nctypes.PyDLL(None).sleep(1000)")
    assert done.returncode == -signal.SIGALRM
    assert 'File "<string>", line 4' in done.stderr


def test_ctrl_c_in_a_finaliser_is_not_lost():
    done = run(
        """signals.interrupt_once()
class Future:
    def __del__(self): signal.raise_signal(signal.SIGINT)
try:
    Future()
    with signals.deferred(): pass
except KeyboardInterrupt: print("stopped")"""
    )
    assert (done.stdout, done.stderr) == ("stopped\n", "")


def test_ctrl_c_never_cuts_a_watch_short(request):
    # A shell starts background jobs, and so perhaps the tests, with Ctrl-C ignored.
    inherited, finished = signal.signal(signal.SIGINT, signal.default_int_handler), []
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))

    def watch():
        signal.raise_signal(signal.SIGINT)
        finished.append(True)

    with Link("test", watch=watch) as link, pytest.raises(KeyboardInterrupt):
        link.spin_once(0)
    assert finished


@pytest.mark.parametrize("lifecycle", [False, True])
def test_a_closed_link_has_left_the_domain(lifecycle):
    def listeners():
        names = (it.read_text() for it in Path("/proc/self/task").glob("*/comm"))
        return sum(name.startswith("dds.udp") for name in names)

    before = listeners()
    with Link("test", lifecycle=lifecycle) as link:
        ActionCall(link, endpoints.NAVIGATE, 1)
        link.publisher(endpoints.GOAL_POSE)
        link.spin_once(0)
        assert listeners() > before
    assert listeners() <= before
