"""Declares a node's parameters, with descriptions and ranges, and refuses misspelt ones."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import Any

from pydantic.fields import FieldInfo
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor

from scout.core.errors import InputError
from scout.core.files import read_yaml
from scout.core.settings import Settings, dotted, unknown_key
from scout.ros.link import Link
from scout.ros.settings import NODE_SETTINGS, keys_of

_OWN_BY_ROS = ("use_sim_time", "start_type_description_service", "qos_overrides.")
_MARK = "ros__parameters"


def read_settings(link: Link, node: str) -> Any:
    """An instance of that node's class in NODE_SETTINGS."""
    for flag, path in pairwise(link.args):
        if flag == "--params-file":
            check_params_file(Path(path))
    _check_keys(given(link), NODE_SETTINGS)  # under `/**`, a key may be meant for another node
    model = NODE_SETTINGS[node]
    settings = model.from_values(given(link, model))
    declare(link, settings)
    return settings


def given(link: Link, model: type[Settings] | None = None) -> dict[str, Any]:
    """The values that the node was started with; with a model, those for its fields."""
    values = {name: it.value for name, it in link.node.get_parameters_by_prefix("").items()}
    return {name: values[name] for name, _ in model.leaves() if name in values} if model else values


def declare(link: Link, settings: Settings) -> None:
    for name, field in settings.leaves():
        if link.node.has_parameter(name):
            link.node.undeclare_parameter(name)
        value = attrgetter(name)(settings)
        link.node.declare_parameter(name, value, _descriptor(field), ignore_override=True)


def check_params_file(path: Path) -> None:
    """Sections for other stacks' nodes are left alone."""
    document = read_yaml(path)
    try:
        for name in dotted(document):
            section, mark, key = name.partition(f".{_MARK}.")
            if not mark:
                raise InputError(f"'{name}' is not under a node's `{_MARK}`")
            node = section.replace(".", "/").rpartition("/")[2]
            if node in NODE_SETTINGS or node in ("*", "**"):
                _check_keys([key], [node] if node in NODE_SETTINGS else NODE_SETTINGS)
            elif (meant := get_close_matches(node.lower(), NODE_SETTINGS, 1)) and key in keys_of(
                meant[0]
            ):
                raise InputError(unknown_key(node, meant))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _check_keys(keys: Iterable[str], nodes: Iterable[str]) -> None:
    known = [key for node in nodes for key in keys_of(node)]
    for key in keys:
        if key not in known and not key.startswith(_OWN_BY_ROS):
            raise InputError(unknown_key(key, known))


def _descriptor(field: FieldInfo) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(description=field.description, read_only=True)
    if field.metadata and field.annotation in (int, float):
        low, high = field.metadata[0].ge, field.metadata[1].le
        if field.annotation is int:
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high)]
        else:
            limits = FloatingPointRange(from_value=float(low), to_value=float(high))
            descriptor.floating_point_range = [limits]
    return descriptor
