"""Goal -> sentence: plain commands for any valid goal, where ALFRED has under a thousand."""

from dataclasses import replace
from functools import cache
from random import Random

from scout.core.categories import LAMPS
from scout.core.goal import Goal, TaskType
from scout.language.lexicon import CATEGORY_OF_NAME, LOOSE_NAMES, PLURAL_OF_NAME
from scout.language.slots import CARRIERS, FURNITURE, OBJECTS, SLICEABLE

_DELIVERIES = (
    *["{put} {thing} {at}"] * 6,
    "{move} {thing} to the {place}",
    "{move} {thing} from the {source} to the {place}",
    "{take} {thing} and {put} {it} {at}",
    "{take} {thing} from the {source} and {put} {it} {at}",
    "{at}, {put} {thing}",
    "i {want} {thing} {at}",
    "{thing} {goes} {at}",
)
_TREATMENTS = (
    "{treat} {thing} and {put} it {at}",
    "{treat} {thing}, then {move} it to the {place}",
    "{take} {thing}, {treat} it and {put} it {at}",
)
_STACKS = (
    *["{put} a {carrier} with {thing} {in} it {at}"] * 3,
    "{move} a {carrier} with {thing} {in} it to the {place}",
    "{put} a {carrier} containing {thing} {at}",
    "{put} {thing} {in} a {carrier} {at}",
    "{put} {thing} {in} a {carrier} and {put} the {carrier} {at}",
    "{put} {thing} {in} a {carrier}, then {move} it to the {place}",
)
_LOOKS = (
    *["{look} {thing} under the {place}"] * 2,
    "{look} {thing} by the light of the {place}",
    "{take} {thing} and {switch} the {place}",
    "{switch} the {place} while holding {thing}",
)
_CHOICES = {
    "put": ("put", "put", "put", "place", "place", "leave", "set", "drop", "store", "pop"),
    "move": ("move", "bring", "take", "carry"),
    "take": ("take", "pick up", "grab", "get", "fetch", "find"),
    "want": ("want", "need", "would like"),
    "goes": ("goes", "belongs", "should go"),
    "look": ("look at", "look at", "examine", "inspect"),
    "switch": ("turn on", "switch on"),
    "in": ("in", "in", "on"),
}
_TREATMENT_WORDS = {
    TaskType.HEAT: (
        ("hot", "heated", "warm", "warmed", "cooked", "microwaved"),
        ("heat", "heat up", "warm", "warm up", "cook", "microwave"),
    ),
    TaskType.COOL: (("cold", "chilled", "cool", "cooled"), ("cool", "cool down", "chill")),
    TaskType.CLEAN: (("clean", "cleaned", "washed", "rinsed"), ("clean", "wash", "rinse")),
}
_COURTESIES = (*["{}"] * 8, "please {}", "{}, please", "could you {}", "can you please {}")


def random_goal(random: Random) -> Goal:
    """A valid goal, drawn with no regard for which things go together."""
    # ALFRED's writers often leave out "heated" or "two"; extra plain tasks outweigh that.
    task = random.choice((*TaskType, TaskType.PICK_AND_PLACE, TaskType.PICK_AND_PLACE))
    item = random.choice(SLICEABLE if random.random() < 0.25 else OBJECTS)
    is_sliced = item in SLICEABLE and random.random() < 0.4
    if task == TaskType.LOOK_IN_LIGHT:
        return Goal(task, item, toggle_target=random.choice(LAMPS), object_sliced=is_sliced)
    carriers = [name for name in CARRIERS if name != item]
    if task == TaskType.STACK:
        return Goal(task, item, random.choice(FURNITURE), random.choice(carriers), "", is_sliced)
    return Goal(task, item, random.choice((*FURNITURE, *carriers)), object_sliced=is_sliced)


def phrase(goal: Goal, random: Random) -> str:
    fields = {key: random.choice(options) for key, options in _CHOICES.items()}
    place = _name(goal.parent_target or goal.toggle_target, random)
    patterns: tuple[str, ...] = _DELIVERIES
    adjective = ""
    if goal.object_sliced and goal.task_type == TaskType.PICK_AND_PLACE and random.random() < 0.3:
        patterns, goal = _TREATMENTS, replace(goal, object_sliced=False)  # the verb says it
        fields["treat"] = random.choice(("slice", "cut", "chop", "cut up"))
    elif goal.task_type in _TREATMENT_WORDS:
        adjective, fields["treat"] = map(random.choice, _TREATMENT_WORDS[goal.task_type])
        if random.random() < 0.4:
            patterns, adjective = _TREATMENTS, ""
    elif goal.task_type == TaskType.STACK:
        patterns, fields["carrier"] = _STACKS, _name(goal.mrecep_target, random)
    elif goal.task_type == TaskType.LOOK_IN_LIGHT:
        patterns = _LOOKS
    sentence = random.choice(patterns).format(
        **fields,
        thing=_thing(goal, adjective, random),
        it="them" if goal.task_type == TaskType.PICK_TWO else "it",
        place=place,
        at=f"{random.choice(('in', 'on', 'in', 'on', 'into', 'onto'))} the {place}",
        source=_name(random.choice(FURNITURE), random),
    )
    return random.choice(_COURTESIES).format(sentence)


def _thing(goal: Goal, adjective: str, random: Random) -> str:
    name = _name(goal.object_target, random)
    if goal.task_type == TaskType.PICK_TWO:
        count = random.choice(("two", "two", "two", "both", "a pair of", "a couple of"))
        slices = random.choice((f"slices of {name}", f"{name} slices"))
        return f"{count} {slices if goal.object_sliced else PLURAL_OF_NAME[name]}"
    if goal.object_sliced:
        name = random.choice(("slice of {}", "{} slice", "sliced {}", "piece of {}")).format(name)
    return " ".join(filter(None, (random.choice(("a", "the")), adjective, name)))


def _name(category: str, random: Random) -> str:
    """Half the time the category's own name, which is listed first."""
    names = _names(category)
    return names[0] if random.random() < 0.5 else random.choice(names)


@cache
def _names(category: str) -> list[str]:
    names = [name for name, meaning in CATEGORY_OF_NAME.items() if meaning == category]
    return [*names, LOOSE_NAMES[category]] if category in LOOSE_NAMES else names
