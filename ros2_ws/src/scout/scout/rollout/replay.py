"""Films a recorded attempt again from its verbs and targets, with no need for the agent."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import imageio.v2 as imageio
import numpy as np

from scout.core.action import Action, Verb
from scout.core.arrays import Bytes, Mask
from scout.core.grid import MOTIONS
from scout.rollout.session import Session, Trace
from scout.rollout.video import caption_strip, highlighted

_FRAMES_A_SECOND = 8
_HOLD = 5  # frames for which an interaction, a refusal or the end is shown
_LINE_HEIGHT = 22


def filmed(session: Session, trace: Trace) -> bytes:
    """An MP4 of the trace's actions, in a session that has just started the same task."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "replay.mp4"
        with imageio.get_writer(path, fps=_FRAMES_A_SECOND, macro_block_size=2) as writer:
            for frame in _frames(session, trace):
                writer.append_data(frame)
        return path.read_bytes()


def _frames(session: Session, trace: Trace) -> Iterator[Bytes]:
    targets = iter(trace.targets)
    for number, line in enumerate(trace.actions, 1):
        verb, image, failures = Verb(line.split()[0]), session.image, len(session.refusals)
        # An object's own pixels select it again.
        mask = None if verb in MOTIONS else session.world.view().mask_of(next(targets))
        session.step(Action(verb, mask))
        refusal = "".join(session.refusals[failures:]).partition(": ")[2]
        frame = _captioned(image, mask, f"{number} {verb}", refusal)
        yield from [frame] * (1 if mask is None and not refusal else _HOLD)
    yield from [_captioned(session.image, None, "End", "")] * _HOLD


def _captioned(image: Bytes, mask: Mask | None, *lines: str) -> Bytes:
    shown = image if mask is None else highlighted(image, mask)
    strips = [caption_strip(it, image.shape[1], _LINE_HEIGHT) for it in lines]
    return np.vstack([*strips, shown])  # a player's controls cover the bottom
