from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from scout.core.errors import InputError
from scout.language.model_file import FORMAT, VERSION
from scout.language.parser import GoalParser


@pytest.mark.parametrize(
    ("metadata", "reason"),
    [
        ({"format": "other", "version": str(VERSION)}, "format is other"),
        ({"format": FORMAT, "version": "99"}, "version is 99"),
        ({"format": FORMAT, "version": str(VERSION), "slots": "[]"}, "other categories"),
    ],
)
def test_another_format_is_refused_by_name(
    tmp_path: Path, metadata: dict[str, str], reason: str
) -> None:
    save_file({"weights": np.zeros(1)}, tmp_path / "model", metadata)
    with pytest.raises(InputError, match=reason):
        GoalParser.load(tmp_path / "model")


def test_a_missing_or_corrupt_file_is_named(tmp_path: Path) -> None:
    (tmp_path / "corrupt").write_text("not a model")
    for name in ("missing", "corrupt"):
        with pytest.raises(InputError, match=name):
            GoalParser.load(tmp_path / name)
