"""A stored game with its players' labels: whole, or as one of them had it."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from catanbot.stats.outcomes import GameOutcome, SeatOutcome
from catanbot.tournaments.store.reader import Reader

GameResult = Literal["won", "lost", "unfinished"]


class StoredGame(Struct, frozen=True, gc=False):
    """The tuples have an entry for each seat, in turn order."""

    game: int  # its number, from 1
    rotation: int  # the games of one share a board and dice
    players: tuple[str, ...]
    winner: int | None  # the seat that won on the board
    turns: int
    seats: tuple[SeatOutcome, ...]
    forfeited: tuple[bool, ...]


def stored_games(stored: Reader) -> Iterator[StoredGame]:
    labels = [each.label for each in stored.all_players()]
    games = ((rotation.index, game) for rotation in stored.all_rotations() for game in rotation.games)
    for number, (rotation, game) in enumerate(games, 1):
        players = tuple(labels[seat.player] for seat in game.seats)
        forfeited = tuple(any(each.seat == seat for each in game.forfeits) for seat in range(len(players)))
        yield StoredGame(number, rotation, players, game.winner, game.turns, game.seats, forfeited)


class PlayedGame(Struct, frozen=True, gc=False):
    game: int
    entrant: str
    seat: int  # its best, if it had several
    result: GameResult
    points: int
    turns: int
    opponents: tuple[str, ...]  # in turn order


def played_by(player: int, number: int, outcome: GameOutcome, labels: Sequence[str]) -> PlayedGame:
    own = [seat for seat, each in enumerate(outcome.seats) if each.player == player]
    seat = max(own, key=lambda seat: (seat == outcome.winner, outcome.seats[seat].points))
    is_open = outcome.victor is None and player not in outcome.forfeiters
    result: GameResult = "won" if outcome.victor == player else "unfinished" if is_open else "lost"
    opponents = tuple(labels[each.player] for each in outcome.seats if each.player != player)
    return PlayedGame(number, labels[player], seat, result, outcome.seats[seat].points, outcome.turns, opponents)


def games_of(
    stored: Reader, entrant: str, result: GameResult | None = None, against: Sequence[str] = ()
) -> Iterator[PlayedGame]:
    """Those with that result, in which it met all the opponents named."""
    player, labels = stored.player_labelled(entrant), [each.label for each in stored.all_players()]
    numbers = {game for game, _ in stored.seats_of(player)}
    for opponent in against:
        numbers &= {game for game, _ in stored.seats_of(stored.player_labelled(opponent))}
    games = (played_by(player, number, stored.outcome(number), labels) for number in sorted(numbers))
    return (game for game in games if result in (None, game.result))
