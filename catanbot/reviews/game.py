"""The review of one game."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import fsum

from msgspec import Struct

from catanbot.reviews.chances import Moment, luck_of, moment_of, without_its_dice
from catanbot.reviews.decisions import decisions_in, steps_of
from catanbot.reviews.limits import DEFAULT_PLAYOUTS, PLAYOUTS_PER_SAMPLE
from catanbot.reviews.running import ReviewProgress, checked, open_runner
from catanbot.reviews.verdicts import Verdict, judge
from catanbot.stats.estimate import Estimate, sum_of
from catanbot.stats.gain import Gain
from catanbot.stats.intervals import Z
from catanbot.tournaments.entrants import PlayerArgument
from catanbot.tournaments.reports.data import finding_as_json
from catanbot_runtime.arguments import checked_seat
from catanbot_runtime.formats.record import Result
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.record import Record
from catanbot_runtime.model import moves
from catanbot_runtime.wording import counted


class Luck(Struct, frozen=True):
    """Roughly what chance added to a seat's chance to win, over the game. Rivals' steals and cards count too."""

    dice: float
    steals: float
    cards: float
    total: float


class SeatReview(Struct, frozen=True):
    name: str | None
    decisions: int  # that were judged
    cost: Gain | None  # of its mistakes; None if the seat was not judged
    luck: Luck


class Review(Struct, frozen=True):
    """Chances run from 0 to 1. `verdicts` has the mistakes first, and the greatest loss first. `str` is a sentence."""

    player: str
    seed: int
    playouts: int
    result: Result
    moments: tuple[Moment, ...]
    verdicts: tuple[Verdict, ...]
    seats: tuple[SeatReview, ...]

    @property
    def mistakes(self) -> tuple[Verdict, ...]:
        return tuple(verdict for verdict in self.verdicts if verdict.is_mistake)

    def to_json(self) -> str:
        return finding_as_json(self, self.seed)

    def __str__(self) -> str:
        decisions = counted(sum(seat.decisions for seat in self.seats), "decision")
        return f"Play-outs by {self.player} found {counted(len(self.mistakes), 'mistake')} in {decisions}."


def review(
    player: PlayerArgument,
    record: Record,
    *,
    seat: int | None = None,
    seed: int | None = None,
    playouts: int = DEFAULT_PLAYOUTS,
    workers: int | None = None,
    progress: ReviewProgress | None = None,
) -> Review:
    """Find where a game was won and lost. `player` is the formula that plays the play-outs.

    With `seat`, only that seat's decisions are judged. A move in doubt is played out at most `playouts` times.
    """
    if not isinstance(record, Record):
        raise TypeError(f"record is a Record, as from Record.from_json, not a {type(record).__name__}")
    seats = range(record.settings.seats)
    judged = seats if seat is None else [checked_seat(seat, len(seats))]
    label, spec, seed, playouts = checked(player, seed, playouts)
    games, samples = steps_of(record), playouts // PLAYOUTS_PER_SAMPLE
    decisions = [each for each in decisions_in(games, record.events) if each[0].view.seat in judged]
    moments = [partial(moment_of, spec, without_its_dice(game), seed, samples) for game in _turn_starts(games)]
    draws, lucks = [], []
    for (before, after), event in zip(pairwise(games), record.events, strict=True):
        if event.outcome is not None and (decision := before.view(event.seat).decision):
            option = decision.options.index(event.move)
            draws.append(type(event.move))
            lucks.append(
                partial(luck_of, spec, without_its_dice(before), option, without_its_dice(after), seed, samples)
            )
    with open_runner(workers, len(moments) + len(decisions) + len(lucks), progress) as runner:
        curve = runner.run(moments)
        found = runner.run([partial(judge, spec, each, seed, playouts) for each in decisions])
        luck = list(zip(draws, runner.run(lucks), strict=True))
    verdicts = sorted(filter(None, found), key=lambda verdict: (not verdict.is_mistake, -verdict.loss.value))
    by_seat = (
        SeatReview(
            record.players[each] if record.players else None,
            sum(decision[0].view.seat == each for decision in decisions),
            _cost_to(each, verdicts) if each in judged else None,
            _luck_for(each, luck),
        )
        for each in seats
    )
    return Review(label, seed, playouts, record.result, tuple(curve), tuple(verdicts), tuple(by_seat))


def _turn_starts(games: Sequence[Game]) -> Iterator[Game]:
    """The first and last positions, and those before each turn and each opening settlement."""
    yield games[0]
    for before, game in pairwise(games):
        state = game._state
        if (
            state.counters.turn != before._state.counters.turn
            or state.turn_state.phase == "settle"
            or game is games[-1]
        ):
            yield game


def _cost_to(seat: int, verdicts: Sequence[Verdict]) -> Gain:
    losses = (each.loss for each in verdicts if each.is_mistake and each.seat == seat)
    return sum_of(Estimate(loss.value, (loss.high - loss.value) / Z) for loss in losses).interval()


def _luck_for(seat: int, luck: Sequence[tuple[type[moves.Move], Sequence[float]]]) -> Luck:
    sources = moves.Roll, moves.Robber, moves.BuyCard
    dice, steals, cards = [fsum(by_seat[seat] for draw, by_seat in luck if draw is source) for source in sources]
    return Luck(dice, steals, cards, fsum((dice, steals, cards)))
