"""Action servers that run one goal at a time, in the node's main loop.

A callback may not wait, so it only queues the goal. A new goal pre-empts all older ones.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.clock import Clock
from rclpy.task import Future
from scout_interfaces import msg
from scout_interfaces.action import ExecuteTask

from scout.ros.convert.actions import refusal
from scout.ros.endpoints import Endpoint
from scout.ros.link import IDLE_POLL_S, Link

_WHY = {
    "CANCELLED": "the goal was cancelled",
    "PREEMPTED": "a newer goal took its place",
    "SHUT_DOWN": "the node was stopped or deactivated",
}


class Job:
    def __init__(self, action: Endpoint, handle: Any, finished: Any) -> None:
        self.action, self.goal, self.preempted = action, handle.request, False
        self._handle, self._finished = handle, finished

    @property
    def done(self) -> bool:
        return bool(self._finished.done())

    @property
    def interruption(self) -> str:
        """The name of the code that it must now end with, if any."""
        if self._handle.is_cancel_requested:
            return "CANCELLED"
        return "PREEMPTED" if self.preempted else ""

    def feedback(self, **fields: Any) -> None:
        self._handle.publish_feedback(self.action.type.Feedback(**fields))

    def finish(self, result: Any) -> None:
        """Takes an ExecuteTask's result, or any other action's Outcome."""
        if isinstance(result, msg.Outcome):
            succeeded, result = (
                result.status == result.DONE,
                self.action.type.Result(outcome=result),
            )
        else:
            succeeded = result.code == result.SUCCEEDED
        if succeeded:
            self._handle.succeed()
        elif self._handle.is_cancel_requested:
            self._handle.canceled()
        else:
            self._handle.abort()
        self._finished.set_result(result)

    def end(self, code: str, why: str = "") -> None:
        """With the code of that name."""
        why = why or _WHY[code]
        if self.action.type is ExecuteTask:
            self.finish(ExecuteTask.Result(code=getattr(ExecuteTask.Result, code), message=why))
        else:
            self.finish(refusal(code, why))

    async def result(self, _: Any) -> Any:
        return await self._finished


class Jobs:
    def __init__(self, link: Link) -> None:
        self._link, self._queue = link, deque[Job]()

    def current(self) -> Job | None:
        """The oldest unfinished job."""
        while self._queue and self._queue[0].done:
            self._queue.popleft()
        return self._queue[0] if self._queue else None

    def next(self) -> Job:
        """Waits for a job that is still wanted."""
        while True:
            if not (job := self.current()):
                self._link.spin_once(IDLE_POLL_S)
            elif job.interruption:
                job.end(job.interruption)
            else:
                return job

    def accept(self, action: Endpoint, handle: Any) -> None:
        for older in self._queue:
            older.preempted = True
        self._queue.append(job := Job(action, handle, Future(executor=self._link.executor)))
        handle.execute(job.result)


class _InRealTime:
    """A node, as its action servers see it: a jump of ROS's clock mustn't expire their results."""

    def __init__(self, node: Any) -> None:
        self._node, self._clock = node, Clock()

    def get_clock(self) -> Any:
        return self._clock

    def __getattr__(self, name: str) -> Any:
        return getattr(self._node, name)


@contextmanager
def serving(link: Link, actions: Sequence[Endpoint], keep_results_s: int = 60) -> Iterator[Jobs]:
    """Jobs that are unfinished when the block ends are told so."""
    jobs = Jobs(link)
    for action in actions:
        ActionServer(
            _InRealTime(link.node),
            action.type,
            action.name,
            lambda _: None,
            handle_accepted_callback=partial(jobs.accept, action),
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            result_timeout=keep_results_s,
        )
    try:
        yield jobs
    finally:
        while job := jobs.current():
            job.end("SHUT_DOWN")
        link.flush()
