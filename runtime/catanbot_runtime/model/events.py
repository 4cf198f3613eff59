"""Events: the moves of a game with their chance outcomes, and the part of each that a seat may see."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from catanbot_runtime.model import moves
from catanbot_runtime.model.cards import DEV_CARDS, RESOURCES, DevCard, Resource
from catanbot_runtime.model.moves import Option

Outcome = tuple[int, int] | int | None  # the two dice, or the index of the card that was bought or stolen
Played = tuple[int, Option, Outcome]  # an entry of a game's history: the seat, its move and the outcome


class Event(Struct, frozen=True, gc=False):
    """One decision. `outcome` is the two dice, or the card bought or stolen; None if there is none or it is hidden."""

    ply: int
    seat: int
    move: Option
    outcome: tuple[int, int] | Resource | DevCard | None

    def to_json(self) -> str:
        return msgspec.json.encode(self, enc_hook=dict).decode()

    def __str__(self) -> str:
        told = f"seat {self.seat}: {self.move}"
        if isinstance(self.outcome, tuple):
            return f"{told} {sum(self.outcome)} ({self.outcome[0]} and {self.outcome[1]})"
        return told if self.outcome is None else f"{told} ({self.outcome.replace('_', ' ')})"


def full_event(ply: int, played: Played) -> Event:
    seat, move, outcome = played
    if isinstance(outcome, int):
        return Event(ply, seat, move, DEV_CARDS[outcome] if isinstance(move, moves.BuyCard) else RESOURCES[outcome])
    return Event(ply, seat, move, outcome)


def feed(history: Sequence[Played], viewer: int | None, *, first_ply: int, since: int, answering: bool) -> list[Event]:
    """The events that the viewer has seen since ply `since`. `history` starts at `first_ply`.

    Answers to an offer stay hidden while rivals are still `answering`, and are then revealed together. So the feed also
    includes answers that were given before `since` but were still hidden then.
    """
    start, stop = max(0, since - first_ply), len(history)
    if start < stop and _is_answer(history[start]):
        start = _before_answers(history, start)
    if answering:
        stop = _before_answers(history, stop)
    return [_seen_event(first_ply + place, history[place], viewer) for place in range(start, stop)]


def _is_answer(played: Played) -> bool:
    return isinstance(played[1], moves.Accept | moves.Decline)


def _before_answers(history: Sequence[Played], place: int) -> int:
    while place and _is_answer(history[place - 1]):
        place -= 1
    return place


def _seen_event(ply: int, played: Played, viewer: int | None) -> Event:
    seat, move, _ = played
    witnesses = (seat, move.victim) if isinstance(move, moves.Robber) else (seat,)
    if isinstance(move, moves.Roll) or (viewer is not None and viewer in witnesses):
        return full_event(ply, played)
    return Event(ply, seat, move, None)
