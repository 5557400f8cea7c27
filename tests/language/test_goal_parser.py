from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scout.core.categories import CATEGORIES, LAMPS, PICKUPABLE
from scout.core.errors import InputError
from scout.core.goal import Goal, Instruction, TaskType
from scout.language.lexicon import PHRASES
from scout.language.parser import GoalParser
from scout.language.phrasing import phrase, random_goal

PLAIN = TaskType.PICK_AND_PLACE
APPLE_IN_FRIDGE = Goal(PLAIN, "Apple", "Fridge")
MEANINGS = {
    "put an apple in the fridge": APPLE_IN_FRIDGE,
    "PUT AN APPLE IN THE FRIDGE!": APPLE_IN_FRIDGE,
    "Could you put the aple in the frigde, please?": APPLE_IN_FRIDGE,
    "The apple goes in the refrigerator.": APPLE_IN_FRIDGE,
    "Put a mug in the microwave.": Goal(PLAIN, "Mug", "Microwave"),
    "Put a fork in the sink.": Goal(PLAIN, "Fork", "SinkBasin"),
    "Put the pillow in the fridge.": Goal(PLAIN, "Pillow", "Fridge"),
    "Put the egg in the bowl.": Goal(PLAIN, "Egg", "Bowl"),
    "Move my mobile from the bed to the settee.": Goal(PLAIN, "CellPhone", "Sofa"),
    "Put a chilled apple on the counter.": Goal(TaskType.COOL, "Apple", "CounterTop"),
    "Heat a potato and put it in the bin.": Goal(TaskType.HEAT, "Potato", "GarbageCan"),
    "Put two pencils in the drawer.": Goal(TaskType.PICK_TWO, "Pencil", "Drawer"),
    "put 2 books on the bed": Goal(TaskType.PICK_TWO, "Book", "Bed"),
    "Look at the book under the desk lamp.": Goal(
        TaskType.LOOK_IN_LIGHT, "Book", toggle_target="DeskLamp"
    ),
    "Put a bowl with a spoon in it on the dining table.": Goal(
        TaskType.STACK, "Spoon", "DiningTable", "Bowl"
    ),
    "Put a clean slice of tomato in the fridge.": Goal(
        TaskType.CLEAN, "Tomato", "Fridge", object_sliced=True
    ),
}

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
sentences = st.text() | st.lists(st.sampled_from(sorted(PHRASES))).map(" ".join)
instructions = st.builds(Instruction, sentences, st.lists(sentences, max_size=4).map(tuple))


@pytest.fixture(scope="module")
def parser() -> GoalParser:
    return GoalParser.load()


@pytest.mark.parametrize(("text", "goal"), MEANINGS.items())
def test_everyday_commands_are_understood(parser: GoalParser, text: str, goal: Goal) -> None:
    assert parser.understand(Instruction(text))[0].goal == goal


def test_steps_supply_what_the_goal_leaves_out(parser: GoalParser) -> None:
    steps = (
        "Turn left and walk to the table.",
        "Pick up the apple from the table.",
        "Turn around and go to the microwave.",
        "Heat the apple in the microwave, then take it out.",
        "Walk to the fridge on your right.",
        "Put the heated apple in the fridge.",
    )
    best = parser.understand(Instruction("Put an apple in the fridge.", steps))[0]
    assert best.goal == Goal(TaskType.HEAT, "Apple", "Fridge")


def test_blank_steps_count_as_none(parser: GoalParser) -> None:
    text = "put an apple in the fridge"
    assert parser.rank(Instruction(text, ("", " "))) == parser.rank(Instruction(text))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", "empty"),
        ("put an apple in the fridge " * 200, "limit is 4,000"),
        ("hello", "not a household task"),
        ("what is the capital of France?", "not a household task"),
        ("the apple is on the table", "not a household task"),
        ("put the giraffe in the fridge", "no object"),
        ("put the giraffe in the bowl next to the apple", "no object"),
        ("put the sofa on the bed", "no object"),
        ("put the bowl in the spaceship", "no place"),
        ("put three apples in the fridge", "one or two"),
        ("don't put the apple in the fridge", "what not to do"),
    ],
    ids=lambda value: value[:40],
)
def test_refusals_say_why(parser: GoalParser, text: str, reason: str) -> None:
    with pytest.raises(InputError, match=reason):
        parser.understand(Instruction(text))


def test_commands_for_random_goals_are_understood(parser: GoalParser) -> None:
    random = Random(1234)
    goals = [random_goal(random) for _ in range(300)]
    best = [parser.understand(Instruction(phrase(goal, random)))[0].goal for goal in goals]
    assert sum(guess == goal for guess, goal in zip(best, goals, strict=True)) >= 285


@seeded
@given(instruction=instructions)
def test_any_words_give_ranked_valid_goals(parser: GoalParser, instruction: Instruction) -> None:
    ranked = parser.rank(instruction)
    probabilities = [guess.probability for guess in ranked]
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0 < sum(probabilities) <= 1 + 1e-9
    assert len({guess.goal for guess in ranked}) == 20
    for goal in (guess.goal for guess in ranked):
        looks = goal.task_type == TaskType.LOOK_IN_LIGHT
        assert goal.item in PICKUPABLE
        assert goal.toggle_target in (LAMPS if looks else ("",))
        assert goal.parent_target in (("",) if looks else CATEGORIES)
        assert bool(goal.mrecep_target) == (goal.task_type == TaskType.STACK)


@pytest.mark.parametrize("place", ["sink", "cabinet", "coffee machine"])
def test_a_plain_command_adds_no_treatment(parser: GoalParser, place: str) -> None:
    best = parser.understand(Instruction(f"Put a mug in the {place}"))[0]
    assert best.goal.task_type == TaskType.PICK_AND_PLACE


@seeded
@given(instruction=instructions)
def test_understanding_ranks_or_refuses(parser: GoalParser, instruction: Instruction) -> None:
    try:
        ranked = parser.understand(instruction)
    except InputError:
        return
    assert len(ranked) == len(parser.rank(instruction))
    assert 0 < sum(it.probability for it in ranked) < 1 + 1e-9


@seeded
@given(seed=st.integers())
def test_case_and_spacing_change_nothing(parser: GoalParser, seed: int) -> None:
    random = Random(seed)
    text = phrase(random_goal(random), random)
    shouted = text.upper().replace(" ", " \t")
    assert parser.rank(Instruction(shouted)) == parser.rank(Instruction(text))


def test_the_steps_say_where_each_object_lies(parser: GoalParser) -> None:
    steps = (
        "Walk to the fridge.",
        "Open the fridge and take out the egg.",
        "Go to the sink.",
        "Put the egg in the pan in the sink.",
        "Pick up the pan from the sink.",
    )
    said = Instruction("Move a pan with an egg in it to the table", steps)
    assert parser.whereabouts(said, "Egg", last=False)["Fridge"] > 0.7
    assert parser.whereabouts(said, "Pan", last=True)["SinkBasin"] > 0.5
