"""The rules as a caller asks for them: a preset, and keywords that override it."""

from collections.abc import Mapping
from typing import Any, TypedDict

from msgspec.structs import asdict, replace

from catanbot_runtime.formats.board_line import read_board_line, write_board_line
from catanbot_runtime.model.ruleset import DEFAULT_RULES, PRESETS, Preset, Ruleset


class RuleOptions(TypedDict, total=False):
    """The keywords that set the rules of `Game`, `tournament`, `compare` and `tune`."""

    rules: Preset
    """Gives the seats, and every option that is left out. `duel` is the usual ranked game for two."""
    target: int
    """The points that win."""
    max_offers: int
    """Offers a turn; 0 turns trading between players off."""
    max_turns: int
    """Turns after which a game ends unfinished."""
    discard_limit: int
    """A larger hand discards half on a seven."""
    friendly_robber: bool
    """The robber spares rivals with two public points or fewer."""
    balanced_dice: bool
    """Rolls are drawn from a deck of the 36 outcomes."""
    board: str | None
    """The board in one line, in place of a shuffled one."""


DEFAULT_OPTIONS: Mapping[str, object] = {
    name: getattr(DEFAULT_RULES, name, "standard") for name in RuleOptions.__annotations__
}


def preset_of(options: RuleOptions) -> Ruleset:
    name = options.get("rules", "standard")
    if not isinstance(name, str) or name not in PRESETS:
        raise ValueError(f"rules must be {' or '.join(map(repr, PRESETS))}, not {name!r}")
    return PRESETS[name]


def ruleset_for(seats: int | None, options: RuleOptions) -> Ruleset:
    """With None for `seats`, the preset's. Raises `ValueError` for a wrong value, and `TypeError` for a wrong name."""
    fields: dict[str, Any] = {**asdict(preset_of(options)), **options}
    fields.pop("rules", None)
    if seats is not None:
        fields["seats"] = seats
    line = fields.pop("board")
    rules = Ruleset(**fields)
    return rules if line is None else replace(rules, board=write_board_line(read_board_line(line, rules.seats)))
