"""Every name that the language gives, for messages that are written before names are resolved."""

from catanbot_compiler.language import builtins
from catanbot_compiler.language.short_names import DEFAULT_SHORT_NAMES

LIBRARY_HELPERS = ("spot", "produces", "short", "settlement_ready", "city_ready")

GIVEN_NAMES = frozenset(
    {
        *builtins.BOARD_NAMES,
        *builtins.BUILT_IN_VALUES,
        *builtins.PART_VALUES,
        *builtins.PRIMITIVES,
        *builtins.WALKS,
        *DEFAULT_SHORT_NAMES,
        *LIBRARY_HELPERS,
    }
)
FIELD_NAMES = frozenset(name for fields in builtins.FIELDS.values() for name in fields)
