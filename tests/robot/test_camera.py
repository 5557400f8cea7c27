"""From a driver's bytes to the model's camera."""

import math
import time

import cv2
import imageio.v2 as imageio
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from scout.core.change import changed_blocks
from scout.core.errors import InputError
from scout.core.files import shipped
from scout.core.geometry import Pose2D, Viewpoint, transform_points
from scout.robot.camera_mapping import CameraMapping, level_view
from scout.robot.denoise import steadied
from scout.robot.lens import Lens, read_lens
from scout.robot.pixels import check_whole, decompress, to_rgb, unpadded
from scout.robot.settings import CameraSettings, MountSettings
from scout.robot.video_source import VideoSource
from scout.worlds.mock_robot.webcam import Webcam

seeded = settings(derandomize=True, max_examples=25, deadline=None, database=None)
CALIBRATION = shipped("config") / "robots/calibrations/usb_camera.yaml"
ORANGE = (200, 100, 50)


@seeded
@given(
    st.sampled_from([(320, 240), (640, 480), (1280, 720), (480, 640)]),
    st.sampled_from([("plumb_bob", (-0.2, 0.05, 0.001, 0, 0)), ("equidistant", (0.05, 0, 0, 0))]),
    st.sampled_from([0, 3, 90, -90, 180]),
    st.floats(-0.2, 1.2),
    st.tuples(st.floats(-0.3, 0.3), st.floats(-0.3, 0.3)),
)
def test_a_point_lands_where_the_model_camera_puts_it(size, distortion, roll_deg, tilt_rad, offset):
    (width, height), (model, d) = size, distortion
    k = np.array(
        [[0.75 * max(size), 0, width / 2 + 3], [0, 0.76 * max(size), height / 2], [0, 0, 1]]
    )
    level = Viewpoint(Pose2D(1, 2, 0.7), tilt_rad, 1.3).world_from_optical()
    real = level.copy()
    real[:3, :3] = level[:3, :3] @ Rotation.from_euler("z", roll_deg, degrees=True).as_matrix()
    point = transform_points(level, np.array([[*offset, 1.0]]))
    project = cv2.fisheye.projectPoints if model == "equidistant" else cv2.projectPoints
    optical = transform_points(np.linalg.inv(real), point)[None]
    column, row = project(optical, np.zeros(3), np.zeros(3), k, np.array(d, float))[0].ravel()
    rows, columns = np.indices((height, width))
    spot = np.hypot(columns - column, rows - row) < max(size) / 60

    viewpoint, roll_rad = level_view(real)
    mapping = CameraMapping(Lens(width, height, tuple(k.ravel()), model, d), roll_rad)
    shown = mapping.to_model(np.dstack([spot * np.uint8(255)] * 3))[..., 0] > 127
    seen = transform_points(np.linalg.inv(viewpoint.world_from_optical()), point)
    expected = mapping.camera.project(seen)[0][0]
    assert np.argwhere(shown).mean(0)[::-1] + 0.5 == pytest.approx(expected, abs=0.8)
    back = mapping.to_real(shown)
    assert (back & spot).sum() > 0.75 * (back | spot).sum()


@pytest.mark.parametrize(
    ("encoding", "pair", "rgb"),
    [
        ("rgb8", ORANGE * 2, ORANGE),
        ("bgr8", ORANGE[::-1] * 2, ORANGE),
        ("mono8", (77, 77), (77, 77, 77)),
        ("yuv422_yuy2", (123, 91, 123, 175), ORANGE),
        ("YUYV", (123, 91, 123, 175), ORANGE),
        ("uyvy", (91, 123, 175, 123), ORANGE),
    ],
)
def test_each_encoding_is_read_without_its_padding(encoding, pair, rgb):
    row = [*pair, 9, 9, 9]
    pixels = unpadded(np.array(row * 3, np.uint8), 2, 3, len(row), encoding)
    np.testing.assert_allclose(to_rgb(pixels, encoding), np.full((3, 2, 3), rgb), atol=2)


@seeded
@given(st.binary(max_size=40), *[st.integers(0, 8)] * 3, st.sampled_from(["rgb8", "yuyv", "32FC1"]))
def test_any_bytes_give_a_picture_or_a_clear_error(data, width, height, step, encoding):
    try:
        pixels = unpadded(np.frombuffer(data, np.uint8), width, height, step, encoding)
    except InputError as error:
        assert str(error)
    else:
        assert to_rgb(pixels, encoding).shape == (height, width, 3)


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_a_truncated_compressed_image_is_refused(suffix):
    bgr = np.random.default_rng(0).integers(0, 256, (40, 60, 3), np.uint8)
    data = cv2.imencode(suffix, bgr)[1].tobytes()
    assert decompress(data).shape == (40, 60, 3)
    for length in (0, 10, len(data) // 2):
        with pytest.raises(InputError, match="not a whole"):
            decompress(data[:length])
        with pytest.raises(InputError, match="not a whole"):
            check_whole(data[:length])
    check_whole(data + bytes(9999))


def test_jpeg_noise_is_no_change_but_a_small_object_is():
    mapping, webcam = CameraMapping(read_lens(CALIBRATION), 0.0), Webcam()
    room = cv2.resize(np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8), (640, 480))
    touched = room.copy()
    touched[200:216, 300:316] ^= 64
    before, same, other = (
        mapping.to_model(decompress(webcam.capture(it))) for it in (room, room, touched)
    )
    assert changed_blocks(before, steadied(before, same)).sum() <= 3
    assert 9 <= changed_blocks(before, steadied(before, other)).sum() <= 40


def test_a_calibration_fits_another_resolution_but_not_another_shape():
    lens = read_lens(CALIBRATION)
    assert math.degrees(2 * math.atan(160 / lens.fitted(320, 240).k[0])) == pytest.approx(69, 0.01)
    with pytest.raises(InputError, match="calibration is for 640x480"):
        lens.fitted(1280, 720)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("465.6", "0", "not calibrated"),
        ("plumb_bob", "fov", "fov"),
        ("image_width", "w", "missing"),
    ],
)
def test_a_bad_calibration_file_is_named(tmp_path, old, new, why):
    (path := tmp_path / "bad.yaml").write_text(CALIBRATION.read_text().replace(old, new))
    with pytest.raises(InputError, match=rf"bad\.yaml.*{why}"):
        read_lens(path)


def test_a_video_file_is_a_camera(tmp_path):
    imageio.mimwrite(tmp_path / "a.mp4", [np.full((48, 64, 3), ORANGE, np.uint8)] * 3, fps=30)
    files = {"device": str(tmp_path / "a.mp4"), "calibration": str(CALIBRATION)}
    camera = CameraSettings(**files, mount=MountSettings(z_m=1))
    source, deadline = VideoSource(camera, read_lens(CALIBRATION), lambda: 10**9), time.time() + 60
    while not source.newest and time.time() < deadline:
        time.sleep(0.01)
    source.close()
    assert source.newest.stamp_ns == 950_000_000
    np.testing.assert_allclose(source.newest.decode()[20, 20], ORANGE, atol=6)
