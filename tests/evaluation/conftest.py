import json
import subprocess
import sys

import pytest


class Command:
    """`scout eval` on the experts' or a small agent's episodes, in a folder of the test's own."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"

    def start(self, line):
        options = f"--split valid_unseen --out out --replay-failures 0 --json {line}".split()
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "scout", "eval", *options],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def summary(self, line):
        with self.start(line) as process:
            output, errors = process.communicate(timeout=280)
        assert process.returncode == 0, errors
        return json.loads(output)

    def refusal(self, line):
        with self.start(line) as process:
            errors = process.communicate(timeout=280)[1]
        assert process.returncode == 2
        assert "Traceback" not in errors
        return errors.splitlines()[-1]

    def records(self):
        return [json.loads(it) for it in (self.out / "episodes.jsonl").read_text().splitlines()]


AGENTS = """
import ctypes, os, pathlib, random, sys, time
from scout.core.action import Action, Verb

print("imported")


class Wanderer:
    def reset(self, instruction, seed):
        print("reset")
        self.left = 4

    def act(self, rgb):
        self.left -= 1
        return Action(random.choice(list(Verb)[1:5])) if self.left >= 0 else None


class Waits(Wanderer):
    '''Stalls in its third episode, while the file `hold` exists.'''

    episodes = 0

    def reset(self, instruction, seed):
        super().reset(instruction, seed)
        self.episodes += 1
        while self.episodes == 3 and os.path.exists("hold"):
            pathlib.Path("worker").write_text(str(os.getpid()))
            time.sleep(0.05)


class Crashes(Wanderer):
    '''Its first three episodes take their process down.'''

    def reset(self, instruction, seed):
        super().reset(instruction, seed)
        with open("attempts", "a") as file:
            file.write(".")
        if os.path.getsize("attempts") <= 3:
            ctypes.string_at(0)
"""


@pytest.fixture
def command(alfred, rooms, tmp_path):
    (tmp_path / "mine.py").write_text(AGENTS)
    return Command(tmp_path)
