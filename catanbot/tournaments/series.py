"""The games of `catanbot play`: one table, with the seats rotating, and its running totals."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from catanbot.engines.choice import Engine
from catanbot.players.agents.forfeit import Forfeit
from catanbot.players.protocol import Answer
from catanbot.players.spec import PlayerSpec
from catanbot.stats.intervals import wilson
from catanbot.stats.outcomes import GameOutcome
from catanbot.stats.summary import Rate
from catanbot.tournaments.measured_game import play_measured
from catanbot_runtime.arguments import checked_seed
from catanbot_runtime.game.game import Game, new_game
from catanbot_runtime.game.tally import SearchStats
from catanbot_runtime.game.view import View
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.rng import derive_seed


@dataclass(frozen=True, slots=True)
class Played:
    """One game of a series. Its outcome numbers the players by their places in the series."""

    start: Game
    answers: Sequence[Answer]
    outcome: GameOutcome
    player_seeds: Sequence[int]  # by seat

    def replayed(self) -> Game:
        game = self.start.copy()
        for answer in self.answers:
            game.apply(game.to_act, answer)
        return game


@dataclass(frozen=True, slots=True)
class Series:
    """Games at one table. Each depends only on these fields and its number, so they can be played in any order."""

    players: tuple[PlayerSpec, ...]
    seed: int
    rules: Ruleset  # with a seat for each player
    start: View | None = None  # the position that every game is dealt from, which has those rules
    engine: Engine = "python"

    def __post_init__(self) -> None:
        checked_seed(self.seed)

    def play(self, number: int) -> Played:
        """Game 0 seats the players in order, and in each later game the next of them goes first."""
        seats, seed = len(self.players), derive_seed(self.seed, "game", number)
        entrants = [(number + seat) % seats for seat in range(seats)]
        game = new_game(self.rules, seed, self.start)
        # A player that held the game's own seed could work out the dice.
        seeds = [derive_seed(seed, "player", each) for each in entrants]
        players = [self.players[each].build(own, engine=self.engine) for each, own in zip(entrants, seeds, strict=True)]
        outcome, answers = play_measured(game, players, entrants, self.engine)
        return Played(game, answers, outcome, seeds)


@dataclass(slots=True)
class PlayerTotals:
    wins: int = 0
    points: int = 0  # in the games that it did not forfeit
    stats: SearchStats = field(default_factory=SearchStats)
    forfeits: dict[int, Forfeit] = field(default_factory=dict)  # by game, from 1


class Tally:
    """The running totals of a series, and of each of its players."""

    def __init__(self, series: Series) -> None:
        self.players = [PlayerTotals() for _ in series.players]
        self._seat_wins = [0] * len(series.players)
        self.games = self.unfinished = self.forfeited = self.turns = 0

    def add(self, played: Played) -> None:
        outcome, forfeits = played.outcome, {forfeit.seat: forfeit for forfeit in played.outcome.forfeits}
        self.games += 1
        self.unfinished += outcome.winner is None
        self.forfeited += bool(forfeits)
        self.turns += outcome.turns
        for seat, each in enumerate(outcome.seats):
            self._seat_wins[seat] += outcome.winner == seat
            totals = self.players[each.player]
            totals.wins += outcome.victor == each.player
            if seat in forfeits:
                totals.forfeits[self.games] = forfeits[seat]
            else:
                totals.points += each.points
                totals.stats += SearchStats(each.decisions, each.steps, each.out_of_steps)

    def seat_win_rates(self) -> list[Rate]:
        """In turn order. The games are independent, so each interval is Wilson's."""
        games = self.games
        return [Rate(wins, games, wins / games, *wilson(wins / games, games)) for wins in self._seat_wins if games]
