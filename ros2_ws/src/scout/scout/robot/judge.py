"""Judges from two frames whether an action did anything: ALFRED gives no success flag."""

from scout.core.arrays import Bytes
from scout.core.change import changed_blocks

_MOVED_SHARE = 0.02  # more than running water or a flickering screen covers
_TOUCHED_SHARE = 0.0005


def view_moved(before: Bytes, after: Bytes) -> bool:
    return bool(changed_blocks(before, after).mean() > _MOVED_SHARE)


def anything_changed(before: Bytes, after: Bytes) -> bool:
    return bool(changed_blocks(before, after).mean() > _TOUCHED_SHARE)
