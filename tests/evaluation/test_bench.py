import numpy as np
import pytest

from scout.core.errors import SetupError
from scout.evaluation.bench.commands import TASK, time_command
from scout.evaluation.bench.timings import Stopwatch


def test_each_case_has_its_own_peak_of_memory_and_leaves_out_its_warm_up():
    watch = Stopwatch()
    for suffix, size in (("_large", 100_000_000), ("_small", 1)):
        with watch.case(suffix, warm_up=1):
            for _ in range(3):
                with watch.timing("fill"):
                    np.ones(size, np.uint8)
    large, small = watch.findings.timings.values()
    assert large.peak_mb - small.peak_mb == pytest.approx(100, abs=20)
    assert large.count == small.count == 2


def test_a_command_is_timed_only_if_it_works():
    assert time_command("parse", TASK).peak_mb > 10
    with pytest.raises(SetupError, match="scout parse failed"):
        time_command("parse", "--no-such-option")
