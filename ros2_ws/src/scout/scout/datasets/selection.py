"""Which of iTHOR's rooms to build."""

from collections.abc import Iterable

from scout.core.errors import InputError

ROOMS = tuple(kind + number for kind in (0, 200, 300, 400) for number in range(1, 31))
TEST_ROOMS = frozenset({9, 29, 215, 226, 315, 325, 404, 425})
VALIDATION_ROOMS = frozenset({10, 219, 308, 424})
TRAIN_ROOMS = tuple(room for room in ROOMS if room not in TEST_ROOMS | VALIDATION_ROOMS)


def select_rooms(asked: Iterable[int], test_splits: bool) -> list[int]:
    """Those asked for, or else all. The unseen test rooms take `test_splits` too."""
    allowed = [room for room in ROOMS if test_splits or room not in TEST_ROOMS]
    chosen = sorted(set(asked))
    for room in chosen:
        if room not in ROOMS:
            raise InputError(
                f"there is no room {room}: they are 1-30, 201-230, 301-330 and 401-430"
            )
        if room not in allowed:
            raise InputError(f"room {room} is an unseen test room, which needs --test-splits")
    return chosen or allowed
