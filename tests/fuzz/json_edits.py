"""Changes to JSON that leave it JSON, so that they reach the checks behind the decoder."""

import json
from copy import deepcopy
from typing import get_args

from catanbot_runtime.formats.record import Reason
from catanbot_runtime.model.cards import DEV_CARDS, RESOURCES
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.turn_state import DecisionKind

_MOVES = [option.__struct_config__.tag for option in get_args(Option)]
_VOCABULARIES = (
    RESOURCES,
    DEV_CARDS,
    (*get_args(DecisionKind), "over"),
    _MOVES,
    ("standard", "large"),
    get_args(Reason),
)
_NUMBERS = (*range(-1, 13), 19, 24, 25, 53, 127, 128, 255, 256, 1000, 2**31, 2**63 - 1, 2**63, 2**64, 10**400)
_ODDITIES = (None, True, False, 1.0, 1e308, "", "\0", "\x1b[2J", "\ud800", "é" * 400, "1", [], [[]], {}, {"": 0})


def edit_json(data, donors, random):
    """The document with a few edits. Values may be taken from the same place in one of the `donors`."""
    try:
        root = [json.loads(data)]
        for _ in range(random.choice((1, 1, 1, 2, 2, 3, 5))):
            _edit(root, json.loads(random.choice(donors)), random)
        return json.dumps(root[0], separators=(",", ":")).encode()
    except (ValueError, RecursionError):
        return random.choice(donors)


def _keys(value):
    return list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()


def _edit(holder, donated, random):
    key, chance_to_descend = 0, 0.99
    while _keys(holder[key]) and random.random() < chance_to_descend:
        holder, chance_to_descend = holder[key], 0.75
        key = random.choice(_keys(holder))
        donated = donated[key] if key in _keys(donated) else None
    value, roll = holder[key], random.random()
    if roll < 0.2:
        holder[key] = donated
    elif roll < 0.3 and isinstance(holder, dict):
        del holder[key]
    elif roll < 0.36:
        holder[key] = deepcopy(random.choice(_ODDITIES))
    else:
        holder[key] = _nudged(value, donated, random)


def _nudged(value, donated, random):
    match value:
        case bool():
            return not value
        case int():
            return random.choice((value - 1, value + 1, random.randrange(80), random.choice(_NUMBERS)))
        case str():
            return random.choice(random.choice([words for words in _VOCABULARIES if value in words] or _VOCABULARIES))
        case list():
            items = value + (donated if isinstance(donated, list) else []) or [random.randrange(6)]
            start, added = random.randint(0, len(value)), deepcopy(random.choices(items, k=random.randint(0, 2)))
            return value[:start] + added + value[start + random.choice((0, 1, 1, 2, len(value))) :]
        case dict():
            fields = donated if isinstance(donated, dict) and donated else dict.fromkeys(RESOURCES, 1)
            return value | dict([random.choice(list(fields.items()))])
    return random.choice((donated, random.randrange(6), random.choice(RESOURCES)))
