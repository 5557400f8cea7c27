"""Settings that users write by hand, and one-line errors for them."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.fields import FieldInfo

from scout.core.errors import InputError


class Settings(BaseModel):
    """A field of a nested group has a dotted name, as a ROS parameter does."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def leaves(cls) -> Iterator[tuple[str, FieldInfo]]:
        for name, field in cls.model_fields.items():
            if isinstance(field.annotation, type) and issubclass(field.annotation, Settings):
                yield from ((f"{name}.{it}", leaf) for it, leaf in field.annotation.leaves())
            else:
                yield name, field

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Self:
        """Takes nested groups, dotted names, or both."""
        known, nested = [name for name, _ in cls.leaves()], dict[str, Any]()
        for name, value in dotted(values).items():
            if name not in known:
                raise InputError(unknown_key(name, known))
            *groups, leaf = name.split(".")
            group = nested
            for it in groups:
                group = group.setdefault(it, {})
            group[leaf] = value
        try:
            return cls.model_validate(nested)
        except ValidationError as error:
            first = error.errors()[0]
            where, why = ".".join(map(str, first["loc"])), first["msg"]
            raise InputError(f"{where}: {why.removeprefix('Value error, ')}") from None


def dotted(values: Any, prefix: str = "") -> dict[str, Any]:
    if not isinstance(values, Mapping):
        raise InputError("expected keys with values, such as `name: value`")
    flat: dict[str, Any] = {}
    for key, value in values.items():
        name = f"{prefix}{key}"
        flat |= dotted(value, f"{name}.") if isinstance(value, Mapping) else {name: value}
    return flat


def unknown_key(name: str, known: list[str]) -> str:
    close = get_close_matches(name.lower(), known, n=1)
    return f"unknown key '{name}'" + (f": did you mean '{close[0]}'?" if close else "")
