"""The file that ALFRED's leaderboard takes."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from scout.alfred.episodes import TEST_SPLITS
from scout.core.files import write_json
from scout.evaluation.records import Record

_PREFIX = "tests_actseqs_dump_"


def write_leaderboard(out: Path, records: Sequence[Record]) -> Path:
    """An episode that raised gets no actions, and so fails. A rerun keeps the file's name."""
    fresh = out / f"{_PREFIX}{datetime.now():%Y%m%d_%H%M%S_%f}.json"
    path = min(out.glob(f"{_PREFIX}*.json"), default=fresh)
    entries = {
        split: [{it.task_id: it.calls or ()} for it in records if it.split == split]
        for split in TEST_SPLITS
    }
    write_json(path, entries)
    return path
