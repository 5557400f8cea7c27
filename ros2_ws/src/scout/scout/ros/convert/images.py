"""Images, laid out as cv_bridge reads and writes them, and their calibration."""

import numpy as np
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from scout.core.arrays import Bytes, Mask
from scout.core.errors import InputError
from scout.core.geometry import Camera
from scout.robot.lens import Lens
from scout.robot.pixels import unpadded
from scout.ros.convert.arrays import to_field

_CHANNELS = {"rgb8": 3, "mono8": 1}
_HALF_PIXEL = 0.5  # ROS puts pixel centres at whole numbers, and `Camera` at halves


def rgb_to_msg(rgb: Bytes, header: Header) -> Image:
    return _encode(rgb, "rgb8", header)


def rgb_from_msg(image: Image) -> Bytes:
    return _decode(image, "rgb8")


def mask_to_msg(mask: Mask, header: Header) -> Image:
    return _encode(mask.astype(np.uint8) * np.uint8(255), "mono8", header)


def mask_from_msg(image: Image) -> Mask:
    return _decode(image, "mono8")[..., 0] > 0


def camera_to_msg(camera: Camera, header: Header) -> CameraInfo:
    cx, cy = camera.cx - _HALF_PIXEL, camera.cy - _HALF_PIXEL
    projection = np.array([[camera.fx, 0, cx, 0], [0, camera.fy, cy, 0], [0, 0, 1, 0]], float)
    return CameraInfo(
        header=header,
        width=int(camera.width),
        height=int(camera.height),
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=projection[:, :3].ravel(),
        r=np.eye(3).ravel(),
        p=projection.ravel(),
    )


def camera_from_msg(info: CameraInfo) -> Camera:
    fx, _, cx, _, fy, cy = map(float, info.k[:6])
    if not (fx > 0 and fy > 0):
        raise InputError("the camera is not calibrated")
    return Camera(info.width, info.height, fx, fy, cx + _HALF_PIXEL, cy + _HALF_PIXEL)


def _encode(pixels: Bytes, encoding: str, header: Header) -> Image:
    height, width = pixels.shape[:2]
    return Image(
        header=header,
        height=height,
        width=width,
        encoding=encoding,
        step=width * _CHANNELS[encoding],
        data=to_field(pixels, "B"),
    )


def _decode(image: Image, encoding: str) -> Bytes:
    """(height, width, channels), without the padding that a row may end in."""
    if image.encoding != encoding:
        raise InputError(f"the image's encoding is '{image.encoding}', not '{encoding}'")
    return np.ascontiguousarray(pixels_of(image))


def pixels_of(image: Image) -> Bytes:
    data = np.frombuffer(image.data, np.uint8)
    return unpadded(data, image.width, image.height, image.step, image.encoding)


def lens_from_msg(info: CameraInfo) -> Lens:
    k, d = tuple(map(float, info.k)), tuple(map(float, info.d))
    lens = Lens(info.width, info.height, k, info.distortion_model.lower() or "plumb_bob", d)
    if info.roi.width not in (0, info.width) or info.roi.height not in (0, info.height):
        raise InputError("the camera sends a region of interest, not its whole picture")
    return lens
