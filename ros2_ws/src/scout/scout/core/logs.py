"""What SCOUT's own programs show of the library's log."""

import logging


def log_to_stderr() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("scout").setLevel(logging.INFO)
