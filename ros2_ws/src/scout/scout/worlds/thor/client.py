"""The `ai2thor` client, with what it lacks: time limits, and an end that leaves nothing behind."""

import os
import shlex
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from typing import Any

from ai2thor.controller import Controller
from filelock import FileLock

from scout.alfred.conventions import IMAGE_SIZE
from scout.core.errors import SetupError
from scout.worlds.thor.connection import KeptOpen
from scout.worlds.thor.settings import ThorSettings, WorldCrashError

_QUALITY = "MediumCloseFitShadows"
_POLL_S = 0.1
_CLEAN_UP_S = 5.0


class _WatchedQueue(Queue[Any]):
    """The client waits on its queues for ever. This one calls `watch` with the time waited."""

    def __init__(self, watch: Callable[[float], Any]) -> None:
        super().__init__(maxsize=1)
        self._watch = watch

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        started = time.monotonic()
        while True:
            with suppress(Empty):
                return super().get(timeout=_POLL_S)
            if (instead := self._watch(time.monotonic() - started)) is not None:
                return instead


class Client(Controller):  # type: ignore[misc]
    """Starts Unity. `reset` and `step` raise WorldCrashError if it dies or hangs."""

    def __init__(self, settings: ThorSettings) -> None:
        super().__init__(quality=_QUALITY)
        if settings.executable:
            self.local_executable_path = str(settings.executable.absolute())
        self._timeout_s, self._ending, self._closed = settings.timeout_s, "", False
        self._unity_thread: threading.Thread | None = None
        self.request_queue = _WatchedQueue(self._watch_unity)
        self.response_queue = _WatchedQueue(lambda _: {} if self._closed else None)
        try:
            self.start(player_screen_width=IMAGE_SIZE, player_screen_height=IMAGE_SIZE)
        except BaseException as error:
            self.close()
            if isinstance(error, WorldCrashError):
                raise SetupError(f"{self.executable_path()} did not start: {error}") from None
            raise

    @property
    def reached_unity(self) -> bool:
        """False if the client refused the last action by itself, as it may for a door."""
        return self.last_event is self.server.last_event

    def close(self) -> None:
        self._closed = True
        self._kill_unity()
        if self.server:
            stopping = threading.Thread(target=self.server.wsgi_server.shutdown, daemon=True)
            stopping.start()
            for thread in filter(None, (stopping, self.server_thread, self._unity_thread)):
                thread.join(_CLEAN_UP_S)
        self.unlock_release()

    def _kill_unity(self) -> None:
        if self.unity_pid:
            with suppress(ProcessLookupError):
                if not self._ending:
                    os.kill(self.unity_pid, signal.SIGKILL)  # it may have no group yet
            with suppress(ProcessLookupError):
                os.killpg(self.unity_pid, signal.SIGKILL)

    def _watch_unity(self, waited_s: float) -> None:
        if self._ending:
            raise WorldCrashError(f"AI2-THOR exited with status {self._ending}")
        if waited_s > self._timeout_s:
            raise WorldCrashError(f"AI2-THOR gave no answer in {self._timeout_s:g} s")

    # The rest overrides the client's own steps.

    def _start_server_thread(self) -> None:
        self.server.wsgi_server.RequestHandlerClass = KeptOpen
        super()._start_server_thread()

    def _start_unity_thread(self, *arguments: Any) -> None:
        self._unity_thread = threading.current_thread()
        try:
            super()._start_unity_thread(*arguments)
            self._ending = "0"
        except Exception as error:  # the bare base class, whose last word is the status
            self._ending = str(error).split()[-1]

    def unity_command(self, width: int, height: int, headless: bool) -> list[str]:
        path = self.executable_path()
        self.local_executable_path = shlex.quote(path)  # the client parses it as a shell would
        command = super().unity_command(width, height, headless)
        self.local_executable_path = path
        launcher = str(Path(__file__).with_name("launcher.py"))
        return [sys.executable, "-I", "-S", launcher, str(os.getpid()), *command]

    def check_x_display(self, x_display: str) -> None:
        """`ThorSettings.check` has done this, with a time limit."""

    def download_binary(self) -> None:
        try:
            with FileLock(Path(self.base_dir()) / "download.lock"):  # workers start together
                super().download_binary()
        except Exception as error:  # the client raises the bare base class
            raise SetupError(
                f"could not fetch Unity's build of AI2-THOR ({error}): "
                "name a copy with --thor-executable or SCOUT_THOR_EXECUTABLE"
            ) from error

    def prune_releases(self) -> None:
        """The client would delete the user's builds of every other version."""
