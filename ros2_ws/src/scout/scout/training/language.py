"""Trains the goal parser on ALFRED's train split."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from scout.alfred.episodes import load_split
from scout.core.arrays import Array
from scout.core.goal import Goal, Instruction
from scout.language.decoder import Decoder, evidence, familiarity
from scout.language.features import step_features, text_features
from scout.language.model_file import write_model
from scout.language.parser import GoalParser
from scout.language.phrasing import phrase, random_goal
from scout.language.scorer import LinearHead, LinearScorer
from scout.language.slots import STARTS, WIDTH, encode, log_softmax_by_slot, valid_goals
from scout.language.tagger import words
from scout.training.config import Section

_BATCH = 256
_RIVALS = 100  # goals that the decoder is fitted against; the rest have next to no probability


class HeadConfig(Section):
    min_count: PositiveInt
    epochs: PositiveInt
    learning_rate: PositiveFloat
    dropout: float = Field(ge=0, lt=1)
    prune_below: NonNegativeFloat


class LanguageConfig(Section):
    seed: int = Field(ge=0)
    min_word_count: PositiveInt
    phrased_sentences: PositiveInt
    held_out_every: int = Field(ge=2)
    text_head: HeadConfig
    literal_head: HeadConfig
    steps_head: HeadConfig


@dataclass(frozen=True, eq=False)
class _Example:
    """An instruction's features and its goal. Phrased sentences have no room and no steps."""

    text: Array
    text_and_steps: Array
    goal: tuple[int, ...]
    room: str = ""


def train_language(alfred: Path, config: Path, out: Path) -> dict[str, float]:
    """Writes a model to `out`, and returns its validation figures in percent."""
    settings = LanguageConfig.read(config)
    episodes = load_split(alfred, "train")
    random = Random(settings.seed)
    goals = [random_goal(random) for _ in range(settings.phrased_sentences)]
    sentences = [phrase(goal, random) for goal in goals]
    written = [text for e in episodes for text in (e.instruction.text, *e.instruction.steps)]
    counts = Counter(word for text in (*written, *sentences) for word in words(text))
    vocabulary = frozenset(word for word, n in counts.items() if n >= settings.min_word_count)

    real = [_example(e.instruction, e.goal, e.room_name, vocabulary) for e in episodes]
    phrased = [
        _example(Instruction(sentence), goal, "", vocabulary)
        for sentence, goal in zip(sentences, goals, strict=True)
    ]
    decoder = _fit_decoder(real, phrased, settings)
    write_model(out, LinearScorer(vocabulary, *_fit_heads(real, phrased, settings)), decoder)
    return validate(GoalParser.load(out), alfred)


def validate(parser: GoalParser, alfred: Path) -> dict[str, float]:
    """Exact match over the task type and every parameter but the lamp, in percent."""
    figures = {}
    for split in ("valid_seen", "valid_unseen"):
        episodes = load_split(alfred, split)
        goal_only = [(Instruction(e.instruction.text), e.goal) for e in episodes]
        with_steps = [(e.instruction, e.goal) for e in episodes]
        for mode, cases in (("goal_only", goal_only), ("with_steps", with_steps)):
            hits = [
                replace(parser.rank(instruction)[0].goal, toggle_target=goal.toggle_target) == goal
                for instruction, goal in cases
            ]
            figures[f"{split}_{mode}"] = 100 * sum(hits) / len(hits)
    return figures


def _example(said: Instruction, goal: Goal, room: str, vocabulary: frozenset[str]) -> _Example:
    text = text_features(said.text, vocabulary)
    both = np.union1d(text, step_features(said.steps, vocabulary)) if said.steps else text
    return _Example(text, both, encode(goal), room)


def _fit_heads(
    real: Sequence[_Example], phrased: Sequence[_Example], settings: LanguageConfig
) -> tuple[LinearHead, LinearHead, LinearHead]:
    literal = [(example.text, example.goal) for example in phrased]
    texts = [(example.text, example.goal) for example in real]
    steps = [(example.text_and_steps, example.goal) for example in real]
    random = np.random.default_rng(settings.seed)
    return (
        _fit_head(literal, settings.literal_head, random),
        _fit_head(texts + literal, settings.text_head, random),
        _fit_head(steps, settings.steps_head, random),
    )


