"""The benchmarks' names."""

from enum import StrEnum


class Benchmark(StrEnum):
    ALFRED = "alfred"
    OBJECTS = "objects"  # one category
    LIFELONG = "lifelong"  # six goals in turn: by category, by description and by picture
    STEPS = "steps"  # the places of an ALFRED task, in its order
    QUESTION = "question"  # explores for "what is the mug on?", and exports the frames
