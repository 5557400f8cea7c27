"""Tasks to run: an ALFRED episode, or a generated room."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from scout.alfred.episodes import Episode, load_split
from scout.core.errors import InputError
from scout.core.goal import Goal, Instruction
from scout.language.parser import GoalParser
from scout.worlds.generated.tasks import generate_task, scenario_for
from scout.worlds.ithor import episode_scenario
from scout.worlds.room import Scenario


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


@dataclass(frozen=True)
class Task:
    """The agent gets only the instruction. Generated tasks have an `expert_length` of 0."""

    id: str
    scenario: Scenario
    instruction: Instruction
    goal: Goal
    expert_length: int = 0


def load_task(spec: TaskSpec) -> Task:
    if spec.room and (spec.split or not spec.text):
        raise InputError(f"{spec.room}: a room of your own needs a task's text, and no split")
    if spec.split:
        episode = load_episode(spec)
        scenario = episode_scenario(episode, *data_folders(spec.alfred, spec.rooms))
        return Task(episode.id, scenario, episode.instruction, episode.goal, episode.expert_length)
    if spec.seed < 0:
        raise InputError(f"the seed must be 0 or more, not {spec.seed}")
    if spec.text:
        instruction = Instruction(spec.text)
        goal = GoalParser.load().understand(instruction)[0].goal
        if spec.room:
            from scout.worlds.own_room import scenario_in

            scenario = scenario_in(spec.room, goal, spec.seed)
            return Task(f"{spec.room.stem}/{spec.seed}", scenario, instruction, goal)
        return Task(f"generated/{spec.seed}", scenario_for(goal, spec.seed), instruction, goal)
    made = generate_task(spec.seed)
    return Task(f"generated/{spec.seed}", made.scenario, made.instruction, made.goal)


def load_episode(spec: TaskSpec) -> Episode:
    episodes = _split(data_folders(spec.alfred, spec.rooms)[0], spec.split)
    if not 0 <= spec.episode < len(episodes):
        raise InputError(f"{spec.split} has episodes 0 to {len(episodes) - 1}, not {spec.episode}")
    return episodes[spec.episode]


def data_folders(alfred: Path | None, rooms: Path | None) -> tuple[Path, Path]:
    if alfred is None or rooms is None:
        raise InputError(
            "ALFRED's episodes need --alfred and --rooms, or SCOUT_ALFRED and SCOUT_ROOMS"
        )
    return Path(alfred), Path(rooms)


_split = lru_cache(maxsize=3)(load_split)
