"""A benchmark's last resorts. The room does hold what it asks for, perhaps under another name."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from scout.core.categories import PICKUPABLE, SMALL
from scout.core.scene import Detection
from scout.policy.approach import FAINT, LIKELY, Want, approach
from scout.policy.body import Body
from scout.policy.habits import look_alikes
from scout.policy.options import Kind, Ledger, Option
from scout.policy.search import tracked, try_remembered

AFFORDABLE_FAILURES = 8  # of ALFRED's ten
_MOST_LOOK_ALIKES = 3


def long_shots(body: Body, want: Want) -> Iterator[Detection]:
    """Faint sightings, what the hand has rejected, and more stances at furniture that failed."""
    want.tried_from.clear()
    yield from try_remembered(body, want, FAINT)
    if want.rejects.pardon(math.inf):
        want.tried_from.clear()
        yield from try_remembered(body, want, FAINT)
    failures = 0
    while want.categories[0] not in PICKUPABLE and failures < len(want.failed_at):
        if body.failures >= AFFORDABLE_FAILURES:
            return
        want.failures_allowed, failures = want.failures_allowed + 1, len(want.failed_at)
        yield from try_remembered(body, want, LIKELY)


def stand_ins(body: Body, want: Want) -> Iterator[Detection]:
    """Look-alikes, under the wanted name. The hand may know one; if not, the likest has to do."""
    name = want.categories[0]
    for _ in range(2 if (others := look_alikes(name)) else 0):
        alike = replace(want, categories=(*want.categories, *others), tried_from=[])
        for chance in islice(_likest_first(body, alike), _MOST_LOOK_ALIKES):
            if body.failures >= AFFORDABLE_FAILURES:
                return
            yield replace(chance, category=name)
        if not want.rejects.pardon(math.inf):
            return
        want.rejects.waived = True


def _likest_first(body: Body, want: Want) -> Iterator[Detection]:
    """It starts with what may be of the first category, or is least sure to be of another."""
    ledger = Ledger(body, want)

    def likeness(option: Option) -> tuple[float, float]:
        it = outlook.objects[option.row]
        return it.belief(want.categories[:1]), -it.score / it.belief(want.categories)

    while True:
        outlook = ledger.outlook()
        options = outlook.of_kind(Kind.OBJECT)
        real = [it for it in options if outlook.objects[it.row].belief(want.categories) > LIKELY]
        if not (option := max(real, key=likeness, default=None)):
            return
        ledger.note(outlook, option)
        chosen = replace(want, near=option.place, apart=want.categories[0] in SMALL)
        yield from approach(body, chosen, tracked(body, want, outlook, option), LIKELY)
