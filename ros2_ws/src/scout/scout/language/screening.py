"""Refuses instructions that a robot should not act on."""

import re

from scout.core.errors import InputError
from scout.core.goal import Instruction
from scout.language.slots import OBJECTS, PLACES
from scout.language.tagger import Term, tag

MAX_CHARACTERS = 4000
_NEGATION = re.compile(r"\b(don['\u2019]?t|do not|never)\b", re.IGNORECASE)
_TOO_MANY = re.compile(r"three|four|five|six|seven|eight|nine|ten|[0-9]+")
_IMPLY_A_PLACE = frozenset({"throw away", "throw out", "away", "discard", "dispose", "refrigerate"})


def screen(instruction: Instruction, vocabulary: frozenset[str]) -> None:
    """Raises InputError, with the reason, unless the words give a verb, an object and a place."""
    sentences = (instruction.text, *instruction.steps)
    if not any(sentence.strip() for sentence in sentences):
        raise InputError("the instruction is empty")
    if (length := sum(map(len, sentences))) > MAX_CHARACTERS:
        raise InputError(
            f"the instruction has {length:,} characters; the limit is {MAX_CHARACTERS:,}"
        )
    if _NEGATION.search(instruction.text):
        raise InputError("the instruction says what not to do; say what to do instead")

    terms = [term for sentence in sentences for term in tag(sentence, vocabulary)]
    if not any(term.verb for term in terms) or not any(term.category for term in terms):
        raise InputError(
            'that is not a household task that I know; try "put an apple in the fridge"'
        )
    handled = [term for term in terms if _is_handled(term)]
    if not any(term.category in OBJECTS for term in handled):
        raise InputError("the instruction names no object that I know how to pick up")
    if not instruction.steps and any(_TOO_MANY.fullmatch(term.text) for term in handled):
        raise InputError("I can move one or two of an object, and no other number")
    if not any(map(_is_destination, terms)):
        raise InputError("the instruction names no place or lamp that I know to take the object to")


def _is_handled(term: Term) -> bool:
    """Whether the term is in a verb's direct object, or in "turn on the lamp with ... in hand"."""
    return not term.relation or (term.verb in ("switch", "go") and term.relation == "with")


def _is_destination(term: Term) -> bool:
    if term.text in _IMPLY_A_PLACE:
        return True
    if term.category in OBJECTS and (not term.relation or term.relation == "near"):
        return False  # a bowl is a place only if something goes in it
    return term.category in PLACES and term.relation != "from"
