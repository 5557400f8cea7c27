"""Scores each slot of a goal on its own, from the words."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from scout.core.arrays import Array
from scout.core.goal import Instruction
from scout.language.features import step_features, text_features
from scout.language.slots import log_softmax_by_slot


class Scorer(Protocol):
    def score(self, instruction: Instruction) -> Array:
        """(opinions, WIDTH) log probabilities by slot. The decoder weighs the opinions.

        The first is the literal reading, which assumes that the writer has left nothing out.
        """


@dataclass(frozen=True, eq=False)
class LinearHead:
    """Row i of the (features, WIDTH) `weights` belongs to the hash `keys[i]`; keys are sorted."""

    keys: Array
    weights: Array

    def score(self, features: Array) -> Array:
        rows = np.searchsorted(self.keys, features).clip(max=len(self.keys) - 1)
        known = rows[self.keys[rows] == features]
        return log_softmax_by_slot(self.weights[known].sum(0, dtype=np.float32))


@dataclass(frozen=True, eq=False)
class LinearScorer:
    """Two opinions of the goal's text and, if there are steps, one of those with the text."""

    vocabulary: frozenset[str]
    literal_head: LinearHead
    text_head: LinearHead
    steps_head: LinearHead

    def score(self, instruction: Instruction) -> Array:
        text = text_features(instruction.text, self.vocabulary)
        opinions = [self.literal_head.score(text), self.text_head.score(text)]
        if instruction.steps:
            steps = step_features(instruction.steps, self.vocabulary)
            opinions.append(self.steps_head.score(np.union1d(text, steps)))
        return np.stack(opinions)
