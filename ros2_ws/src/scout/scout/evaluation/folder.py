"""A run's folder. Each finished episode is on the disk at once, so a killed run resumes."""

import os
from collections.abc import Iterator, Sequence, Set
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from scout.alfred.schema import parse_as
from scout.core.errors import InputError
from scout.core.files import read_json, reading, write_json
from scout.evaluation.records import Key, Record
from scout.evaluation.searches.records import SearchRecord

FORMAT: dict[str, Any] = {"format": "scout-evaluation", "version": 2}
_CHANGED_BY_RELEASES = {"simulator_revision", "weights", "tactics"}
_BEFORE_THEIR_OPTIONS = {
    "backend": "auto",
    "precision": "auto",
    "benchmark": "alfred",
    "tactics": None,
}


class RunFolder[Line: (Record, SearchRecord)]:
    def __init__(self, path: Path, kind: type[Line]) -> None:
        self._kind: type[Line] = kind
        self.path, self._log = path, path / "episodes.jsonl"
        self.records: dict[Key, Line] = {}

    @contextmanager
    def claimed(self, header: dict[str, Any], keys: Set[Key]) -> Iterator[dict[str, Any]]:
        """Refuses a folder that is in use, or that holds the episodes of another run.

        Yields the run's header. A finished run keeps its own, though SCOUT has since changed.
        """
        with ExitStack() as stack:
            with reading(self.path):
                self.path.mkdir(parents=True, exist_ok=True)
                try:  # the system releases the lock, however this process ends
                    stack.enter_context(FileLock(self.path / ".lock", blocking=False))
                except Timeout:
                    raise InputError(f"{self.path} is in use by another run") from None
                if self._log.exists() and self._log.stat().st_size:
                    header = self._resumed(header, keys)
                write_json(self.path / "run.json", FORMAT | header)
            yield header

    def add(self, records: Sequence[Line]) -> None:
        with reading(self._log), self._log.open("a", encoding="utf-8") as file:
            file.writelines(f"{it.model_dump_json(exclude_none=True)}\n" for it in records)
            file.flush()
            os.fsync(file.fileno())
        self.records |= {record.key: record for record in records}

    def _resumed(self, header: dict[str, Any], keys: Set[Key]) -> dict[str, Any]:
        earlier = self._earlier_header(header)
        differing = [key for key, value in header.items() if earlier[key] != value]
        older = "simulator_revision" in differing or (
            "tactics" in differing and not earlier["tactics"]
        )
        outdated = older and set(differing) <= _CHANGED_BY_RELEASES
        if outdated or not differing:
            self._read(header)
        if differing and not (outdated and keys <= self.records.keys()):
            raise InputError(
                f"{self.path} holds a run with another {', '.join(differing)}: choose a new --out"
            )
        return earlier

    def _earlier_header(self, header: dict[str, Any]) -> dict[str, Any]:
        path = self.path / "run.json"
        if not path.exists():
            raise InputError(f"{self._log} is of unknown origin: choose a new --out")
        earlier = read_json(path)
        with reading(path):
            if earlier["format"] != FORMAT["format"] or earlier["version"] not in (1, 2):
                raise ValueError("not a version of the format that this release reads")
            if earlier["version"] == 1:
                earlier |= {"seeds": [earlier["seed"]], "agent": None, "simulator_revision": 1}
                earlier |= {"weights": None} if earlier["expert"] else {}
            earlier = _BEFORE_THEIR_OPTIONS | earlier
            return {key: earlier[key] for key in header}

    def _read(self, header: dict[str, Any]) -> None:
        """Drops a last line that a kill cut short."""
        whole, newline, _ = self._log.read_bytes().rpartition(b"\n")
        with reading(self._log):
            lines = whole.decode("utf-8-sig").split("\n")
        for number, line in enumerate(lines, 1):
            if line.strip():
                record = parse_as(self._kind, line, f"{self._log}, line {number}")
                if not record.split:  # version 1 had one split and one seed
                    record.split, record.seed = header["split"], header["seed"]
                self.records[record.key] = record
        os.truncate(self._log, len(whole + newline))
