"""Times the nodes over DDS."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from scout.core.action import Observation
from scout.evaluation.bench.commands import TASK, compute_options
from scout.evaluation.bench.footage import Footage
from scout.evaluation.bench.timings import WARM_UP, Findings, Timing, peak_mb
from scout.ros import endpoints, signals, table
from scout.ros.calls import STARTUP_S
from scout.ros.convert.geometry import stamp_of
from scout.ros.frames import FramePublisher
from scout.ros.join import subscribe_joined
from scout.ros.link import Link, PeerError
from scout.ros.processes import NodeProcesses
from scout.runtime.compute import Compute

_CAMERA_HZ, _ROUND_TRIPS = 30, 100
_FLOOD = 3  # times as many frames a second as the nodes can map
_SETTLING_S = 6.0  # until the bridge has let its last goals expire
_IDLE_S = 3.0


def time_ros(small: Footage, large: Footage, threads: int, compute: Compute) -> Findings:
    graph: table.Graph = {"scene_model": {"threads": threads}, "short_term_planner": {}}
    findings = time_frames(table.computing(graph, compute.backend, compute.precision), small, large)
    findings.add(time_graph(compute))
    return findings


class _Camera:
    """A latency runs from publishing a frame to receiving both its map and its manipulability."""

    def __init__(self, link: Link) -> None:
        self._link, self._publisher, self._maps = link, FramePublisher(link, lockstep=False), 0
        self._latencies: dict[int, float] = {}
        subscribe_joined(link, (endpoints.SEMANTIC_MAP, endpoints.MANIPULABILITY), self._receive)

    def play(self, frames: Iterable[Observation], period_s: float | None) -> list[float]:
        """Into a new map. With no period, each frame waits for the last one's results."""
        self._latencies, self._maps = {}, self._maps + 1
        due_s = time.monotonic()
        for frame in frames:
            while period_s and (left_s := due_s - time.monotonic()) > 0:
                self._link.spin_once(left_s)
            stamp_ns = self._link.now_ns()
            self._publisher.publish(replace(frame, stamp_ns=stamp_ns), self._maps)
            if period_s:
                due_s += period_s
                self._link.spin_once(0)
            else:
                self._wait_for(stamp_ns)
        self._wait_for(stamp_ns)
        return list(self._latencies.values())

    def _wait_for(self, stamp_ns: int) -> None:
        self._link.wait(lambda: stamp_ns in self._latencies, "a frame's results", STARTUP_S)

    def _receive(self, grid: Any, _: Any) -> None:
        self._latencies[stamp_of(grid)] = (self._link.now_ns() - stamp_of(grid)) / 1e9


def time_frames(graph: table.Graph, small: Footage, large: Footage) -> Findings:
    with NodeProcesses(graph) as nodes, Link("timing", nodes.namespace, watch=nodes.check) as link:
        camera, timings = _Camera(link), {}

        def note(name: str, seconds: list[float]) -> None:
            timings[name] = Timing.of(
                seconds, sum(peak_mb(it.pid) for it in nodes.children.values())
            )

        note("ros_round_trip", camera.play(small.first(_ROUND_TRIPS + WARM_UP), None)[WARM_UP:])
        steady = camera.play(small, 1 / _CAMERA_HZ)
        note("ros_30_hz", steady)
        period_s = timings["ros_round_trip"].median_ms / 1000 / _FLOOD
        flood = camera.play(chain(*repeat(small, _FLOOD)), period_s)
        note("ros_flood", flood)
        note("ros_round_trip_1080p", camera.play(large, None)[WARM_UP:])
    third = max(len(flood) // 3, 1)
    figures: dict[str, object] = {
        "ros_dropped_at_30_hz": len(small) - len(steady),
        "ros_dropped_in_flood": _FLOOD * len(small) - len(flood),
        "ros_flood_drift": round(median(flood[-third:]) / median(flood[:third]), 2),
    }
    return Findings(timings, figures)


def time_graph(compute: Compute) -> Findings:
    """`scout up`, from its launch to its task's first action, and at rest after the task."""
    namespace, frames = f"bench_{os.getpid()}", list[Any]()
    options = "--task", TASK, "--namespace", namespace, *compute_options(compute)

    def check() -> None:
        if up.poll() is not None:
            raise PeerError(f"scout up exited with status {up.returncode}")

    launched_s = time.monotonic()
    with subprocess.Popen(
        [sys.executable, "-m", "scout", "up", *options],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=signals.end_with_parent,
    ) as up:
        try:
            with Link("timing", namespace, watch=check) as link:
                link.subscribe(endpoints.ODOMETRY, frames.append)
                link.wait(lambda: len(frames) > 1, "the first action", STARTUP_S)
                acted_s = time.monotonic()
            if not any(line.startswith("Serving") for line in up.stdout or ()):
                raise PeerError(f"scout up exited with status {up.wait()}")
            nodes = psutil.Process(up.pid).children()
            time.sleep(_SETTLING_S)
            busy_s = _cpu_s(nodes)
            time.sleep(_IDLE_S)
            idle_share = (_cpu_s(nodes) - busy_s) / _IDLE_S
            memory_mb = sum(peak_mb(it.pid) for it in nodes)
            torches = [any("libtorch" in it.path for it in node.memory_maps()) for node in nodes]
        finally:
            up.terminate()
    return Findings(
        {"graph_first_action": Timing.of([acted_s - launched_s], memory_mb)},
        {
            "graph_idle_percent": round(100 * idle_share, 1),
            "graph_memory_mb": round(memory_mb),
            "graph_nodes_with_torch": sum(torches),
        },
    )


def _cpu_s(processes: Iterable[psutil.Process]) -> float:
    """From the scheduler's nanoseconds. `cpu_times` counts hundredths of a second."""
    threads = (it for each in processes for it in Path(f"/proc/{each.pid}/task").iterdir())
    return sum(int((it / "schedstat").read_text().split()[0]) for it in threads) / 1e9
