"""Times, and the peak memory that went with them."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

WARM_UP = 3  # repeats that come first, and aren't counted


@dataclass(frozen=True)
class Timing:
    median_ms: float
    p99_ms: float
    count: int
    peak_mb: int
    mean_ms: float

    @classmethod
    def of(cls, seconds: Sequence[float], peak_mb: float) -> Self:
        median, p99 = (1000 * np.percentile(seconds, (50, 99))).round(2).tolist()
        return cls(
            median, p99, len(seconds), round(peak_mb), round(1000 * float(np.mean(seconds)), 2)
        )


@dataclass
class Findings:
    timings: dict[str, Timing] = field(default_factory=dict)
    figures: dict[str, object] = field(default_factory=dict)

    def add(self, other: "Findings") -> None:
        self.timings |= other.timings
        self.figures |= other.figures


class Stopwatch:
    def __init__(self) -> None:
        self.findings = Findings()
        self._seconds: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def case(self, suffix: str = "", warm_up: int = WARM_UP) -> Iterator[None]:
        """What is timed in the block shares the block's peak of this process's memory."""
        self._seconds.clear()
        Path("/proc/self/clear_refs").write_text("5")  # starts the peak anew
        yield
        for name, seconds in self._seconds.items():
            self.findings.timings[name + suffix] = Timing.of(
                seconds[warm_up:] or seconds, peak_mb()
            )

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start_s = time.perf_counter()
        yield
        self._seconds[name].append(time.perf_counter() - start_s)


def peak_mb(pid: int | str = "self") -> float:
    """Resident. It is 0 for a process that has exited, and is yet to be waited for."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 / 1e6 if found else 0.0
