"""The decisions of a record, as their seats saw them."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from catanbot_runtime.game.game import Game
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from catanbot_runtime.model.events import Event
from catanbot_runtime.model.moves import Offer, Option
from catanbot_runtime.model.turn_state import Decision

Topic = Literal["openings", "building", "cards", "robber", "discards", "trades"]

_REVEALING = (moves.Roll, moves.BuyCard, moves.Monopoly, moves.Robber)
_TOPICS: dict[Topic, tuple[type[moves.Move], ...]] = {
    "building": (moves.Settlement, moves.City, moves.Road),
    "cards": (moves.BuyCard, moves.Knight, moves.RoadBuilding, moves.YearOfPlenty, moves.Monopoly),
    "robber": (moves.Robber,),
    "discards": (moves.Discard,),
    "trades": (moves.BankTrade, moves.Accept, moves.Decline, moves.Confirm, moves.Cancel),
}


class Step(NamedTuple):
    """An option of a view's decision."""

    view: View
    option: int

    @property
    def options(self) -> Sequence[Option]:
        assert self.view.decision is not None
        return self.view.decision.options

    @property
    def move(self) -> Option:
        return self.options[self.option]


# A move, and those that its seat went on to make before it learned anything new.
Line = Sequence[Step]


def steps_of(record: Record) -> list[Game]:
    """The game at each ply. If nobody made an offer, its rules allow none, so that the play-outs make none either."""
    if not any(isinstance(event.move, Offer) for event in record.events):
        record = replace(record, settings=replace(record.settings, max_offers=0))
    return list(record.steps(seed=0))


def decisions_in(games: Sequence[Game], events: Sequence[Event]) -> Iterator[Line]:
    """A line from each decision. `games` are the record's steps.

    An offer is left out, since it binds nobody and forgoes no other move.
    """
    line: list[Step] = []
    for game, after, event in zip(games, games[1:], events, strict=False):
        if isinstance(event.move, Offer):
            yield from _with_a_choice(line)
            line = []
            continue
        view = view_without_offers(game)
        assert view.decision is not None
        line.append(Step(view, view.decision.options.index(event.move)))
        if ends_a_line(line[-1], after):
            yield from _with_a_choice(line)
            line = []
    yield from _with_a_choice(line)


def _with_a_choice(line: Line) -> Iterator[Line]:
    return (line[place:] for place, step in enumerate(line) if len(step.options) > 1)


def view_without_offers(game: Game) -> View:
    view = game.view(game.to_act)
    assert view.decision is not None
    options = tuple(option for option in view.decision.options if not isinstance(option, Offer))
    return replace(view, decision=Decision(view.decision.kind, options))


def ends_a_line(step: Step, after: Game) -> bool:
    """Whether what follows depends on chance, on a secret or on a rival."""
    seat = step.view.seat
    passes_on = after.over or after.to_act != seat or after.view(seat).turn != step.view.turn
    return passes_on or isinstance(step.move, _REVEALING)


def topic_of(played: Step, alternative: Option) -> Topic:
    """That of the move played. To roll or to end the turn has that of the move it passed up."""
    if not played.view.turn:
        return "openings"
    return next(topic for move in (played.move, alternative) for topic in _TOPICS if isinstance(move, _TOPICS[topic]))
