"""Matches short commands to a wording such as "go to {}"."""

import re

from scout.core.errors import InputError
from scout.core.goal import Thing
from scout.language.lexicon import CATEGORY_OF_NAME, CATEGORY_OF_PLURAL, LOOSE_NAMES, VERBS
from scout.language.screening import MAX_CHARACTERS
from scout.language.tagger import tag

_UNSAID = frozenset(
    "a an the my our your some any me please kindly could can would will you robot now is are "
    "s that which thanks nearest closest".split()
)
_BESIDE = "|".join(("on", "in", "on top of", "inside", "near", "by", "beside", "next to", "under"))
_NAME = r"<([^<>]+)>"
_ANY_THING = r"((?:<[^<>]+>|[a-z]+)(?: (?:<[^<>]+>|[a-z]+))*?)"
_MOST_WORDS = 30


def things_in(text: str, wording: str, vocabulary: frozenset[str]) -> list[Thing] | None:
    """What stands for each `{}`, or None if the text has another wording."""
    if len(text) > MAX_CHARACTERS or len(text.split()) > _MOST_WORDS:
        return None
    parts = (re.escape(_plain(it, vocabulary)) for it in wording.split("{}"))
    pattern = f" {_ANY_THING} ".join(parts).strip()
    if not (match := re.fullmatch(pattern, _plain(text, vocabulary))):
        return None
    things = [_thing(it) for it in match.groups()]
    return None if None in things else list(filter(None, things))


def thing_named(text: str, vocabulary: frozenset[str]) -> Thing:
    """From such words as "the mug on the desk", or a category's own name."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", text[:MAX_CHARACTERS])
    for wording in ("where is {}", "{}"):
        if things := things_in(spaced, wording, vocabulary):
            return things[0]
    raise InputError('name one thing, such as "the mug" or "the mug on the desk"')


def _thing(words: str) -> Thing | None:
    """None for words that go on to ask for more, as in "find a mug and wash it"."""
    if named := re.fullmatch(f"{_NAME}(?: (?:{_BESIDE}) {_NAME})?", words):
        return Thing(_categories(named[1]), _categories(named[2]) if named[2] else ())
    if re.search(r"\b(and|then)\b", words) or VERBS.keys() & words.split():
        return None
    said = words.replace("<", "").replace(">", "")
    raise InputError(f'I don\'t know what "{said}" means; try "the mug" or "the mug on the desk"')


def _categories(name: str) -> tuple[str, ...]:
    usual = CATEGORY_OF_NAME.get(name) or CATEGORY_OF_PLURAL[name]
    return usual, *(category for category, loose in LOOSE_NAMES.items() if loose == name)


def _plain(sentence: str, vocabulary: frozenset[str]) -> str:
    """Without courtesies, and with each thing's name in angle brackets."""
    terms = tag(re.sub(r"\bfor (me|us)\b", "", sentence, flags=re.IGNORECASE), vocabulary)
    said = (it.text for it in terms if it.text not in _UNSAID)
    named = CATEGORY_OF_NAME.keys() | CATEGORY_OF_PLURAL.keys()
    return " ".join(f"<{it}>" if it in named else it for it in said)
