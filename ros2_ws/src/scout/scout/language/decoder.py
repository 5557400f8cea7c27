"""Turns scores of slots into probabilities of whole goals."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from scout.core.arrays import Array
from scout.language.slots import CARRIER, OBJECT, PLACE, SLICED, SLOTS, STARTS, TASK, valid_goals

_LITERAL_SHARPNESS = 4  # how fast the literal reading's share falls with its doubt
_COMBINATIONS = (
    (TASK, OBJECT, SLICED),
    (TASK, PLACE),
    (OBJECT, PLACE),
    (OBJECT, CARRIER),
    (CARRIER, PLACE),
    (TASK, OBJECT, PLACE, CARRIER, SLICED),
)


def familiarity(seen_goals: Array) -> Array:
    """(valid goals, features): whether and how often training had each combination of slots."""
    columns = []
    for slots in _COMBINATIONS:
        counts = np.zeros([len(SLOTS[slot]) for slot in slots], np.float32)
        np.add.at(counts, tuple(seen_goals[:, slots].T), 1)
        count = counts[tuple(valid_goals()[:, slots].T)]
        columns += [count > 0, np.log1p(count)]
    return np.stack(columns, 1)


def evidence(opinions: Array, goals: Array) -> Array:
    """(goals, opinions * slots): what each opinion gives to each choice of each goal."""
    return np.concatenate([opinion[goals + STARTS] for opinion in opinions], 1)


@dataclass(frozen=True, eq=False)
class Decoder:
    """A log-linear model over the valid goals. Weights go with `evidence`, then `familiarity`."""

    seen_goals: Array  # (goals, slots), once for each training room that has the goal
    text_weights: Array
    steps_weights: Array

    @cached_property
    def _familiarity(self) -> Array:
        return familiarity(self.seen_goals)

    def probabilities(self, opinions: Array, *, with_steps: bool, literal_share: float) -> Array:
        """One for each row of `valid_goals()`. A certain literal reading gets `literal_share`."""
        weights = self.steps_weights if with_steps else self.text_weights
        by_slot, by_prior = np.split(weights, [len(opinions) * len(SLOTS)])
        sizes = [len(slot) for slot in SLOTS]
        pooled = (opinions * by_slot.reshape(len(opinions), -1).repeat(sizes, 1)).sum(0)
        scores = pooled[_columns()].sum(0, dtype=np.float64) + self._familiarity @ by_prior
        likely = _softmax(scores)
        if with_steps:
            return likely
        # ALFRED's writers often leave "heated" unsaid, but a clear command means what it says.
        literal = _softmax(opinions[0][_columns()].sum(0, dtype=np.float64))
        share = literal_share * float(literal.max()) ** _LITERAL_SHARPNESS
        return (1 - share) * likely + share * literal


def _softmax(scores: Array) -> Array:
    odds: Array = np.exp(scores - scores.max())
    return odds / float(odds.sum())


@cache
def _columns() -> Array:
    """(slots, valid goals) positions in a scorer's vector, laid out to be summed quickly."""
    return np.ascontiguousarray((valid_goals() + STARTS).T)
