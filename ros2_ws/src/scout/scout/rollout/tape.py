"""Records what the policy asks of its four parts, to tell whether another would ask the same.

The world and the agent are deterministic, so the same requests mean the same episode.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from scout.core.action import Action
from scout.policy.body import Parts

Call = tuple[object, Any]  # the request and its answer


class DivergedError(Exception):
    pass


class Tape:
    def __init__(self) -> None:
        self._calls: list[Call] = []

    def recording(self, parts: Parts) -> Parts:
        def record(part: object, name: str, *arguments: object) -> Any:
            answer = getattr(part, name)(*arguments)
            self._calls.append((_request(name, arguments), answer))
            return answer

        return _stand_ins([partial(record, it) for it in parts])

    def replay(self, run: Callable[[Parts], Any]) -> Any:
        """What `run` returns. Raises DivergedError unless it makes every request, and no other."""
        calls: Iterator[Call] = iter(self._calls)

        def play(name: str, *arguments: object) -> Any:
            request, answer = next(calls, (None, None))
            if request != _request(name, arguments):
                raise DivergedError
            return answer

        result = run(_stand_ins([play] * len(Parts._fields)))
        if next(calls, None):
            raise DivergedError
        return result


class _StandIn:
    def __init__(self, call: Callable[..., Any]) -> None:
        self._call = call

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(self._call, name)


def _stand_ins(calls: list[Any]) -> Parts:
    return Parts._make(map(_StandIn, calls))


def _request(name: str, arguments: tuple[object, ...]) -> object:
    if arguments and isinstance(action := arguments[0], Action):
        return action.verb, None if action.mask is None else action.mask.tobytes()
    return name, arguments
