"""A game that can be wound to any ply, with a note of what each move brought about."""

from collections.abc import Sequence
from typing import NamedTuple

from catanbot.explain.move_text import words_for
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from catanbot_runtime.model.cards import RESOURCES, Cards
from catanbot_runtime.model.events import Event
from catanbot_runtime.model.moves import Offer, Option
from catanbot_runtime.model.turn_state import DecisionKind

_PLIES_BETWEEN_COPIES = 64
# All see who takes what after these moves. Any other gain, such as a stolen card, must stay out of a moment's `gains`.
_PAYING_OPENLY = moves.Roll | moves.Settlement | moves.Monopoly


class TimelineEntry(NamedTuple):
    event: Event  # with its outcome, which may be a secret
    had_choice: bool  # a secret too: a seat that had to decline lacks the cards
    kind: DecisionKind
    turn: int
    words: str
    offer: Offer | None  # that was on the table
    gains: tuple[Cards, ...]  # by seat
    awards: dict[str, int | None]  # those that changed hands, with their new holders


class Timeline:
    def __init__(self, opening: Game) -> None:
        self.head = opening  # after the last move
        self.moments: list[TimelineEntry] = []
        self._copies = [opening.copy()]

    def catch_up(self, played: Sequence[Option]) -> None:
        """`played` is every move since the opening."""
        for move in played[len(self.moments) :]:
            self.moments.append(_moment_of(self.head, move))
            if self.head.ply % _PLIES_BETWEEN_COPIES == 0:
                self._copies.append(self.head.copy())

    def at(self, ply: int) -> Game:
        game = self._copies[ply // _PLIES_BETWEEN_COPIES].copy()
        for moment in self.moments[game.ply : ply]:
            _play(game, moment.event.move)
        return game


def award_holders(view: View) -> dict[str, int | None]:
    board_state = view.position.board_state
    return {"longest road": board_state.longest_road, "largest army": board_state.largest_army}


def _play(game: Game, move: Option) -> None:
    decision = game.view(game.to_act).decision
    assert decision is not None
    game.apply(game.to_act, move if isinstance(move, Offer) else decision.options.index(move))


def _moment_of(game: Game, move: Option) -> TimelineEntry:
    """Plays the move."""
    seat, ply, before = game.to_act, game.ply, game.view(game.to_act)
    assert before.decision is not None
    hands = [game.view(each).hand for each in range(game.seats)] if isinstance(move, _PAYING_OPENLY) else []
    _play(game, move)
    held = award_holders(before)
    return TimelineEntry(
        event=next((event for event in game.events(seat, ply) if event.ply == ply), Event(ply, seat, move, None)),
        had_choice=len(before.decision.options) > 1,
        kind=before.decision.kind,
        turn=before.turn,
        words=words_for(move, before.position),
        offer=before.offer,
        gains=tuple(_gain(hand, game.view(each).hand) for each, hand in enumerate(hands)),
        awards={award: holder for award, holder in award_holders(game.view(seat)).items() if holder != held[award]},
    )


def _gain(before: Cards, after: Cards) -> Cards:
    return Cards.of({name: max(0, after[name] - before[name]) for name in RESOURCES})
