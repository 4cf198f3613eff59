"""Write a Catan bot as a formula, compile it, and play games with it. The names below are the public API."""

from catanbot.compiling import CompiledBot, Evaluation, compile_bot
from catanbot.explaining.explanation import Explanation
from catanbot.players.bot import Bot
from catanbot.players.protocol import Player
from catanbot.players.registry import player
from catanbot_compiler.errors import BotError
from catanbot_runtime.errors import FormatError, IllegalMove
from catanbot_runtime.game import Game
from catanbot_runtime.judgement.deliberation import Choice
from catanbot_runtime.moves import Offer
from catanbot_runtime.record import Record
from catanbot_runtime.view import View

__all__ = [
    "Bot",
    "BotError",
    "Choice",
    "CompiledBot",
    "Evaluation",
    "Explanation",
    "FormatError",
    "Game",
    "IllegalMove",
    "Offer",
    "Player",
    "Record",
    "View",
    "compile_bot",
    "player",
]
