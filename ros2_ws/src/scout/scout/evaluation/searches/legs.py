"""Draws the goals of an episode from what its room holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.random import Generator

from scout.core.arrays import Bytes
from scout.core.goal import Goal
from scout.evaluation.searches.kinds import Benchmark
from scout.evaluation.searches.shortest import shortest_m
from scout.language.lexicon import CATEGORY_OF_NAME
from scout.language.templates import subgoals
from scout.rollout.stock import Stock, photograph
from scout.worlds.simulator import Simulator
from scout.worlds.thing import Thing

_LIFELONG = ("category", "description", "picture") * 2
_LEAST_WAY_M = 0.5
_NAME_OF = {category: name for name, category in reversed(CATEGORY_OF_NAME.items())}


@dataclass(frozen=True, eq=False)
class Leg:
    kind: str
    text: str  # a command, unless there is a picture
    targets: Sequence[Thing]  # any of them will do
    picture: Bytes | None = None
    question: tuple[str, list[str]] | None = None  # with its true answers


class Room:
    """Each goal is in the open, and in reach from somewhere."""

    def __init__(self, sim: Simulator, random: Generator) -> None:
        self._sim, self._random, self._stock = sim, random, Stock.of(sim)
        self._used: set[str] = set()
        self._open = [
            (thing, self._stock.things[host].category if host >= 0 else "")
            for thing, host, shut in zip(
                self._stock.things, self._stock.hosts, self._stock.shut_in, strict=True
            )
            if not shut and thing.category in _NAME_OF
        ]

    def legs(self, benchmark: Benchmark, goal: Goal) -> Iterator[Leg]:
        """Each is drawn when the last has ended, so that it is some way from the robot."""
        if benchmark is Benchmark.STEPS:
            yield from self._steps(goal)
            return
        kinds = {Benchmark.LIFELONG: _LIFELONG, Benchmark.QUESTION: ("question",)}
        for kind in kinds.get(benchmark, ("category",)):
            yield from islice(self._drawn(kind), 1)

    def _steps(self, goal: Goal) -> Iterator[Leg]:
        names = (it.categories[0].removesuffix("Sliced") for it in subgoals(goal))
        for category in dict.fromkeys(names):
            if targets := [it for it, _ in self._open if it.category == category]:
                yield Leg("category", f"go to the {_NAME_OF[category]}", targets)

    def _drawn(self, kind: str) -> Iterator[Leg]:
        categories = sorted({it.category for it, _ in self._open} - self._used)
        for category in self._random.permutation(categories).tolist():
            alike = [it for it in self._open if it[0].category == category]
            thing, host = alike[self._random.integers(len(alike))]
            if kind in ("description", "question") and host not in _NAME_OF:
                continue
            targets = [it for it, on in alike if kind != "description" or on == host]
            targets = [thing] if kind == "picture" else targets
            if not _LEAST_WAY_M <= shortest_m(self._sim, targets) < np.inf:
                continue
            here, rgb = self._sim.viewpoint, photograph(self._sim, thing)
            self._sim.teleport(here)
            if rgb is None:
                continue
            self._used.add(category)
            name = _NAME_OF[category]
            text = f"find the {name}" + (
                f" on the {_NAME_OF[host]}" if kind == "description" else ""
            )
            answers = sorted({_NAME_OF[on] for _, on in alike if on in _NAME_OF})
            question = (f"What is the {name} on?", answers) if kind == "question" else None
            yield Leg(kind, text, targets, rgb if kind == "picture" else None, question)
