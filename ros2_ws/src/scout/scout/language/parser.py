"""Instruction -> ranked goals."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scout.core.files import shipped
from scout.core.goal import Instruction, RankedGoal
from scout.language.decoder import Decoder
from scout.language.model_file import read_model
from scout.language.scorer import Scorer
from scout.language.screening import MAX_CHARACTERS, screen
from scout.language.slots import decode, valid_goals

RANKED_GOALS = 20
# A benchmark's writer described a video, and left things out. A user means what they say.
_LITERAL_SHARE_OF_A_GUESS, _LITERAL_SHARE_OF_A_COMMAND = 0.4, 0.95


@dataclass(frozen=True, eq=False)
class GoalParser:
    scorer: Scorer
    decoder: Decoder
    vocabulary: frozenset[str]  # words that are not to be taken for typos

    @classmethod
    def load(cls, path: Path | None = None) -> "GoalParser":
        scorer, decoder = read_model(path or shipped("models") / "language.safetensors")
        return cls(scorer, decoder, scorer.vocabulary)

    def rank(self, instruction: Instruction) -> tuple[RankedGoal, ...]:
        """The likeliest goals, best first, whatever the words are."""
        return self._ranked(instruction, _LITERAL_SHARE_OF_A_GUESS)

    def understand(self, instruction: Instruction) -> tuple[RankedGoal, ...]:
        """Takes the words literally. Raises InputError if the robot should stay still."""
        screen(instruction, self.vocabulary)
        return self._ranked(instruction, _LITERAL_SHARE_OF_A_COMMAND)

    def _ranked(self, instruction: Instruction, literal_share: float) -> tuple[RankedGoal, ...]:
        steps = tuple(step[:MAX_CHARACTERS] for step in instruction.steps if step.strip())
        opinions = self.scorer.score(Instruction(instruction.text[:MAX_CHARACTERS], steps))
        probabilities = self.decoder.probabilities(
            opinions, with_steps=bool(steps), literal_share=literal_share
        )
        best = np.argpartition(-probabilities, RANKED_GOALS)[:RANKED_GOALS]
        return tuple(
            RankedGoal(decode(valid_goals()[index]), float(probabilities[index]))
            for index in sorted(best, key=lambda index: (-probabilities[index], index))
        )
