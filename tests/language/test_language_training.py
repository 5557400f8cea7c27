from pathlib import Path
from random import Random
from string import ascii_lowercase
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from safetensors.numpy import save_file

from scout.core.errors import InputError
from scout.core.files import shipped
from scout.core.goal import Goal, Instruction, TaskType
from scout.language.parser import GoalParser
from scout.language.phrasing import phrase
from scout.training.language import pipeline, validation

GOALS = (Goal(TaskType.HEAT, "Egg", "Shelf"), Goal(TaskType.PICK_TWO, "Pen", "Bed"))
SOURCES = {"Egg": "Fridge", "Pen": "Desk"}


def tiny_bert(folder: Path) -> str:
    """Random weights, under BERT's names."""
    pieces = ["[UNK]", "[CLS]", "[SEP]", *ascii_lowercase, *(f"##{it}" for it in ascii_lowercase)]
    shapes = {f"embeddings.{it}_embeddings": (128, 8) for it in ("word", "position", "token_type")}
    linear = [f"attention.self.{it}" for it in ("query", "key", "value")]
    linear += ["attention.output.dense", "intermediate.dense", "output.dense"]
    shapes |= {f"encoder.layer.0.{it}": (8, 8) for it in linear}
    norms = ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output")
    shapes |= {f"{it}.LayerNorm": (8,) for it in norms}
    random = np.random.default_rng(0)
    tensors = {f"{it}.weight": random.normal(size=size).astype("f") for it, size in shapes.items()}
    save_file(
        tensors | {f"{it}.bias": np.zeros(8, "f") for it in shapes}, folder / "model.safetensors"
    )
    (folder / "vocab.txt").write_text("\n".join(pieces))
    (folder / "config.json").write_text('{"num_attention_heads": 2, "intermediate_size": 8}')
    return str(folder)


def fake_split(alfred: Path, split: str) -> list[SimpleNamespace]:
    random = Random(split)
    return [
        SimpleNamespace(
            instruction=Instruction(phrase(goal, random), (phrase(goal, random),)),
            goal=goal,
            room_name=f"room {index % 5}",
            expert_pick_ups=lambda it=goal: [(it.item, SOURCES[it.item])],
        )
        for index, goal in enumerate(GOALS * (100 if split == "train" else 5))
    ]


def test_training_writes_a_model_that_has_learned(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    for module in (pipeline, validation):
        monkeypatch.setattr(module, "load_split", fake_split)
    settings = yaml.safe_load((shipped("config") / "language.yaml").read_text())
    settings["encoder"] |= {"pretrained": tiny_bert(tmp_path), "layers": 1, "steps": 5}
    config, out = tmp_path / "language.yaml", tmp_path / "language.safetensors"
    config.write_text(yaml.safe_dump(settings | {"phrased_sentences": 600}))
    figures = pipeline.train_language(tmp_path, config, out, tmp_path / "progress")
    assert min(it for name, it in figures.items() if "calibration" not in name) >= 90
    assert GoalParser.load(out).model.scorer.encoder
    assert GoalParser.load(out).rank(Instruction("put two pens on the bed"))[0].goal == GOALS[1]


@pytest.mark.parametrize("content", ["seed: [", "sede: 0", ""])
def test_a_bad_config_is_named(tmp_path: Path, content: str) -> None:
    (tmp_path / "bad.yaml").write_text(content)
    with pytest.raises(InputError, match=r"bad\.yaml"):
        pipeline.train_language(tmp_path, tmp_path / "bad.yaml", tmp_path / "out", tmp_path)
