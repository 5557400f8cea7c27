"""An interaction, in words for a person."""

import re

from scout.core.action import Action, Verb

_WORDS = {
    Verb.PICK_UP: "pick up the {}, and leave it with the robot",
    Verb.PUT: "put what the robot carries in or on the {}",
    Verb.OPEN: "open the {}",
    Verb.CLOSE: "close the {}",
    Verb.TOGGLE_ON: "switch on the {}",
    Verb.TOGGLE_OFF: "switch off the {}",
    Verb.SLICE: "slice the {}",
}


def request_for(action: Action) -> str:
    """The action's point is in the base frame."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", action.category).lower() or "object"
    request = f"Please {_WORDS[action.verb].format(name)}."
    if not (point := action.point):
        return request
    side = f"{abs(point.y):.1f} m to its {'left' if point.y > 0 else 'right'}"
    return f"{request} It is {point.x:.1f} m ahead of the robot, {side}, and {point.z:.1f} m up."
