"""What `scout doctor` reports."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from scout.core.errors import ScoutError


class Verdict(StrEnum):
    OK = "ok"
    ABSENT = "absent"  # but only some commands need it
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    name: str
    verdict: Verdict
    detail: str


def examine(name: str, check: Callable[[], str], optional: bool = False, cure: str = "") -> Finding:
    """`check` describes what it finds, or raises."""
    try:
        return Finding(name, Verdict.OK, check())
    except ScoutError as error:
        why = str(getattr(error, "why", error))
        verdict = Verdict.ABSENT if optional else Verdict.FAULT
        return Finding(name, verdict, f"{why.rstrip('.')}. {cure}" if cure else why)
