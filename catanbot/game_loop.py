"""Plays one game to its end, with a player in each seat."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from catanbot.engines.choice import Engine, kernel_for
from catanbot.players.agents.player import agent_in
from catanbot.players.bot import Bot
from catanbot.players.guard import Guarded
from catanbot.players.loader import describe
from catanbot.players.protocol import Answer, Player, PlayerError
from catanbot.players.random_player import RandomPlayer
from catanbot_runtime.arguments import as_int
from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.tally import SearchStats
from catanbot_runtime.game.view import View

if TYPE_CHECKING:
    from catanbot_runtime.native.kernel import NativePlayer
    from catanbot_runtime.native.table import Table


def play_game(
    game: Game, players: Sequence[Player], answers: list[Answer] | None = None, engine: Engine = "python"
) -> list[SearchStats]:
    """Returns each seat's statistics, and appends each answer to `answers`."""
    with ExitStack() as stack:
        agents = {seat: stack.enter_context(closing(each)) for seat, each in enumerate(map(agent_in, players)) if each}
        all_stats = _play_out(game, players, [] if answers is None else answers, _table(game, players, engine, stack))
        for seat, agent in agents.items():
            agent.finish(game.view(seat))
    return all_stats


def play_in_kernel(start: Game, players: Sequence[Player], engine: Engine) -> "tuple[Table, list[int]] | None":
    """The ended game and its answers, or None if a decision needs Python. It leaves `start` as it is."""
    if not all(map(_can_be_native, players)):
        return None
    with ExitStack() as stack:
        if table := _table(start, players, engine, stack):
            answers = table.play()
            if table.over:
                return table, answers
    return None


def _table(game: Game, players: Sequence[Player], engine: Engine, stack: ExitStack) -> "Table | None":
    """None if the Python engine plays the game alone."""
    if not (any(map(_can_be_native, players)) and (kernel := kernel_for(engine))):
        return None
    from catanbot_runtime.native.flatten import Unflattenable
    from catanbot_runtime.native.table import Table

    try:
        return Table(kernel, game._state, list(map(native_player, players)), stack)
    except Unflattenable:
        return None


def _can_be_native(player: Player) -> bool:
    """A subclass may choose in its own way. A guard is Python, though its bot still decides natively."""
    return type(player) is RandomPlayer or (type(player) is Bot and not player.guard)


def native_player(player: Player) -> "NativePlayer | None":
    from catanbot_runtime.native.kernel import NativePlayer

    if type(player) is RandomPlayer:
        return NativePlayer(player.seed)
    return player._native_player() if isinstance(player, Bot) and _can_be_native(player) else None


def _play_out(game: Game, players: Sequence[Player], answers: list[Answer], table: "Table | None") -> list[SearchStats]:
    """With a `table`, both engines play the game in step, and each tells the other what its own players answered."""
    all_stats = [SearchStats() for _ in players]
    while True:
        for index in table.play() if table else ():
            game.apply(game.to_act, index)
            answers.append(index)
        if game.over:
            break
        answers.append(answer := play_decision(game, players[game.to_act], all_stats[game.to_act]))
        if table and (listed := as_int(answer)) is not None:
            table.answer(listed)
        elif table:
            table.load(game._state)
    for stats, native in zip(all_stats, table.efforts() if table else (), strict=False):
        stats += native
    return all_stats


def play_decision(game: Game, player: Player, stats: SearchStats) -> Answer:
    view = game.view(seat := game.to_act)
    stats.decisions += view.decision is not None and len(view.decision.options) > 1
    try:
        answer = _answer_of(player, view, stats)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # `sys.exit(0)` would otherwise end the command as if all were well
        raise PlayerError(f"{_describe_player(player, view)} failed: {describe(error)}") from error
    try:
        game.apply(seat, answer)
    except IllegalMove as error:
        raise PlayerError(f"{_describe_player(player, view)} answered illegally: {error}") from None
    return answer


def _answer_of(player: Player, view: View, stats: SearchStats) -> Answer:
    if not isinstance(player, Bot):
        return player.choose(view)
    choice = player.decide(view)
    assert choice is not None
    stats.steps += choice.steps
    stats.out_of_steps += choice.fallback is not None
    return choice.index


def _describe_player(player: Player, view: View) -> str:
    kind = type(player.player if isinstance(player, Guarded) else player)
    return f"{kind.__module__}:{kind.__qualname__}, in seat {view.seat} at ply {view.ply},"
