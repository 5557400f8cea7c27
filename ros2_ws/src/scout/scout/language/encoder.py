"""The fine-tuned text encoder's opinion of each slot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from tokenizers.pre_tokenizers import WhitespaceSplit

from scout.core.arrays import Array
from scout.language.features import FILLERS
from scout.language.slots import log_softmax_by_slot
from scout.language.tagger import Sentence, with_verb
from scout.networks.portable.layers import Layers
from scout.networks.portable.text import TextShape, text_logits

START, SEPARATOR, UNKNOWN = "[CLS]", "[SEP]", "[UNK]"
MOST_TOKENS = 128
_MOST_WORDS = 22  # of a sentence


def passage(text: Sentence, steps: Sequence[Sentence] = ()) -> list[str]:
    """The words of the goal, and of the steps that tend to name the objects and the place."""
    takes = with_verb(steps, "take")
    chosen = sorted({*takes[:1], *takes[-1:], *range(len(steps))[-2:]})
    words = [START]
    for terms in (text, *(steps[it] for it in chosen)):
        said = [word for it in terms if it.text not in FILLERS for word in it.text.split()]
        words += [*said[:_MOST_WORDS], SEPARATOR]
    return words


class Pieces:
    """A WordPiece vocabulary."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        numbers = {name: number for number, name in enumerate(names)}
        tokenizer = Tokenizer(WordPiece(numbers, unk_token=UNKNOWN))
        tokenizer.pre_tokenizer = WhitespaceSplit()
        self._tokenizer = tokenizer.compile()

    def tokens(self, words: list[str]) -> list[int]:
        return self._tokenizer.encode(" ".join(words)).ids[:MOST_TOKENS]


@dataclass(frozen=True, eq=False)
class Encoder:
    pieces: Pieces
    shape: TextShape
    weights: Mapping[str, Array]

    def score(self, words: list[str]) -> Array:
        tokens = np.array([self.pieces.tokens(words)])
        used = np.ones(tokens.shape, np.float32)
        return log_softmax_by_slot(text_logits(Layers(self.weights), self.shape, tokens, used)[0])
