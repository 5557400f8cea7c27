"""Times commands from launch to exit."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2

from scout.core.errors import SetupError
from scout.evaluation.bench.footage import Footage
from scout.evaluation.bench.timings import Findings, Timing, peak_mb
from scout.runtime.compute import Compute

TASK = "put an apple in the fridge"
_POLL_S = 0.005


def compute_options(compute: Compute) -> tuple[str, str]:
    return f"--backend={compute.backend}", f"--precision={compute.precision}"


def time_commands(
    small: Footage, large: Footage, compute: Compute, folder: Path, first_start: bool
) -> Findings:
    """With `first_start`, one of them is run with no engine cached too."""
    backend = compute_options(compute)

    def segment(footage: Footage) -> tuple[str, ...]:
        picture = footage.path.with_suffix(".png")
        cv2.imwrite(str(picture), footage[0].rgb[..., ::-1])
        return "segment", str(picture), f"--out={folder}", *backend

    timings = {
        "command_parse": time_command("parse", TASK, repeats=3),
        "command_segment": time_command(*segment(small)),
        "command_segment_1080p": time_command(*segment(large)),
        # Its status is 1 if the task isn't done.
        "command_run": time_command("run", TASK, f"--video={folder}/run.mp4", *backend, worst=1),
    }
    if first_start:
        timings["command_segment_first_start"] = time_command(*segment(small), cache=folder)
    return Findings(timings)


def time_command(
    *arguments: str, repeats: int = 1, worst: int = 0, cache: Path | None = None
) -> Timing:
    command, seconds, peak = [sys.executable, "-m", "scout", *arguments], [], 0.0
    environment = os.environ | ({"XDG_CACHE_HOME": str(cache)} if cache else {})
    for _ in range(repeats):
        start_s = time.perf_counter()
        with (
            tempfile.TemporaryFile("w+") as output,
            subprocess.Popen(command, stdout=output, stderr=output, env=environment) as process,
        ):
            while process.poll() is None:
                peak = max(peak, peak_mb(process.pid))
                time.sleep(_POLL_S)
            seconds.append(time.perf_counter() - start_s)
            output.seek(0)
            said = output.read()
        if not 0 <= process.returncode <= worst or "Traceback" in said:
            raise SetupError(f"scout {arguments[0]} failed:\n{said[-2000:]}")
    return Timing.of(seconds, peak)
