from collections import Counter
from fractions import Fraction

import numpy as np

from scout.alfred.selection import selected_instance


def select(instances, mask, eligible=lambda _: True):
    return selected_instance(np.array(instances), np.array(mask, bool), eligible)


def test_a_small_object_wholly_under_the_mask_beats_a_large_one_that_fills_more_of_it():
    assert select([[1] * 20 + [2, 2]], [[0] * 17 + [1] * 5]) == 2


def test_equal_ious_go_to_the_larger_overlap_and_then_to_row_order():
    assert select([[1, 2, 2, 2, 2, 2]], [[1, 1, 1, 0, 0, 0]]) == 2  # 1/3 and 2/6
    assert select([[0, 9], [4, 0]], [[0, 1], [1, 0]]) == 9


def test_the_best_eligible_one_is_taken_however_poor_its_match():
    assert select([[1] * 9 + [2]], [[1] * 10], lambda it: it != 1) == 2
    assert select([[1, 2]], [[1, 0]], lambda it: it != 1) is None
    assert select([[1, 2]], [[0, 0]]) is None


def test_it_agrees_with_ranking_pixel_by_pixel():
    rng = np.random.default_rng(0)
    for _ in range(500):
        instances, mask = rng.integers(-1, 5, (3, 4)), rng.random((3, 4)) < 0.5
        overlaps = Counter(instances[mask].tolist())
        ious = {
            it: Fraction(count, int(((instances == it) | mask).sum()))
            for it, count in overlaps.most_common()
        }
        ranked = [it for it in sorted(ious, key=ious.get, reverse=True) if it > 0]
        assert select(instances, mask, lambda it: it > 0) == next(iter(ranked), None)
