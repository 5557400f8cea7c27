"""Answers "where is the mug?" from what is remembered."""

from collections.abc import Sequence

from scout.core.categories import FIXTURES, SMALL
from scout.core.scene import RememberedObject
from scout.language.commands import thing_named

_BELIEVED, _SURE = 0.25, 0.5


def where_is(text: str, objects: Sequence[RememberedObject]) -> tuple[str, list[RememberedObject]]:
    """A sentence, and the objects that fit, best first. Raises InputError for unclear text."""
    thing = thing_named(text, frozenset())
    found = [
        it
        for it in objects
        if it.belief(thing.categories) >= _BELIEVED
        and (not thing.beside or it.is_beside(thing.beside, objects))
    ]
    found.sort(key=lambda it: -it.belief(thing.categories))
    name = " by the ".join((thing.categories[0], *thing.beside[:1]))
    if not found:
        return f"I have seen no {name}", []
    best = found[0]
    hosts = (
        it
        for it in objects
        if it.category in FIXTURES
        and it.category not in SMALL
        and it.score >= _SURE
        and best.is_beside([it.category], [it])
    )
    host = min(hosts, key=lambda it: abs(it.box[1].z - best.box[0].z), default=None)
    near = f", by the {host.category}" if host and not thing.beside else ""
    verb = "is" if best.belief(thing.categories) >= _SURE else "may be"
    others = f"; I know of {len(found) - 1} more" if len(found) > 1 else ""
    x, y, z = best.position
    return f"the {name} {verb} at ({x:.2f}, {y:.2f}, {z:.2f}){near}{others}", found
