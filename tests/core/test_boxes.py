from itertools import product

import numpy as np
import pytest

from scout.core.boxes import moved_boxes
from scout.core.geometry import Pose2D, transform_points


@pytest.mark.parametrize("seed", range(10))
def test_a_moved_box_just_holds_its_moved_corners(seed):
    rng = np.random.default_rng(seed)
    box, matrix = np.sort(rng.normal(size=(2, 3)), 0), Pose2D(*rng.normal(size=3)).matrix(z=0.4)
    corners = transform_points(matrix, np.array(list(product(*box.T))))
    assert np.allclose(moved_boxes(matrix, box[None])[0], [corners.min(0), corners.max(0)])
