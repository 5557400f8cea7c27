"""Parses Unity's YAML: a stream of documents, one for each object, component or prefab instance."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml

from scout.core.arrays import Array
from scout.core.files import reading
from scout.datasets.unity.project import Project, read_text

Fields = dict[str, Any]  # every scalar is text, as in the file

MAX_NESTING = 64

_KINDS = frozenset(
    """GameObject Transform MeshFilter MeshRenderer MeshCollider BoxCollider SphereCollider
    CapsuleCollider Light RenderSettings Material Prefab PrefabInstance SimObjPhysics CanOpen_Object
    CanToggleOnOff SliceObject Contains ObjectSpecificReceptacle""".split()
)
_REQUIRED = {
    "GameObject": ("m_Name", "m_IsActive"),
    "Transform": ("m_Father", "m_LocalPosition", "m_LocalRotation", "m_LocalScale", "m_RootOrder"),
}
_PACKED_INTEGERS = ("SecondaryProperties", "SpecificTypes")
_HEADER = re.compile(r"\n--- !u!\d+ &(-?\d+)( stripped)? *\n(\w+):")
_SCRIPT = re.compile(r"m_Script: \{[^}]*guid: (\w+)")
# The editor's bookkeeping is over half of the text, and parsing it would be most of the time.
_BOOKKEEPING = re.compile(
    r"\n  (?:m_(?:ObjectHide|Corresponding|Prefab|Icon|NavMesh|Static|LocalEuler|Editor|Layer|Tag"
    r"|Component|Children|LightP|Lightm|Auto|Sorting)|serializedV).*(?:\n  [- ] .*)*"
    r"|\n    - target: [^}]*\}\n +propertyPath: (?:m_Static|m_LocalEuler|\w+InScene)[^}]*\}"
)


class Document(NamedTuple):
    kind: str  # Unity's class, the name of a script, or "stripped" for a part of a prefab instance
    fields: Fields


def read_documents(path: Path, project: Project) -> dict[int, Document]:
    """The documents that say something about a room, by their id in the file."""
    text = read_text(path)
    with reading(path):
        if not text.lstrip().startswith("%YAML"):
            raise ValueError("not a Unity file saved as text")
        pieces = _HEADER.split(text)[1:]
        kinds, bodies = {}, []
        for id_, stripped, kind, body in zip(*(pieces[i::4] for i in range(4)), strict=True):
            if kind == "MonoBehaviour" and (script := _SCRIPT.search(body)):
                kind = (project.path(script[1]) or Path()).stem
            if stripped or kind in _KINDS:
                kinds[int(id_)] = "stripped" if stripped else kind
                bodies.append("-" + (body if stripped else _BOOKKEEPING.sub("", body)))
        parsed = parse_yaml("\n".join(bodies))
        return {
            id_: Document(kind, _completed(kind, fields))
            for (id_, kind), fields in zip(kinds.items(), parsed, strict=True)
        }


def parse_yaml(text: str) -> Any:
    """Leaves scalars as text, since many GUIDs and packed arrays would pass for numbers.

    It is built from the parser's events, which takes a third of the time that `yaml.load` does.
    """
    values: list[Any] = []
    outer: list[list[Any]] = []
    for event in iter(yaml.CBaseLoader(text).get_event, None):
        if isinstance(event, yaml.ScalarEvent):
            values.append(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            outer.append(values)
            values = []
            if len(outer) > MAX_NESTING:
                raise ValueError(f"nested more than {MAX_NESTING} deep")
        elif isinstance(event, yaml.CollectionEndEvent):
            inner, values = values, outer.pop()
            is_list = isinstance(event, yaml.SequenceEndEvent)
            values.append(inner if is_list else dict(zip(inner[::2], inner[1::2], strict=True)))
    return values[0] if values else {}


def vector(fields: Fields | None, keys: str = "xyz") -> Array:
    return np.array([float((fields or {}).get(key, 0)) for key in keys])


def overridden(old: Any, path: str, new: Any) -> Any:
    """A copy of `old` with one value replaced, at a path such as `a.Array.data[2].x`."""
    if not path:
        return new
    if path == "Array.size":
        elements = list(old or ())
        return (elements + [{}] * min(int(new), 2**16))[: int(new)]
    if path.startswith("Array.data["):
        index, _, rest = path.removeprefix("Array.data[").partition("]")
        return [
            overridden(element, rest[1:], new) if i == int(index) else element
            for i, element in enumerate(old or ())
        ]
    key, _, rest = path.partition(".")
    fields = old if isinstance(old, dict) else {}
    return fields | {key: overridden(fields.get(key), rest, new)}


def _completed(kind: str, fields: Fields) -> Fields:
    for key in _REQUIRED.get(kind, ()):
        if key not in fields:
            raise KeyError(key)
    for key in _PACKED_INTEGERS:
        if key in fields and isinstance(fields[key], str):
            fields[key] = np.frombuffer(bytes.fromhex(fields[key]), "<i4").astype(str).tolist()
    return fields
