"""The pixel formats that camera drivers send."""

import io

import cv2
import numpy as np
from PIL import Image

from scout.core.arrays import Bytes
from scout.core.errors import InputError
from scout.robot.lens import check_size

# ROS's name -> bytes a pixel, and OpenCV's conversion to RGB
_ENCODINGS = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
    **dict.fromkeys(("yuyv", "yuv422_yuy2"), (2, cv2.COLOR_YUV2RGB_YUY2)),
    **dict.fromkeys(("uyvy", "yuv422"), (2, cv2.COLOR_YUV2RGB_UYVY)),
}
_TAIL_BYTES = 4096
_NOT_WHOLE = "the compressed image is not a whole JPEG or PNG"


def unpadded(data: Bytes, width: int, height: int, step: int, encoding: str) -> Bytes:
    """A (height, width, bytes a pixel) view, without the padding that a row may end in."""
    if encoding.lower() not in _ENCODINGS:
        raise InputError(f"the encoding '{encoding}' is not one of {', '.join(_ENCODINGS)}")
    check_size(width, height)
    depth = _ENCODINGS[encoding.lower()][0]
    if width * depth > step or (depth == 2 and width % 2):
        raise InputError(f"a row of {width} {encoding} pixels can't be {step} bytes")
    if len(data) != height * step:
        raise InputError(f"the image has {len(data)} bytes, not {height} rows of {step}")
    return data.reshape(height, step)[:, : width * depth].reshape(height, width, depth)


def to_rgb(pixels: Bytes, encoding: str) -> Bytes:
    pixels, conversion = np.ascontiguousarray(pixels), _ENCODINGS[encoding.lower()][1]
    return pixels if conversion is None else np.asarray(cv2.cvtColor(pixels, conversion), np.uint8)


def check_whole(data: bytes) -> None:
    """Quick enough for every picture. Some drivers pad a picture after its end mark."""
    if not any(mark in data.rstrip(b"\0")[-_TAIL_BYTES:] for mark in (b"\xff\xd9", b"IEND")):
        raise InputError(_NOT_WHOLE)


def decompress(data: bytes) -> Bytes:
    """With Pillow, since OpenCV fills in what a truncated file lacks."""
    try:
        with Image.open(io.BytesIO(data), formats=("JPEG", "PNG")) as image:
            check_size(*image.size)
            return np.asarray(image.convert("RGB"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(_NOT_WHOLE) from error
