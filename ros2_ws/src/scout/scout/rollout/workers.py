"""Spreads jobs over single-threaded processes, which beat threads on throughput."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Protocol

from scout.core.errors import ScoutError
from scout.core.logs import log_to_stderr
from scout.worlds.thor.settings import WorldCrashError

# Mesa's rasteriser takes 0 to mean "on the calling thread".
ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    "LP_NUM_THREADS": "0",
}
_GRACE_S = 5.0


class WorkerDiedError(ScoutError):
    """A job's process died, and so did the one that tried it again."""


class Pool(Protocol):
    def map[Job, Answer](
        self, work: Callable[[Job], Answer], jobs: Sequence[Job]
    ) -> Iterator[tuple[Job, Answer | WorkerDiedError]]:
        """Yields jobs as they finish. They start in order. A job's ScoutError is raised here."""

    def close(self) -> None: ...


def answers_of[Job, Answer](
    pool: Pool, work: Callable[[Job], Answer], jobs: Sequence[Job]
) -> Iterator[Answer]:
    """As they finish, for work that can't do without any of them."""
    for _, answer in pool.map(work, jobs):
        if isinstance(answer, WorkerDiedError):
            raise answer
        yield answer


def once_more_after_a_crash[Answer](attempt: Callable[[], Answer], name: str) -> Answer:
    try:
        return attempt()
    except WorldCrashError as crash:
        logging.getLogger(__name__).warning("%s: %s; trying once more", name, crash)
        return attempt()


class LocalPool:
    """0 workers means one a core. Each has a pipe of its own, so its death costs only its job."""

    def __init__(self, workers: int = 0) -> None:
        self._count = workers or len(os.sched_getaffinity(0))
        self._processes: dict[Any, Any] = {}  # by their pipes
        self._busy: dict[Any, tuple[Any, bool]] = {}  # a job, and whether this is its retry

    def map[Job, Answer](
        self, work: Callable[[Job], Answer], jobs: Sequence[Job]
    ) -> Iterator[tuple[Job, Answer | WorkerDiedError]]:
        waiting = deque((job, False) for job in jobs)
        pipe: Any
        while waiting or self._busy:
            while waiting and len(self._busy) < self._count:
                pipe = next(iter(self._processes.keys() - self._busy), None) or self._start()
                self._busy[pipe] = waiting.popleft()
                with suppress(ConnectionError):  # a dead worker shows below
                    pipe.send((work, self._busy[pipe][0]))
            pipe = wait(list(self._busy))[0]
            job, is_retry = self._busy.pop(pipe)
            try:
                answer = pipe.recv()
            except (EOFError, OSError):
                death = WorkerDiedError(f"its process ended with {self._stop(pipe)}")
                if is_retry:
                    yield job, death
                else:
                    waiting.appendleft((job, True))
                continue
            if isinstance(answer, ScoutError):
                raise answer
            yield job, answer

    def close(self) -> None:
        for pipe, process in self._processes.items():
            if pipe in self._busy:
                process.kill()
            pipe.close()
        for pipe in list(self._processes):
            self._stop(pipe)
        self._busy.clear()

    def _start(self) -> Any:
        os.environ.update(ONE_THREAD)  # children read these as they import their libraries
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs,))
            process.start()
        self._processes[ours] = process
        return ours

    def _stop(self, pipe: Any) -> str:
        process = self._processes.pop(pipe)
        pipe.close()
        process.join(_GRACE_S)
        process.kill()
        process.join()
        code = process.exitcode
        return f"status {code}" if code >= 0 else f"the signal '{signal.strsignal(-code)}'"


def _serve(pipe: Connection) -> None:
    """A worker ends quietly on Ctrl-C, and doesn't outlive a parent that is killed."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()
    os.dup2(2, 1)  # the command's standard output may be JSON
    log_to_stderr()
    while True:
        try:
            work, job = pipe.recv()
        except (EOFError, ConnectionError):
            return
        try:
            pipe.send(work(job))
        except ScoutError as error:
            pipe.send(error)
