"""Scores each slot of a goal on its own, from the words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scout.core.arrays import Array
from scout.language.encoder import Encoder, passage
from scout.language.features import step_features, text_features
from scout.language.slots import log_softmax_by_slot
from scout.language.tagger import Sentence


@dataclass(frozen=True, eq=False)
class LinearHead:
    """Row i of the (features, outputs) `weights` belongs to the hash `keys[i]`; keys are sorted."""

    keys: Array
    weights: Array

    def logits(self, features: Array) -> Array:
        rows = np.searchsorted(self.keys, features).clip(max=len(self.keys) - 1)
        logits: Array = self.weights[rows[self.keys[rows] == features]].sum(0, dtype=np.float32)
        return logits


@dataclass(frozen=True, eq=False)
class Scorer:
    literal_head: LinearHead
    text_head: LinearHead
    steps_head: LinearHead
    encoder: Encoder | None

    def score(self, text: Sentence, steps: Sequence[Sentence]) -> Array:
        """(opinions, WIDTH) log probabilities by slot. The decoder weighs the opinions.

        The first is the literal reading, which assumes that the writer has left nothing out.
        """
        features = text_features(text)
        logits = [self.literal_head.logits(features), self.text_head.logits(features)]
        if steps:
            logits.append(self.steps_head.logits(np.union1d(features, step_features(steps))))
        encoded = [self.encoder.score(passage(text, steps))] if self.encoder else []
        return np.vstack([log_softmax_by_slot(np.stack(logits)), *encoded])
