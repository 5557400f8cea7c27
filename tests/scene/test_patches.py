import numpy as np
import pytest
from scipy import ndimage

from scout.core.categories import CATEGORY_INDEX
from scout.scene.patches import numbered_patches

DRAWER = CATEGORY_INDEX["Drawer"]


@pytest.mark.parametrize("seed", range(20))
def test_patches_are_the_connected_regions_of_each_category_largest_first(seed):
    category = np.random.default_rng(seed).choice([0, 1, 5, 5, 9], (9, 13))
    patches = numbered_patches(category, np.zeros(category.shape), most=99)
    regions = [ndimage.label(category == it)[0] for it in (5, 9)]
    masks = [it == number for it in regions for number in range(1, it.max() + 1)]
    found = [patches == number for number in range(1, patches.max() + 1)]
    assert {it.tobytes() for it in found} == {it.tobytes() for it in masks if it.sum() > 1}
    assert (np.diff([it.sum() for it in found]) <= 0).all()
    assert np.array_equal(numbered_patches(category, 0 * category, 3), patches * (patches <= 3))


@pytest.mark.parametrize("seed", range(5))
def test_each_frame_of_a_batch_is_numbered_as_it_would_be_alone(seed):
    rng = np.random.default_rng(seed)
    category, edge = rng.choice([0, 5, 5, 5, 9], (4, 9, 13)), rng.random((4, 9, 13)) ** 3
    category[1] = 0
    alone = [numbered_patches(*it, most=6) for it in zip(category, edge, strict=True)]
    assert np.array_equal(numbered_patches(category, edge, most=6), alone)


def test_an_edge_parts_two_drawers_and_stays_with_its_own():
    edge = np.zeros((8, 6))
    edge[4] = 1
    patches = numbered_patches(np.full((8, 6), DRAWER), edge, most=9)
    assert (patches[:5] == 1).all() and (patches[5:] == 2).all()
