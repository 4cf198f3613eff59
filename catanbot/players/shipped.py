"""The players that come with catanbot, and which of them are the rungs of the ladder."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from catanbot.formulas.loading import BOT_SUFFIX
from catanbot.players.entry import Entry

# Weakest first. `catanbot ladder` measures each against the one before.
RUNGS = ("random", "novice", "starter", "general", "champion")


@cache
def example_bots() -> Mapping[str, str]:
    """The text of each shipped `.bot` file, by name."""
    paths = sorted((files(__package__) / "bots").iterdir(), key=lambda path: path.name)
    bots = (path for path in paths if path.name.endswith(BOT_SUFFIX))
    return {bot.name.removesuffix(BOT_SUFFIX): bot.read_text(encoding="utf-8") for bot in bots}


def shipped_entries() -> list[Entry]:
    """The entries without their levels, costs and claims, which the registry adds."""
    texts = example_bots()
    return [
        Entry(
            name="random",
            label="Random",
            tier="production",
            description="Takes any option with equal odds.",
            factory="catanbot.players.random_player:RandomPlayer",
        ),
        Entry(
            name="novice",
            label="Novice",
            tier="production",
            description="A formula of two terms: it builds what it can afford, and plans nothing.",
            text=texts["novice"],
        ),
        Entry(
            name="starter",
            label="Starter",
            tier="production",
            description="A formula of six terms, to copy and change.",
            text=texts["starter"],
        ),
        Entry(
            name="house",
            label="House",
            tier="production",
            description="Hand-written rules: the baseline, and the caretaker of a seat whose player cannot answer.",
            factory="catanbot.players.house:HousePlayer",
        ),
        Entry(
            name="steward",
            label="Steward",
            tier="production",
            description="The house with further rules: blocking the leader, harbour plans, award races, trade caution.",
            factory="catanbot.players.house:HousePlayer",
            defaults={"shrewd": True},
        ),
        Entry(
            name="pioneer",
            label="Pioneer",
            tier="production",
            description="A formula for expansion: settlements, and the longest road.",
            text=texts["pioneer"],
            defaults={"depth": 2},
        ),
        Entry(
            name="general",
            label="General",
            tier="production",
            description="A formula for cities and the largest army.",
            text=texts["general"],
            defaults={"depth": 2},
        ),
        Entry(
            name="merchant",
            label="Merchant",
            tier="production",
            description="A formula for trading, at harbours and across the table.",
            text=texts["merchant"],
            defaults={"depth": 2},
        ),
        Entry(
            name="champion",
            label="Champion",
            tier="production",
            description="The strongest formula, with tuned weights.",
            text=texts["champion"],
            defaults={"depth": 2},
        ),
        Entry(
            name="mcts",
            label="Tree search",
            description="A Monte Carlo tree search over dealt worlds, with its leaf values from a formula.",
            factory="catanbot.players.mcts:TreeSearch",
            defaults={"formula": "champion", "simulations": 16},
        ),
    ]
