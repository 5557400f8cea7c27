from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from scout.core.errors import InputError
from scout.core.files import shipped
from scout.core.goal import Instruction
from scout.core.tensor_files import read_tensors
from scout.language.model_file import FORMAT, VERSION
from scout.language.parser import GoalParser
from scout.language.slots import SLOTS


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


def test_version_1_opens_without_an_encoder(tmp_path: Path) -> None:
    tensors, metadata = read_tensors(shipped("models") / "language.safetensors", FORMAT, VERSION)
    old = {name: it for name, it in tensors.items() if not name.startswith(("encoder", "source"))}
    for name, heads in (("decoder.text_weights", 2), ("decoder.steps_weights", 3)):
        old[name] = np.delete(old[name], heads * len(SLOTS) + np.arange(len(SLOTS)))
    header = {key: metadata[key] for key in ("format", "slots", "vocabulary")} | {"version": "1"}
    save_file(old, tmp_path / "old", header)
    parser, said = GoalParser.load(tmp_path / "old"), Instruction("put a pen on the bed")
    assert parser.understand(said)[0].goal.object_target == "Pen"
    assert parser.whereabouts(said, "Pen", last=False) == {}
