"""A node's rates and latencies, gathered for `/diagnostics`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class _Tally:
    count: int = 0
    total_s: float = 0.0
    worst_s: float = 0.0


class Vitals:
    def __init__(self) -> None:
        self.fault: Callable[[], str] = str  # says what is wrong, if anything
        self._tallies: dict[str, _Tally] = {}
        self._since_s = time.monotonic()

    def note(self, name: str, latency_s: float) -> None:
        tally = self._tallies.setdefault(name, _Tally())
        tally.count += 1
        tally.total_s += latency_s
        tally.worst_s = max(tally.worst_s, latency_s)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start_s = time.monotonic()
        yield
        self.note(name, time.monotonic() - start_s)

    def take(self) -> dict[str, float]:
        """The figures since the last call."""
        start_s, self._since_s = self._since_s, time.monotonic()
        figures = {}
        for name, tally in self._tallies.items():
            figures[f"{name} rate (Hz)"] = tally.count / (self._since_s - start_s)
            figures[f"{name} mean latency (ms)"] = 1e3 * tally.total_s / max(tally.count, 1)
            figures[f"{name} worst latency (ms)"] = 1e3 * tally.worst_s
            self._tallies[name] = _Tally()
        return figures
