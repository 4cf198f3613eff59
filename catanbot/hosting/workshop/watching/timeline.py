"""A game's history, with what each move caused. It keeps periodic snapshots, so that any ply is quick to reach."""

from collections.abc import Sequence
from typing import NamedTuple

from catanbot.explain.move_text import words_among
from catanbot.hosting.server.games.replay import require_ply
from catanbot_runtime.game.game import Game, play_move
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from catanbot_runtime.model.cards import RESOURCES, Cards
from catanbot_runtime.model.events import Event
from catanbot_runtime.model.moves import Offer, Option
from catanbot_runtime.model.turn_state import DecisionKind

_SNAPSHOT_INTERVAL = 64
# What each seat gains from these moves is public. Any other gain, such as a stolen card, must stay out of `gains`.
_PUBLIC_GAINS = moves.Roll | moves.Settlement | moves.Monopoly


class TimelineEntry(NamedTuple):
    event: Event  # with its outcome, which may be a secret
    had_choice: bool  # also secret: a seat that had to decline an offer lacks the cards
    kind: DecisionKind
    turn: int
    text: str
    offer: Offer | None  # the offer that was open before the move
    gains: tuple[Cards, ...]  # by seat
    losses: tuple[Cards, ...]  # to a monopoly
    awards: dict[str, int | None]  # the awards that changed hands, with their new holders


class Timeline:
    def __init__(self, opening: Game) -> None:
        self.head = opening  # after the last move
        self.entries: list[TimelineEntry] = []
        self._snapshots = [opening.copy()]

    def catch_up(self, played: Sequence[Option]) -> None:
        """Adds the moves that are new. `played` is every move since the start of the game."""
        for move in played[len(self.entries) :]:
            self.entries.append(_play_and_describe(self.head, move))
            if self.head.ply % _SNAPSHOT_INTERVAL == 0:
                self._snapshots.append(self.head.copy())

    def at(self, ply: int) -> Game:
        require_ply(self.head, ply)
        game = self._snapshots[ply // _SNAPSHOT_INTERVAL].copy()
        for entry in self.entries[game.ply : ply]:
            play_move(game, entry.event.move)
        return game


def award_holders(view: View) -> dict[str, int | None]:
    board_state = view.position.board_state
    return {"longest road": board_state.longest_road, "largest army": board_state.largest_army}


def _play_and_describe(game: Game, move: Option) -> TimelineEntry:
    """Plays the move on `game`, and describes it."""
    seat, ply, before = game.to_act, game.ply, game.view(game.to_act)
    assert before.decision is not None
    hands = [game.view(each).hand for each in range(game.seats)] if isinstance(move, _PUBLIC_GAINS) else []
    play_move(game, move)
    held = award_holders(before)
    return TimelineEntry(
        event=next((event for event in game.events(seat, ply) if event.ply == ply), Event(ply, seat, move, None)),
        had_choice=len(before.decision.options) > 1,
        kind=before.decision.kind,
        turn=before.turn,
        text=words_among(move, before.decision.options, before.position),
        offer=before.offer,
        gains=tuple(_gain(hand, game.view(each).hand) for each, hand in enumerate(hands)),
        losses=tuple(
            _gain(game.view(each).hand, hand) for each, hand in enumerate(hands) if isinstance(move, moves.Monopoly)
        ),
        awards={award: holder for award, holder in award_holders(game.view(seat)).items() if holder != held[award]},
    )


def _gain(before: Cards, after: Cards) -> Cards:
    return Cards.of({name: max(0, after[name] - before[name]) for name in RESOURCES})
