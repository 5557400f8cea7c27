"""Instruction -> ranked goals, and where their objects may lie."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import softmax

from scout.core.files import shipped
from scout.core.goal import Instruction, RankedGoal
from scout.language.features import fetching_features
from scout.language.model_file import LanguageModel, read_model
from scout.language.screening import MAX_CHARACTERS, screen
from scout.language.slots import FURNITURE, decode, valid_goals
from scout.language.tagger import Sentence, tag

RANKED_GOALS = 20
# A benchmark's writer described a video, and left things out. A user means what they say.
_LITERAL_SHARE_OF_A_GUESS, _LITERAL_SHARE_OF_A_COMMAND = 0.4, 0.95
_LEAST_LIKELY_SOURCE = 0.01


@dataclass(frozen=True, eq=False)
class GoalParser:
    model: LanguageModel

    @classmethod
    def load(cls, path: Path | None = None) -> "GoalParser":
        return cls(read_model(path) if path else _shipped_model())

    @property
    def vocabulary(self) -> frozenset[str]:
        return self.model.vocabulary

    def rank(self, instruction: Instruction) -> tuple[RankedGoal, ...]:
        """The likeliest goals, best first, whatever the words are."""
        return self._ranked(instruction, _LITERAL_SHARE_OF_A_GUESS)

    def understand(self, instruction: Instruction) -> tuple[RankedGoal, ...]:
        """Takes the words literally. Raises InputError if the robot should stay still."""
        screen(instruction, self.vocabulary)
        return self._ranked(instruction, _LITERAL_SHARE_OF_A_COMMAND)

    def whereabouts(self, instruction: Instruction, category: str, last: bool) -> dict[str, float]:
        """The probability that an object is on or in each kind of furniture.

        It is the `last` that the task fetches, or else the first of its category.
        """
        if self.model.source_head is None:
            return {}
        features = fetching_features(*tagged(instruction, self.vocabulary), category, last)
        each = zip(FURNITURE, softmax(self.model.source_head.logits(features)), strict=True)
        return {name: float(it) for name, it in each if it >= _LEAST_LIKELY_SOURCE}

    def _ranked(self, instruction: Instruction, literal_share: float) -> tuple[RankedGoal, ...]:
        text, steps = tagged(instruction, self.vocabulary)
        probabilities = self.model.decoder.probabilities(
            self.model.scorer.score(text, steps),
            with_steps=bool(steps),
            literal_share=literal_share,
        )
        best = np.argpartition(-probabilities, RANKED_GOALS)[:RANKED_GOALS]
        return tuple(
            RankedGoal(decode(valid_goals()[index]), float(probabilities[index]))
            for index in sorted(best, key=lambda index: (-probabilities[index], index))
        )


@cache
def _shipped_model() -> LanguageModel:
    return read_model(shipped("models") / "language.safetensors")


def tagged(instruction: Instruction, vocabulary: frozenset[str]) -> tuple[Sentence, list[Sentence]]:
    said = list(filter(str.strip, instruction.steps))
    sentences = (instruction.text.strip() or " ".join(said), *said)
    text, *steps = (tag(it[:MAX_CHARACTERS], vocabulary) for it in sentences)
    return text, steps
