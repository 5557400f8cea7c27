from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
import yaml

from scout.core.errors import InputError
from scout.core.files import shipped
from scout.core.goal import Goal, Instruction, TaskType
from scout.language.parser import GoalParser
from scout.language.phrasing import phrase
from scout.training import language

GOALS = (Goal(TaskType.HEAT, "Egg", "Shelf"), Goal(TaskType.PICK_TWO, "Pen", "Bed"))


def fake_split(alfred: Path, split: str) -> list[SimpleNamespace]:
    random = Random(split)
    return [
        SimpleNamespace(
            instruction=Instruction(phrase(goal, random), (phrase(goal, random),)),
            goal=goal,
            room_name=f"room {index % 5}",
        )
        for index, goal in enumerate(GOALS * (100 if split == "train" else 5))
    ]


def test_training_writes_a_model_that_has_learned(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(language, "load_split", fake_split)
    settings = yaml.safe_load((shipped("config") / "language.yaml").read_text())
    config, out = tmp_path / "language.yaml", tmp_path / "language.safetensors"
    config.write_text(yaml.safe_dump(settings | {"phrased_sentences": 600}))
    figures = language.train_language(tmp_path, config, out)
    assert min(figures.values()) >= 90
    assert GoalParser.load(out).rank(Instruction("put two pens on the bed"))[0].goal == GOALS[1]


@pytest.mark.parametrize("content", ["seed: [", "sede: 0", ""])
def test_a_bad_config_is_named(tmp_path: Path, content: str) -> None:
    (tmp_path / "bad.yaml").write_text(content)
    with pytest.raises(InputError, match=r"bad\.yaml"):
        language.train_language(tmp_path, tmp_path / "bad.yaml", tmp_path / "out")
