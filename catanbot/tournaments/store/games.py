"""A stored game as one of its players had it."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from catanbot.stats.outcomes import GameOutcome
from catanbot.tournaments.store.reader import Reader

GameResult = Literal["won", "lost", "unfinished"]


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
