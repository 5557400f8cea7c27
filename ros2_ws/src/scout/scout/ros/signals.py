"""Ctrl-C and SIGTERM, turned into one KeyboardInterrupt at a place where it is safe."""

import ctypes
import faulthandler
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_EXIT_S = 30
_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl
_swallowed = threading.Event()


def end_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def interrupt_once() -> None:
    """Later signals are ignored: a terminal and a launcher both send one, and clean-up must end."""

    def interrupt(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        limit_exit()
        raise KeyboardInterrupt

    def keep_interrupt(lost: Any) -> None:
        """Python swallows what a finaliser raises, and rclpy's futures have finalisers."""
        if lost.exc_type is KeyboardInterrupt:
            _swallowed.set()
        else:
            sys.__unraisablehook__(lost)

    sys.unraisablehook = keep_interrupt
    for number in _STOP_SIGNALS:
        signal.signal(number, interrupt)


def limit_exit(limit_s: int = _EXIT_S) -> None:
    """The kernel ends the process after that long, with its stack shown. DDS can block for good."""
    faulthandler.register(signal.SIGALRM, file=2, chain=True)
    signal.alarm(limit_s)


@contextmanager
def deferred() -> Iterator[None]:
    """Holds signals until the block ends.

    rclpy garbles an exception raised in a conversion, and one in `Popen.poll` can leave its lock
    held, so that `Popen.wait` never returns.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    caught: list[int] = []
    handlers = [signal.signal(n, lambda number, _: caught.append(number)) for n in _STOP_SIGNALS]
    try:
        yield
    finally:
        for number, handler in zip(_STOP_SIGNALS, handlers, strict=True):
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])
    if _swallowed.is_set():
        _swallowed.clear()
        raise KeyboardInterrupt
