import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scout.core.errors import InputError
from scout.core.goal import Thing
from scout.language.commands import thing_named, things_in
from scout.language.lexicon import PHRASES
from scout.language.parser import GoalParser

MUG = Thing(("Mug",))


def matched(text, wording="find {}"):
    return things_in(text, wording, GoalParser.load().vocabulary)


@pytest.mark.parametrize(
    ("text", "thing"),
    [
        ("find the mug", MUG),
        ("\ufeffCould you FIND my coffee cup for me, please?\r\n", MUG),
        ("find the frigde", Thing(("Fridge",))),
        ("find a microwave", Thing(("Microwave",))),
        ("find the mug that is on the desk", Thing(("Mug",), ("Desk",))),
        ("find the lamp", Thing(("DeskLamp", "FloorLamp"))),
    ],
)
def test_a_thing_is_read_however_it_is_typed(text, thing):
    assert matched(text) == [thing]


@pytest.mark.parametrize(
    "text", ["", "find", "don't find the mug", "find a mug and put it in the sink", "wash the mug"]
)
def test_other_sentences_are_left_to_the_goal_parser(text):
    assert matched(text) is None


@pytest.mark.parametrize("words", ["giraffe", "red mug", "mug on the moon"])
def test_words_that_would_be_ignored_are_refused_by_name(words):
    with pytest.raises(InputError, match=words.split()[-1]):
        matched(f"find the {words}")


def test_a_wording_may_name_two_things():
    assert matched("swap the mug with a pen", "swap {} with {}") == [MUG, Thing(("Pen",))]


@pytest.mark.parametrize("text", ["Where's my mug?", "Mug", "the mugs"])
def test_a_question_names_its_thing(text):
    assert thing_named(text, frozenset()) == MUG


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.text() | st.lists(st.sampled_from(sorted(PHRASES))).map(" ".join))
def test_any_words_give_known_things_or_a_refusal(words):
    try:
        things = matched(f"find {words}")
    except InputError:
        return
    assert things is None or things[0].categories
