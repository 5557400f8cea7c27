"""Splits a sentence into terms, each tagged with the verb and the preposition that govern it."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from scout.language.lexicon import CATEGORY_OF_NAME, CATEGORY_OF_PLURAL, PHRASES, RELATIONS, VERBS

_NUMBERS = {"1": "one", "2": "two", "3": "three", "4": "four", "5": "five"}
_CLAUSE_BREAKS = {"and", "then", ",", ".", "to", "while", "before", "after", "you", "please"}
_TREATMENTS = ("sliced", "heated", "cooked", "warmed", "chilled", "cooled", "cleaned", "washed")
_SPELLINGS = sorted({word for phrase in PHRASES for word in phrase.split()} | {*_TREATMENTS})
_LONGEST_PHRASE = max(len(phrase.split()) for phrase in PHRASES)


class Term(NamedTuple):
    text: str
    category: str  # empty unless the term names a thing
    verb: str  # the class of the latest verb
    relation: str  # the class of the latest preposition since that verb
    depth: int  # how many prepositions there have been since that verb


Sentence = list[Term]


def with_verb(sentences: Sequence[Sentence], *verbs: str) -> list[int]:
    """The indices of those that have a verb of one of these classes."""
    return [n for n, terms in enumerate(sentences) if any(it.verb in verbs for it in terms)]


def words(sentence: str) -> list[str]:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", sentence)).lower()
    return [_NUMBERS.get(word, word) for word in re.findall(r"[a-z]+|[0-9]+|[,.]", plain)]


def tag(sentence: str, vocabulary: frozenset[str]) -> list[Term]:
    """Words outside `vocabulary` that are close to a word of the lexicon are taken for typos."""
    spelled = [word if word in vocabulary else _respelled(word) for word in words(sentence)]
    terms: list[Term] = []
    verb, relation, depth, previous = "", "", 0, "."
    for text in _phrases(spelled):
        category = CATEGORY_OF_NAME.get(text) or CATEGORY_OF_PLURAL.get(text, "")
        # "Clean", "slice" and "microwave" are verbs only at the start of a clause.
        opens_clause = previous in _CLAUSE_BREAKS or text.endswith("ing")
        if text in VERBS and (opens_clause or not (verb or category)):
            verb, relation, depth, category = VERBS[text], "", 0, ""
        elif text in RELATIONS:
            relation, depth = RELATIONS[text], depth + 1
        if text not in ",.":
            terms.append(Term(text, category, verb, relation, depth))
        previous = text
    return terms


@lru_cache(maxsize=16384)
def _respelled(word: str) -> str:
    if not 4 <= len(word) <= 20:  # short words are all near one another
        return word
    alike = [spelling for spelling in _SPELLINGS if spelling[0] == word[0]]
    return next(iter(difflib.get_close_matches(word, alike, n=1, cutoff=0.8)), word)


def _phrases(spelled: list[str]) -> Iterator[str]:
    """Joins words into the lexicon's phrases, longest first."""
    start = 0
    while start < len(spelled):
        length = min(_LONGEST_PHRASE, len(spelled) - start)
        while length > 1 and " ".join(spelled[start : start + length]) not in PHRASES:
            length -= 1
        yield " ".join(spelled[start : start + length])
        start += length
