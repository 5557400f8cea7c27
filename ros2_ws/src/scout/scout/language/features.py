"""The binary features of an instruction, as hashes of their names."""

import zlib
from collections.abc import Iterable, Iterator

import numpy as np

from scout.core.arrays import Array
from scout.language.lexicon import CATEGORY_OF_PLURAL
from scout.language.tagger import Term, tag

_FILLERS = frozenset({"the", "a", "an", "your", "that", "is"})


def text_features(text: str, vocabulary: frozenset[str]) -> Array:
    return _hashed(["bias", *_named("goal", tag(text, vocabulary))])


def step_features(steps: tuple[str, ...], vocabulary: frozenset[str]) -> Array:
    """Features of all the steps, and again of those that tend to name the object and the place."""
    tagged = [tag(step, vocabulary) for step in steps]
    handling = [terms for terms in tagged if any(term.verb not in ("go", "") for term in terms)]
    takes = [terms for terms in tagged if any(term.verb == "take" for term in terms)]
    views = {
        "last": tagged[-1:],
        "approach": tagged[-2:-1],
        "first take": takes[:1],
        "last take": takes[-1:],
        "handling": handling,
    }
    names = ["steps bias", f"steps {min(len(steps), 14)}", f"takes {min(len(takes), 5)}"]
    names += [f"any {term.text}" for terms in tagged for term in terms]
    for view, sentences in views.items():
        names += [name for terms in sentences for name in _named(view, terms)]
    return _hashed(names)


def _named(view: str, terms: list[Term]) -> Iterator[str]:
    previous = "^"
    for text, category, verb, relation, depth in terms:
        if text in _FILLERS:
            continue
        yield f"{view} {text}"
        yield f"{view} {previous}+{text}"
        yield f"{view} {min(depth, 2)}/{text}"
        yield f"{view} {verb}:{relation}"
        if category:
            yield f"{view} {category}"
            yield f"{view} {relation}/{category}"
            yield f"{view} {verb}:{relation}/{min(depth, 2)}/{category}"
            yield f"{view} {relation}/plural {text in CATEGORY_OF_PLURAL}"
        previous = text


def _hashed(names: Iterable[str]) -> Array:
    return np.array(sorted({zlib.crc32(name.encode()) for name in names}), np.uint32)
