"""The binary features of an instruction, as hashes of their names."""

import zlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import KNIVES
from scout.language.lexicon import CATEGORY_OF_PLURAL
from scout.language.tagger import Sentence, with_verb

FILLERS = frozenset({"the", "a", "an", "your", "that", "is"})


def text_features(text: Sentence) -> Array:
    return _hashed(["bias", *_named("goal", text)])


def step_features(tagged: Sequence[Sentence]) -> Array:
    """Features of all the steps, and again of those that tend to name the object and the place."""
    handling = [terms for terms in tagged if any(term.verb not in ("go", "") for term in terms)]
    takes = [tagged[it] for it in with_verb(tagged, "take")]
    views = {
        "last": tagged[-1:],
        "approach": tagged[-2:-1],
        "first take": takes[:1],
        "last take": takes[-1:],
        "handling": handling,
    }
    names = ["steps bias", f"steps {min(len(tagged), 14)}", f"takes {min(len(takes), 5)}"]
    names += [f"any {term.text}" for terms in tagged for term in terms]
    for view, sentences in views.items():
        names += [name for terms in sentences for name in _named(view, terms)]
    return _hashed(names)


def fetching_features(
    text: Sentence, steps: Sequence[Sentence], category: str, last: bool
) -> Array:
    """Features of the step that fetches an object, and of the walk before it."""
    alike = KNIVES if category in KNIVES else (category,)
    fetching = with_verb(steps, "take", "cut")
    naming = [n for n in fetching if any(it.category in alike for it in steps[n])]
    mode = "named" if naming else "guessed" if fetching else "untold"
    names = [mode, f"{mode} {category}"]
    names += [f"{mode} goal {it.relation}/{it.category}" for it in text if it.category]
    if naming or fetching:
        step = (naming or fetching)[-1 if last else 0]
        names += [f"{mode} {it.category}" for it in steps[step] if it.category]
        names += _named("fetch", steps[step])
        names += _named("walk", steps[step - 1] if step else [])
    return _hashed(names)


def _named(view: str, terms: Sentence) -> Iterator[str]:
    previous = "^"
    for text, category, verb, relation, depth in terms:
        if text in FILLERS:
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
