"""One task on a running graph, told to the user as it goes."""

from contextlib import ExitStack
from pathlib import Path

from scout.core.action import Progress
from scout.rollout.tasks import TaskSpec
from scout.rollout.video import TaskVideo
from scout.ros.bags.receipts import Recording
from scout.ros.link import Link
from scout.ros.recorder import Recorder
from scout.ros.task_client import TaskClient
from scout.worlds.thor.settings import ThorSettings


def present_task(
    link: Link,
    spec: TaskSpec,
    video: Path | None,
    *,
    start: bool,
    thor: ThorSettings | None = None,
    recorded: bool = False,
) -> bool:
    """Loads the task's room and, with `start`, has the task done. False if it then isn't."""
    film = TaskVideo(video) if video else None  # refuses a bad name before the wait
    client = TaskClient(link, thor)
    client.wait_for_graph()
    bag = Recording(link) if recorded else None
    instruction = client.load(spec)
    if bag:
        bag.wait_for(client.latest_stamp_ns(), or_later=True)
    if not start:
        _say(f"Ready. This room was made for: {instruction.text}")
        return True

    _say(f"Task: {instruction.text}")
    with ExitStack() as stack:
        recorder = Recorder(link, stack.enter_context(film)) if film else None

        def on_progress(step: Progress) -> None:
            line = str(step)
            _say(line)
            if recorder:
                recorder.caption = line

        rollout = client.execute(instruction, best_guess=bool(spec.split), on_progress=on_progress)
        if recorder:
            recorder.finish(client.latest_stamp_ns())
    if bag:
        bag.wait_for(client.latest_stamp_ns(), or_later=True)

    score, report = rollout.score, rollout.report
    done = rollout.done
    _say(f"Agent: {report.result}: {report.message}")
    if score.conditions:
        met = f"{score.conditions_met} of {score.conditions} conditions"
        _say(f"Scorer: {met} in {score.steps} steps")
    if video:
        _say(f"Video: {video}")
    _say("Task done" if done else "Task failed")
    return done


def _say(line: str) -> None:
    print(line, flush=True)  # under a launcher, standard output is a pipe
