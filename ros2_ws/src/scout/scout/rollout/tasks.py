"""Tasks to run: an ALFRED episode, or a generated room."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from scout.alfred.episodes import TEST_SPLITS, Episode, load_free_cells, load_split
from scout.core.categories import LAMPS
from scout.core.errors import InputError
from scout.core.goal import Goal, Instruction, Subgoal, TaskType
from scout.core.grid import STEP_M
from scout.language.parser import GoalParser
from scout.language.slots import FURNITURE, OBJECTS
from scout.policy.repertoire import Repertoire
from scout.worlds.generated.tasks import generate_task, scenario_for
from scout.worlds.ithor import episode_scenario
from scout.worlds.own_room import scenario_in
from scout.worlds.room import Scenario
from scout.worlds.thor.world import ThorScene

_ANY_ITEM, _ANY_PLACE = "CreditCard", "Drawer"


@dataclass(frozen=True)
class TaskSpec:
    """Episode number `episode` of `split`; else `text`; else the task of `seed`.

    `text` is done in the glTF file `room`, or with none in a room generated for it.
    """

    seed: int = 0
    text: str = ""
    alfred: Path | None = None
    rooms: Path | None = None
    split: str = ""
    episode: int = 0
    room: Path | None = None
    tasks: Path | None = None  # the user's own, which `text` may be one of


@dataclass(frozen=True)
class Task:
    """The agent gets only the instruction.

    Generated tasks have an `expert_length` of 0. Those of the test splits have no goal either.
    """

    id: str
    scenario: Scenario | ThorScene
    instruction: Instruction
    goal: Goal | None
    expert_length: int = 0


def load_task(spec: TaskSpec, for_thor: bool = False) -> Task:
    if spec.room and (spec.split or not spec.text):
        raise InputError(f"{spec.room}: a room of your own needs a task's text, and no split")
    if spec.split:
        return _episode_task(spec, for_thor)
    if for_thor:
        raise InputError("AI2-THOR runs only ALFRED's episodes: name a split")
    if spec.seed < 0:
        raise InputError(f"the seed must be 0 or more, not {spec.seed}")
    if spec.text:
        instruction = Instruction(spec.text)
        goal, plan = understood(instruction, spec.tasks)
        if spec.room:
            scenario = scenario_in(spec.room, goal, spec.seed)
            return Task(f"{spec.room.stem}/{spec.seed}", scenario, instruction, goal)
        scenario = scenario_for(goal or _goal_with_the_things_of(plan), spec.seed)
        return Task(f"generated/{spec.seed}", scenario, instruction, goal)
    made = generate_task(spec.seed)
    return Task(f"generated/{spec.seed}", made.scenario, made.instruction, made.goal)


def understood(
    instruction: Instruction, tasks: Path | None = None
) -> tuple[Goal | None, tuple[Subgoal, ...]]:
    """One of ALFRED's goals, or else the subgoals of a task that the scorer doesn't know."""
    parser = GoalParser.load()
    if plan := Repertoire(tasks).plan_for(instruction, parser.vocabulary):
        return None, plan
    return parser.understand(instruction)[0].goal, ()


def _goal_with_the_things_of(plan: tuple[Subgoal, ...]) -> Goal:
    """So that a room is generated that has them."""
    named = [it.categories[0] for it in plan if it.categories]
    item = next((it for it in named if it in OBJECTS), _ANY_ITEM)
    if lamp := next((it for it in named if it in LAMPS), None):
        return Goal(TaskType.LOOK_IN_LIGHT, item, toggle_target=lamp)
    place = next((it for it in named if it in FURNITURE), _ANY_PLACE)
    return Goal(TaskType.PICK_AND_PLACE, item, place)


def load_episode(spec: TaskSpec) -> Episode:
    episodes = _split(alfred_folder(spec.alfred), spec.split)
    if not 0 <= spec.episode < len(episodes):
        raise InputError(f"{spec.split} has {len(episodes)} episodes, so no number {spec.episode}")
    return episodes[spec.episode]


def alfred_folder(alfred: Path | None) -> Path:
    if alfred is None:
        raise InputError("ALFRED's episodes need --alfred or SCOUT_ALFRED")
    return Path(alfred).absolute()


def rooms_folder(rooms: Path | None) -> Path:
    if rooms is None:
        raise InputError("ALFRED's episodes need --rooms or SCOUT_ROOMS, or else --world thor")
    return Path(rooms).absolute()


def check_world(split: str, for_thor: bool) -> None:
    if split in TEST_SPLITS and not for_thor:
        raise InputError(f"{split} is for the leaderboard, so it runs only with --world thor")


def thor_scene(episode: Episode, alfred: Path) -> ThorScene:
    return ThorScene(episode.scene(), load_free_cells(alfred, episode.room_name, STEP_M))


def _episode_task(spec: TaskSpec, for_thor: bool) -> Task:
    check_world(spec.split, for_thor)
    episode, alfred = load_episode(spec), alfred_folder(spec.alfred)
    if spec.split in TEST_SPLITS:
        return Task(episode.id, ThorScene(episode.scene()), episode.instruction, None)
    scenario = (
        thor_scene(episode, alfred)
        if for_thor
        else episode_scenario(episode, alfred, rooms_folder(spec.rooms))
    )
    return Task(episode.id, scenario, episode.instruction, episode.goal, episode.expert_length)


_split = lru_cache(maxsize=3)(load_split)
