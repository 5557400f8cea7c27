"""How often the language model is right, and whether it knows."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from scout.alfred.episodes import Episode, load_split
from scout.core.arrays import Array
from scout.core.goal import Instruction
from scout.language.parser import GoalParser
from scout.language.slots import FURNITURE

_BINS = 10


def validate(parser: GoalParser, alfred: Path) -> dict[str, float]:
    """In percent. A match is over the task type and every parameter but the lamp."""
    figures = {}
    for split in ("valid_seen", "valid_unseen"):
        episodes = load_split(alfred, split)
        for mode in ("goal_only", "with_steps"):
            matches, sources = [], []
            for episode in episodes:
                said = episode.instruction
                said = Instruction(said.text) if mode == "goal_only" else said
                ranked = [
                    (replace(it.goal, toggle_target=episode.goal.toggle_target), it.probability)
                    for it in parser.rank(said)
                ]
                best = ranked[0][0]
                matches.append((best == episode.goal, sum(p for it, p in ranked if it == best)))
                for category, last, source in fetches(episode):
                    where = parser.whereabouts(said, category, last)
                    sources.append(where.get(source) == max(where.values(), default=1))
            hits, confidences = np.transpose(matches)
            figures[f"{split}_{mode}"] = 100 * float(hits.mean())
            figures[f"{split}_{mode}_calibration_error"] = 100 * _miscalibration(hits, confidences)
            figures[f"{split}_{mode}_whereabouts"] = 100 * sum(sources) / max(len(sources), 1)
    return figures


def fetches(episode: Episode) -> list[tuple[str, bool, str]]:
    """Each object's category, whether it is the last of several, and the furniture it is on."""
    found = episode.expert_pick_ups()
    again = [n > 0 and it[0] == found[n - 1][0] for n, it in enumerate(found)]
    return [
        (category, second or category == episode.goal.mrecep_target, source)
        for (category, source), second in zip(found, again, strict=True)
        if source in FURNITURE
    ]


def _miscalibration(hits: Array, confidences: Array) -> float:
    """The expected calibration error."""
    bins = np.minimum(confidences * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidences - hits)).sum() / len(hits))
