"""Games between players: one game, and a series of them with the seats rotating."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Self

from catanbot.players.agents.forfeit import Forfeit, credited
from catanbot.players.agents.player import agent_in, forfeits_of
from catanbot.players.bot import Bot
from catanbot.players.guard import Guarded
from catanbot.players.loader import describe
from catanbot.players.protocol import Answer, Player, PlayerError
from catanbot.players.spec import PlayerSpec
from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.view import View
from catanbot_runtime.model.ruleset import check_settings
from catanbot_runtime.model.turn_state import DEFAULT_MAX_OFFERS, DEFAULT_MAX_TURNS, DEFAULT_TARGET
from catanbot_runtime.rng import checked_seed, derive_seed


@dataclass(slots=True)
class SearchStats:
    """What a player's decisions cost. Those with one option are free, and are not counted."""

    decisions: int = 0
    steps: int = 0
    out_of_steps: int = 0

    def __iadd__(self, other: Self) -> Self:
        self.decisions += other.decisions
        self.steps += other.steps
        self.out_of_steps += other.out_of_steps
        return self


def play_game(game: Game, players: Sequence[Player], answers: list[Answer] | None = None) -> list[SearchStats]:
    """Play to the end with a player in each seat, and give each seat's effort. Each answer is added to `answers`."""
    with ExitStack() as stack:
        agents = {seat: stack.enter_context(closing(each)) for seat, each in enumerate(map(agent_in, players)) if each}
        efforts = _play_out(game, players, answers)
        for seat, agent in agents.items():
            agent.finish(game.view(seat))
    return efforts


def _play_out(game: Game, players: Sequence[Player], answers: list[Answer] | None) -> list[SearchStats]:
    efforts = [SearchStats() for _ in players]
    while not game.over:
        seat = game.to_act
        player, view, effort = players[seat], game.view(seat), efforts[seat]
        effort.decisions += view.decision is not None and len(view.decision.options) > 1
        try:
            answer = _answer_of(player, view, effort)
        except Exception as error:
            raise PlayerError(f"{_blamed(player, view)} failed: {describe(error)}") from error
        try:
            game.apply(seat, answer)
        except IllegalMove as error:
            raise PlayerError(f"{_blamed(player, view)} answered illegally: {error}") from None
        if answers is not None:
            answers.append(answer)
    return efforts


def _answer_of(player: Player, view: View, effort: SearchStats) -> Answer:
    if isinstance(player, Guarded):
        return player.amend(view, _answer_of(player.player, view, effort))
    if not isinstance(player, Bot):
        return player.choose(view)
    choice = player.decide(view)
    assert choice is not None
    effort.steps += choice.steps
    effort.out_of_steps += choice.fallback is not None
    return choice.index


def _blamed(player: Player, view: View) -> str:
    kind = type(player.player if isinstance(player, Guarded) else player)
    return f"{kind.__module__}:{kind.__qualname__}, in seat {view.seat} at ply {view.ply},"


@dataclass(frozen=True, slots=True)
class Played:
    """One game of a series. The sequences run by seat."""

    game: Game
    entrants: Sequence[int]  # places among the series' players
    efforts: Sequence[SearchStats]
    forfeits: Sequence[Forfeit] = ()

    @property
    def points(self) -> list[int]:
        """Victory point cards included."""
        views = map(self.game.view, range(self.game.seats))
        return [view.me.points + view.dev.victory_point for view in views]


@dataclass(frozen=True, slots=True)
class Series:
    """Games at one table. Each depends only on these fields and its number, so they can be played in any order."""

    players: tuple[PlayerSpec, ...]
    seed: int
    target: int = DEFAULT_TARGET
    max_offers: int = DEFAULT_MAX_OFFERS
    max_turns: int = DEFAULT_MAX_TURNS

    def __post_init__(self) -> None:
        checked_seed(self.seed)
        check_settings(len(self.players), self.target, self.max_offers, self.max_turns)

    def play(self, number: int) -> Played:
        """Game 0 seats the players in order, and in each later game the next of them goes first."""
        seats, seed = len(self.players), derive_seed(self.seed, "game", number)
        entrants = [(number + seat) % seats for seat in range(seats)]
        game = Game(seats, seed, target=self.target, max_offers=self.max_offers, max_turns=self.max_turns)
        # A player that held the game's own seed could work out the dice.
        players = [self.players[entrant].build(derive_seed(seed, "player", entrant)) for entrant in entrants]
        efforts = play_game(game, players)
        return Played(game, entrants, efforts, forfeits_of(players))


@dataclass(slots=True)
class Standing:
    wins: int = 0
    points: int = 0
    effort: SearchStats = field(default_factory=SearchStats)
    forfeits: dict[int, Forfeit] = field(default_factory=dict)  # by game, from 1


class Tally:
    """The running totals of a series, with a standing for each of its players."""

    def __init__(self, series: Series) -> None:
        self.standings = [Standing() for _ in series.players]
        self.games = self.unfinished = self.turns = 0

    def add(self, played: Played) -> None:
        game = played.game
        for seat, (entrant, points) in enumerate(zip(played.entrants, played.points, strict=True)):
            standing = self.standings[entrant]
            standing.wins += seat == credited(game.winner, played.forfeits)
            standing.points += points
            standing.effort += played.efforts[seat]
        self.games += 1
        for forfeit in played.forfeits:
            self.standings[played.entrants[forfeit.seat]].forfeits[self.games] = forfeit
        self.unfinished += game.winner is None
        self.turns += game.view(0).turn
