"""Write a Catan bot as a formula, compile it, and play games with it. The names below are the public API."""

from importlib import import_module, metadata
from typing import TYPE_CHECKING

from catanbot.explain.explanation import Explanation
from catanbot.formulas.compiling import CompiledBot, Evaluation, compile_bot
from catanbot.formulas.loading import load_bot
from catanbot.formulas.store import BotStore
from catanbot.players.bot import Bot
from catanbot.players.game_order import in_game_order
from catanbot.players.hint import hint
from catanbot.players.protocol import Player, PlayerError
from catanbot.players.registry import bots
from catanbot.players.shipped.levels import level_for
from catanbot.players.spec import player
from catanbot.support.files import BadFile
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_runtime.errors import FormatError, IllegalMove
from catanbot_runtime.formats.hex_grid import HexGrid
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.rule_options import RuleOptions
from catanbot_runtime.game.view import View
from catanbot_runtime.model.moves import Offer
from catanbot_runtime.rng import word_for
from catanbot_runtime.search.root import Choice

if TYPE_CHECKING:
    __version__: str

    from catanbot.leagues.league import League
    from catanbot.leagues.table import LeagueTable
    from catanbot.reviews.entrant import EntrantReview, review_entrant
    from catanbot.reviews.game import Review, review
    from catanbot.tournaments.compare import Comparison, compare
    from catanbot.tournaments.results import Results
    from catanbot.tournaments.tournament import tournament
    from catanbot.tournaments.tuning.ablation import Ablation, ablate
    from catanbot.tournaments.tuning.result import Tuning
    from catanbot.tournaments.tuning.tuner import tune
    from catanbot.tournaments.worker import WorkerError

# These bring process pools and reports with them, which a host that only seats bots should not have to load.
_MODULES_OF_LATE_NAMES = {
    "Ablation": "catanbot.tournaments.tuning.ablation",
    "Comparison": "catanbot.tournaments.compare",
    "EntrantReview": "catanbot.reviews.entrant",
    "League": "catanbot.leagues.league",
    "LeagueTable": "catanbot.leagues.table",
    "Results": "catanbot.tournaments.results",
    "Review": "catanbot.reviews.game",
    "Tuning": "catanbot.tournaments.tuning.result",
    "WorkerError": "catanbot.tournaments.worker",
    "ablate": "catanbot.tournaments.tuning.ablation",
    "compare": "catanbot.tournaments.compare",
    "review": "catanbot.reviews.game",
    "review_entrant": "catanbot.reviews.entrant",
    "tournament": "catanbot.tournaments.tournament",
    "tune": "catanbot.tournaments.tuning.tuner",
}

__all__ = [
    "Ablation",
    "BadFile",
    "Bot",
    "BotError",
    "BotStore",
    "Choice",
    "Comparison",
    "CompiledBot",
    "EntrantReview",
    "Evaluation",
    "Explanation",
    "FormatError",
    "Game",
    "HexGrid",
    "IllegalMove",
    "League",
    "LeagueTable",
    "Offer",
    "Player",
    "PlayerError",
    "Record",
    "Results",
    "Review",
    "RuleOptions",
    "Tuning",
    "View",
    "WorkerError",
    "ablate",
    "bots",
    "compare",
    "compile_bot",
    "hint",
    "in_game_order",
    "level_for",
    "load_bot",
    "player",
    "review",
    "review_entrant",
    "tournament",
    "tune",
    "word_for",
]

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return metadata.version(__name__)
        if name not in _MODULES_OF_LATE_NAMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES_OF_LATE_NAMES[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
