"""From ALFRED's train split to a model file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np

from scout.alfred.episodes import Episode, load_split
from scout.core.arrays import Array
from scout.core.goal import Instruction
from scout.language.decoder import Decoder, familiarity
from scout.language.encoder import Encoder, passage
from scout.language.features import fetching_features, step_features, text_features
from scout.language.model_file import LanguageModel, write_model
from scout.language.parser import GoalParser, tagged
from scout.language.phrasing import phrase, random_goal
from scout.language.scorer import LinearHead, Scorer
from scout.language.slots import FURNITURE, encode
from scout.language.tagger import Sentence, words
from scout.training.language.config import HeadConfig, LanguageConfig
from scout.training.language.encoder import fit_encoder
from scout.training.language.linear import fit_decoder_weights, fit_head
from scout.training.language.validation import fetches, validate
from scout.training.loop import Run

_PHRASED_SHARE = 0.25  # of the real sentences that the encoder sees


@dataclass(frozen=True, eq=False)
class _Example:
    """Phrased sentences have no room and no steps."""

    text: Sentence
    steps: Sequence[Sentence]
    goal: tuple[int, ...]
    room: str = ""

    @cached_property
    def of_text(self) -> Array:
        return text_features(self.text)

    @cached_property
    def of_both(self) -> Array:
        return np.union1d(self.of_text, step_features(self.steps))


def train_language(alfred: Path, config: Path, out: Path, checkpoints: Path) -> dict[str, float]:
    """Writes a model to `out`, and returns its validation figures in percent."""
    settings = LanguageConfig.read(config)
    episodes = load_split(alfred, "train")
    random = Random(settings.seed)
    goals = [random_goal(random) for _ in range(settings.phrased_sentences)]
    sentences = [phrase(goal, random) for goal in goals]
    written = [text for e in episodes for text in (e.instruction.text, *e.instruction.steps)]
    counts = Counter(word for text in (*written, *sentences) for word in words(text))
    vocabulary = frozenset(word for word, n in counts.items() if n >= settings.min_word_count)
    real = [
        _Example(*tagged(e.instruction, vocabulary), encode(e.goal), e.room_name) for e in episodes
    ]
    phrased = [
        _Example(*tagged(Instruction(sentence), vocabulary), encode(goal))
        for sentence, goal in zip(sentences, goals, strict=True)
    ]

    # The decoder learns how far to trust each opinion, in rooms that none has seen.
    rooms = set(sorted({it.room for it in real})[:: settings.held_out_every])
    seen, unseen = ([it for it in real if (it.room in rooms) == side] for side in (False, True))
    spare = min(len(unseen) // 2, len(phrased) // 10)
    encoder = _encoder(seen, phrased[spare:], settings, checkpoints)
    trial = _scorer(seen, phrased[spare:], encoder, settings)
    by_text = [(trial.score(it.text, ()), it.goal) for it in (*unseen, *phrased[:spare])]
    by_steps = [(trial.score(it.text, it.steps), it.goal) for it in unseen]
    prior = familiarity(_seen_goals(seen))
    weights = (fit_decoder_weights(cases, prior) for cases in (by_text, by_steps))
    decoder = Decoder(_seen_goals(real), *weights)

    source = _source_head(episodes, real, settings.source_head) if settings.source_head else None
    scorer = _scorer(real, phrased, encoder, settings)
    write_model(out, LanguageModel(vocabulary, scorer, decoder, source))
    return validate(GoalParser.load(out), alfred)


def _encoder(
    real: Sequence[_Example], phrased: Sequence[_Example], settings: LanguageConfig, folder: Path
) -> Encoder | None:
    if not settings.encoder:
        return None
    texts = (*real, *phrased[: int(_PHRASED_SHARE * len(real))])
    groups = (
        [(passage(it.text), it.goal) for it in texts],
        [(passage(it.text, it.steps), it.goal) for it in real],
    )
    shared = settings.model_dump(include={"seed", "min_word_count", "held_out_every"})
    shared |= settings.encoder.model_dump(include={"pretrained", "layers"})
    return fit_encoder(groups, settings.encoder, Run(folder, settings.seed, shared))


def _scorer(
    real: Sequence[_Example],
    phrased: Sequence[_Example],
    encoder: Encoder | None,
    settings: LanguageConfig,
) -> Scorer:
    literal, texts = ([(it.of_text, it.goal) for it in group] for group in (phrased, real))
    random = np.random.default_rng(settings.seed)
    return Scorer(
        fit_head(literal, settings.literal_head, random),
        fit_head(texts + literal, settings.text_head, random),
        fit_head([(it.of_both, it.goal) for it in real], settings.steps_head, random),
        encoder,
    )


def _source_head(
    episodes: Sequence[Episode], examples: Sequence[_Example], config: HeadConfig
) -> LinearHead:
    """It learns each case with the steps and without."""
    cases = [
        (fetching_features(it.text, it.steps, category, last), (FURNITURE.index(source),))
        for episode, example in zip(episodes, examples, strict=True)
        for category, last, source in fetches(episode)
        for it in (example, replace(example, steps=()))
    ]
    return fit_head(cases, config, np.random.default_rng(0), [slice(0, len(FURNITURE))])


def _seen_goals(examples: Sequence[_Example]) -> Array:
    return np.array([goal for goal, _ in sorted({(e.goal, e.room) for e in examples})])
