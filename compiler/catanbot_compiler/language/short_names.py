"""Old, shorter names for the built-in values. The host may supply its own table."""

import re
from collections.abc import Mapping
from types import MappingProxyType

from catanbot_compiler.language.builtins import BUILT_IN_VALUES, RESERVED

DEFAULT_SHORT_NAMES: Mapping[str, str] = MappingProxyType(
    {
        "vp": "victory_points",
        "production": "cards_per_roll",
        "diversity": "resource_types",
        "road_length": "longest_road_chain",
        "knights": "knights_played",
        "longest_road": "holds_longest_road",
        "largest_army": "holds_largest_army",
        "spots": "settleable_corners",
        "ports": "harbour_advantage",
        "hand": "cards_in_hand",
        "over_seven": "cards_over_seven",
        "best_spot": "most_pips_settleable_corner",
        "next_spot": "most_pips_one_road_away",
        "progress": "hand_build_progress",
        "dev_cards": "development_cards",
    }
)

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def short_name_table(table: Mapping[str, str] | None) -> Mapping[str, str]:
    """Returns the host's table if it gives one, even an empty one, and otherwise the default.

    A bad table is the host's mistake and not the author's, so it raises `ValueError`.
    """
    if table is None:
        return DEFAULT_SHORT_NAMES
    for short, full in table.items():
        if not (isinstance(short, str) and _NAME.fullmatch(short)):
            raise ValueError(f"the short name {short!r} is not a name: use ASCII letters, digits and _")
        if full not in BUILT_IN_VALUES:
            raise ValueError(f"the short name {short!r} stands for {full!r}, which is not a built-in value")
    # A short name applies only where it means nothing else, and a reserved word always means something.
    return {short: full for short, full in table.items() if short not in RESERVED}