def _fit_head(
    cases: Sequence[tuple[Array, tuple[int, ...]]], config: HeadConfig, random: np.random.Generator
) -> LinearHead:
    """Softmax regression by AdaGrad with feature dropout, on the rows that each batch uses."""
    features, goals = zip(*cases, strict=True)
    keys, columns, counts = np.unique(
        np.concatenate(features), return_inverse=True, return_counts=True
    )
    row_starts = np.cumsum([0, *map(len, features)])
    common = counts >= config.min_count
    inputs = csr_array((np.ones(len(columns), np.float32), columns, row_starts))[:, common]
    targets = np.zeros((len(cases), WIDTH), np.float32)
    np.put_along_axis(targets, np.array(goals) + STARTS, 1, axis=1)

    weights = np.zeros((inputs.shape[1], WIDTH), np.float32)
    squares = np.ones_like(weights)
    for _ in range(config.epochs):
        for rows in np.array_split(random.permutation(len(cases)), len(cases) // _BATCH + 1):
            batch = inputs[rows]
            batch.data *= (random.random(batch.nnz) >= config.dropout) / (1 - config.dropout)
            batch.eliminate_zeros()
            errors = np.exp(log_softmax_by_slot(batch @ weights)) - targets[rows]
            used = np.flatnonzero(np.bincount(batch.indices))
            gradient = batch.T.tocsr()[used] @ errors
            squares[used] += gradient**2
            weights[used] -= config.learning_rate * gradient / np.sqrt(squares[used])
    weights[np.abs(weights) < config.prune_below] = 0
    useful = weights.any(1)
    return LinearHead(keys[common][useful], weights[useful])


def _fit_decoder(
    real: Sequence[_Example], phrased: Sequence[_Example], settings: LanguageConfig
) -> Decoder:
    """Learns how far to trust the heads and the prior, in rooms that neither has seen."""
    rooms = set(sorted({example.room for example in real})[:: settings.held_out_every])
    seen = [example for example in real if example.room not in rooms]
    unseen = [example for example in real if example.room in rooms]
    spare = min(len(unseen) // 2, len(phrased) // 10)
    literal_head, text_head, steps_head = _fit_heads(seen, phrased[spare:], settings)
    by_text = [
        (np.stack([literal_head.score(e.text), text_head.score(e.text)]), e.goal)
        for e in (*unseen, *phrased[:spare])
    ]
    by_steps = [
        (np.vstack([opinions, steps_head.score(e.text_and_steps)]), goal)
        for e, (opinions, goal) in zip(unseen, by_text, strict=False)
    ]
    prior = familiarity(_seen_goals(seen))
    return Decoder(_seen_goals(real), _fit_weights(by_text, prior), _fit_weights(by_steps, prior))


def _seen_goals(examples: Sequence[_Example]) -> Array:
    return np.array([goal for goal, _ in sorted({(e.goal, e.room) for e in examples})])


def _fit_weights(cases: Sequence[tuple[Array, tuple[int, ...]]], prior: Array) -> Array:
    """Maximum likelihood of each true goal among its closest rivals."""
    goals = valid_goals()
    row_of = {tuple(goal): row for row, goal in enumerate(goals.tolist())}
    columns = np.ascontiguousarray((goals + STARTS).T)
    head_start = prior.sum(1) / 4  # so that rivals which the prior would promote are among them
    tables = []
    for opinions, goal in cases:
        scores = opinions[-1][columns].sum(0) + head_start
        scores[row_of[goal]] = -np.inf
        rows = np.append(row_of[goal], np.argpartition(-scores, _RIVALS)[:_RIVALS])
        tables.append(np.hstack([evidence(opinions, goals[rows]), prior[rows]]))
    table = np.stack(tables, dtype=np.float64)

    def loss(weights: Array) -> tuple[float, Array]:
        logs = log_softmax(table @ weights, axis=1)
        gradient = np.tensordot(np.exp(logs), table, 2) - table[:, 0].sum(0)
        return float(weights @ weights / 2 - logs[:, 0].sum()), gradient + weights

    return np.asarray(minimize(loss, np.zeros(table.shape[-1]), jac=True, method="L-BFGS-B").x)
