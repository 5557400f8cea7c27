"""One run of the benchmark. Each model gets a process of its own, and only one runs at a time."""

import os
import platform
import re
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from functools import partial
from operator import call
from pathlib import Path
from typing import Any

import psutil

from scout.evaluation.bench import steps
from scout.evaluation.bench.commands import time_commands
from scout.evaluation.bench.features import time_features
from scout.evaluation.bench.footage import Footage
from scout.evaluation.bench.timings import Findings
from scout.rollout.tasks import TaskSpec
from scout.rollout.workers import LocalPool, WorkerDiedError
from scout.runtime.compute import Compute

TimeRos = Callable[[Footage, Footage, int, Compute], Findings]

# Each is the median of one timing over that of another.
_RATIOS = {
    "speedup_vs_paper": ("agent_step_paper", "agent_step"),
    "step_speedup_vs_eager": ("agent_step_eager", "agent_step"),
    "large_map_ratio": ("agent_step_large_map", "agent_step"),
    "ros_ratio": ("ros_30_hz", "agent_step"),
}


def benchmark(
    spec: TaskSpec,
    frames: int,
    threads: int,
    compute: Compute,
    *,
    time_ros: TimeRos | None,
    baselines: bool,
    commands: bool,
    first_start: bool,
) -> dict[str, Any]:
    start_s, others_s = time.monotonic(), _others_cpu_s()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        found, small, large = _apart(partial(time_features, spec, frames, threads, compute, folder))
        # The two timings of a ratio are taken as close together as they can be.
        for baseline in (steps.time_paper, steps.time_eager) if baselines else ():
            found.add(_apart(partial(baseline, small, threads)))
        found.add(
            _apart(partial(steps.time_shipped, small, large, threads, compute, time.monotonic()))
        )
        if time_ros:
            found.add(time_ros(small, large, threads, compute))
        if commands:
            found.add(time_commands(small, large, compute, folder, first_start))
    timings = found.timings
    ratios = {
        name: round(timings[over].median_ms / timings[under].median_ms, 2)
        if over in timings
        else None
        for name, (over, under) in _RATIOS.items()
    }
    return {
        "cpu": _cpu_name(),
        "cores": len(os.sched_getaffinity(0)),
        "threads": threads,
        **asdict(compute),
        "room": small.room,
        "frames": frames,
        **ratios,
        "mean_speedup_vs_paper": _mean_speedup(found) if baselines else None,
        "speedup_vs_eager": _networks_speedup(found) if baselines else None,
        "ros_p99_ms": timings["ros_30_hz"].p99_ms if time_ros else None,
        **found.figures,
        "other_load_percent": round(
            100 * max(_others_cpu_s() - others_s, 0) / (time.monotonic() - start_s)
        ),
        "timings": {name: asdict(it) for name, it in timings.items()},
    }


def _mean_speedup(found: Findings) -> float:
    """A median leaves out the steps at which the robot chooses where to explore."""
    return round(found.timings["agent_step_paper"].mean_ms / found.timings["agent_step"].mean_ms, 2)


def _networks_speedup(found: Findings) -> float:
    """Of the networks that see every frame, without the Python that both backends share."""
    names = [it for it in found.timings if it.endswith("_network")]
    eager, tuned = (
        sum(found.timings[it + end].median_ms for it in names) for end in ("_eager", "")
    )
    return round(eager / tuned, 2)


def _apart[Answer](work: Callable[[], Answer]) -> Answer:
    environment = os.environ.copy()
    with closing(LocalPool(1)) as pool:
        ((_, answer),) = pool.map(call, [work])
    # The pool's limits on threads mustn't reach the commands and nodes that are timed later.
    os.environ.clear()
    os.environ.update(environment)
    if isinstance(answer, WorkerDiedError):
        raise answer
    return answer


def _others_cpu_s() -> float:
    """The time that this process's cores have given to others, but for its finished children."""
    cores = [psutil.cpu_times(percpu=True)[it] for it in os.sched_getaffinity(0)]
    busy_s: float = sum(it.user + it.nice + it.system + it.steal for it in cores)
    return busy_s - sum(os.times()[:4])


def _cpu_name() -> str:
    named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return named[1] if named else platform.machine()
