"""One request to a running graph. Each gives whether it worked, and the graph's own words."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from scout.core.goal import Instruction
from scout.ros import endpoints
from scout.ros.calls import ActionCall, ServiceCall
from scout.ros.link import Link
from scout.ros.processes import full_namespace
from scout.ros.task_client import execute_task

_TIMEOUT_S = 15.0
_SERVICES = {
    "arm": endpoints.ARM,
    "stop": endpoints.STOP,
    "restart-map": endpoints.RESTART_MAP,
    "done": endpoints.PERSON_DONE,
    "failed": endpoints.PERSON_FAILED,
}


def send_word(namespace: str, word: str) -> tuple[bool, str]:
    with _link(namespace) as link:
        reply = ServiceCall(link, _SERVICES[word], _TIMEOUT_S)()
    return reply.success, reply.message


def ask_where(namespace: str, text: str) -> tuple[bool, str]:
    with _link(namespace) as link:
        call = ServiceCall(link, endpoints.WHERE_IS, _TIMEOUT_S, query=True)
        reply = call(endpoints.WHERE_IS.type.Request(text=text))
    return reply.code == reply.OK, reply.message


def send_map(service: endpoints.Endpoint, namespace: str, path: str) -> tuple[bool, str]:
    with _link(namespace) as link:
        request = service.type.Request(path=str(Path(path).absolute()))
        reply = ServiceCall(link, service, _TIMEOUT_S)(request)
    return reply.success, reply.message


def send_task(namespace: str, text: str) -> tuple[bool, str]:
    """Ctrl-C cancels the task."""
    with _link(namespace) as link:
        call = ActionCall(link, endpoints.EXECUTE_TASK, _TIMEOUT_S)
        try:
            result = execute_task(call, Instruction(text), False, lambda it: print(it, flush=True))
        finally:
            link.flush()
    return result.code == result.SUCCEEDED, result.message


WITH_TEXT: dict[str, Callable[[str, str], tuple[bool, str]]] = {
    "task": send_task,
    "where": ask_where,
    "save-map": partial(send_map, endpoints.SAVE_MAP),
    "load-map": partial(send_map, endpoints.LOAD_MAP),
}


def _link(namespace: str) -> Link:
    return Link(f"send_{os.getpid()}", full_namespace(namespace))
