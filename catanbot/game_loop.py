"""Plays one game to its end, with a player in each seat."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Self

from catanbot.players.agents.player import agent_in
from catanbot.players.bot import Bot
from catanbot.players.guard import Guarded
from catanbot.players.loader import describe
from catanbot.players.protocol import Answer, Player, PlayerError
from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.view import View


@dataclass(slots=True)
class SearchStats:
    """What a player's decisions cost. Decisions with one option are free, and are not counted."""

    decisions: int = 0
    steps: int = 0
    out_of_steps: int = 0

    def __iadd__(self, other: Self) -> Self:
        self.decisions += other.decisions
        self.steps += other.steps
        self.out_of_steps += other.out_of_steps
        return self


def play_game(game: Game, players: Sequence[Player], answers: list[Answer] | None = None) -> list[SearchStats]:
    """Returns each seat's statistics, and appends each answer to `answers`."""
    with ExitStack() as stack:
        agents = {seat: stack.enter_context(closing(each)) for seat, each in enumerate(map(agent_in, players)) if each}
        all_stats = _play_out(game, players, answers)
        for seat, agent in agents.items():
            agent.finish(game.view(seat))
    return all_stats


def _play_out(game: Game, players: Sequence[Player], answers: list[Answer] | None) -> list[SearchStats]:
    all_stats = [SearchStats() for _ in players]
    while not game.over:
        seat = game.to_act
        player, view, stats = players[seat], game.view(seat), all_stats[seat]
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
        if answers is not None:
            answers.append(answer)
    return all_stats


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
