"""The players that come with catanbot, and which of them are the rungs of the ladder."""

from collections.abc import Mapping
from functools import cache, partial
from importlib.resources import files

from catanbot.formulas.loading import BOT_SUFFIX
from catanbot.players.entry import Entry
from catanbot.players.settings import Setting
from catanbot_compiler.syntax.settings_note import DEFAULT_DEPTH, read_depth

# Weakest first. `catanbot ladder` measures each against the one before.
RUNGS = ("random", "novice", "starter", "general", "champion")
TREE_SEARCH = "catanbot.players.mcts:TreeSearch"
SEARCH_FORMULA, SIMULATIONS = "champion", 4096

_HOUSE = "Hand-written rules: the baseline, and the caretaker of a seat whose player cannot answer."
_STEWARD = "The house with further rules: blocking the leader, harbour plans, award races, trade caution."
_production = partial(Entry, tier="production")


@cache
def example_bots() -> Mapping[str, str]:
    """The text of each shipped `.bot` file, by name."""
    paths = sorted((files("catanbot.players") / "bots").iterdir(), key=lambda path: path.name)
    bots = (path for path in paths if path.name.endswith(BOT_SUFFIX))
    return {bot.name.removesuffix(BOT_SUFFIX): bot.read_text(encoding="utf-8") for bot in bots}


def shipped_entries() -> list[Entry]:
    """The entries without their levels, costs and claims, which the registry adds."""
    return [
        _in_python("random", "Takes any option with equal odds.", "random_player:RandomPlayer"),
        _formula("novice", "A formula of two terms: it builds what it can afford, and plans nothing."),
        _formula("starter", "A formula of six terms, to copy and change."),
        _formula("counter", "The starter, with counted cards."),
        _formula("racer", "The starter, with a race for sites."),
        _in_python("house", _HOUSE, "house:HousePlayer"),
        _in_python("steward", _STEWARD, "house:HousePlayer", shrewd=True),
        _formula("pioneer", "A formula for expansion: settlements, and the longest road."),
        _formula("general", "A formula for cities and the largest army."),
        _formula("merchant", "A formula for trading, at harbours and across the table."),
        _formula("champion", "The strongest formula, with tuned weights."),
        Entry(
            name="mcts",
            label="Tree search",
            description="Tries a formula's move against the others, by Monte Carlo play-outs on dealt worlds.",
            factory=TREE_SEARCH,
            defaults={"formula": SEARCH_FORMULA, "simulations": SIMULATIONS},
        ),
    ]


def _formula(name: str, description: str) -> Entry:
    text = example_bots()[name]
    defaults = {} if (depth := read_depth(text)) == DEFAULT_DEPTH else {"depth": depth}
    return _production(name=name, label=name.title(), description=description, text=text, defaults=defaults)


def _in_python(name: str, description: str, class_path: str, **defaults: Setting) -> Entry:
    factory = f"catanbot.players.{class_path}"  # tournament files store this name
    return _production(name=name, label=name.title(), description=description, factory=factory, defaults=defaults)
