"""A camera or a video file that OpenCV reads, in a thread of its own."""

import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from scout.core.errors import InputError
from scout.robot.lens import Lens
from scout.robot.pixels import to_rgb
from scout.robot.senses import Picture
from scout.robot.settings import CameraSettings

OPTICAL_FRAME = "camera"
_USUAL_RATE_HZ = 30.0


class VideoSource:
    """A file plays once, at its own rate. After its end, or an unplugging, no picture comes."""

    def __init__(self, camera: CameraSettings, lens: Lens, now_ns: Callable[[], int]) -> None:
        path = Path(camera.device)
        if not path.exists():
            raise InputError(f"{path}: no such camera or video file")
        self._capture = cv2.VideoCapture(str(path))
        if not self._capture.isOpened():
            raise InputError(f"{path}: OpenCV can't open it. Is it in use, or not yours to read?")
        self._period_s = 0.0
        if path.is_file():
            self._period_s = 1 / (self._capture.get(cv2.CAP_PROP_FPS) or _USUAL_RATE_HZ)
        else:
            self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, lens.width)
            self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, lens.height)
        self._now_ns, self._delay_ns = now_ns, round(camera.device_delay_s * 1e9)
        self.newest: Picture | None = None
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(timeout=1.0)  # a read from a dead camera can block for much longer

    def _read(self) -> None:
        due_s = time.monotonic()
        while not self._closed.wait(max(due_s - time.monotonic(), 0)):
            got, bgr = self._capture.read()
            if not got:
                break
            decode = partial(to_rgb, np.asarray(bgr, np.uint8), "bgr8")
            self.newest = Picture(self._now_ns() - self._delay_ns, OPTICAL_FRAME, decode)
            due_s += self._period_s
        self._capture.release()
