"""Spreads jobs over a Ray cluster. Answers come back over Ray, so nodes need share no disk."""

import logging
import os
import socket
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, redirect_stdout
from typing import Any
from urllib.parse import urlsplit

from scout.core.errors import ScoutError, SetupError
from scout.rollout.workers import ONE_THREAD, LocalPool, Pool, WorkerDiedError

_CONNECT_S = 10.0
_SURPLUS = 2  # tasks queued for each CPU: none idles, and an autoscaler sees demand


def open_pool(ray_address: str | None, workers: int) -> Pool:
    return RayPool(ray_address, workers) if ray_address else LocalPool(workers)


class RayPool:
    """Joins a cluster that is already running. 0 workers means all of its CPUs."""

    def __init__(self, address: str, workers: int) -> None:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        try:
            import ray
        except ImportError:
            raise SetupError(
                "--ray needs the extra: run `pip install '.[ray]'` in SCOUT's checkout"
            ) from None
        self._ray, self._workers = ray, workers
        with ExitStack() as stack:
            # Ray prints its workers' output and deaths, and standard output may be JSON.
            stack.enter_context(redirect_stdout(sys.stderr))
            try:
                _knock(address)
                ray.init(address, logging_level=logging.ERROR)
            except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
                raise SetupError(f"no Ray cluster to join at {address}: {error}") from error
            stack.callback(ray.shutdown)
            self._stack = stack.pop_all()

    def map[Job, Answer](
        self, work: Callable[[Job], Answer], jobs: Sequence[Job]
    ) -> Iterator[tuple[Job, Answer | WorkerDiedError]]:
        ray, waiting, running = self._ray, deque(jobs), dict[Any, Job]()
        task = ray.remote(num_cpus=1, max_retries=1)(_run)
        while waiting or running:
            cpus = max(int(ray.cluster_resources().get("CPU", 0)), 1)
            while waiting and len(running) < (self._workers or _SURPLUS * cpus):
                job = waiting.popleft()
                running[task.remote(work, job)] = job
            done = ray.wait(list(running))[0][0]
            try:
                answer = ray.get(done)
            except ray.exceptions.RayTaskError as error:
                raise SetupError(f"a Ray node could not run a job: {error.cause!r}") from error
            except ray.exceptions.RayError as error:
                yield running.pop(done), WorkerDiedError(f"Ray lost it: {type(error).__name__}")
                continue
            if isinstance(answer, ScoutError):
                raise answer
            yield running.pop(done), answer

    def close(self) -> None:
        self._stack.close()


def _knock(address: str) -> None:
    """Ray itself tries a dead address for minutes."""
    if address != "auto":
        parts = urlsplit(f"//{address}")
        if not (parts.hostname and parts.port):
            raise ValueError("give HOST:PORT, or auto")
        socket.create_connection((parts.hostname, parts.port), _CONNECT_S).close()


def _run[Job, Answer](work: Callable[[Job], Answer], job: Job) -> Answer | ScoutError:
    os.environ.update(ONE_THREAD)
    try:
        return work(job)
    except ScoutError as error:
        return error
