"""A game asks for one decision at a time, checks the answer, and keeps the moves for its record."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import starmap
from typing import TYPE_CHECKING, Unpack

from catanbot_runtime.arguments import as_int, checked_count, checked_seat, checked_seed
from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.formats.board_line import read_board_line
from catanbot_runtime.formats.record import Reason
from catanbot_runtime.game.rule_options import RuleOptions, ruleset_for
from catanbot_runtime.game.tally import SeatTally
from catanbot_runtime.game.view import View
from catanbot_runtime.model.board import shuffled_board
from catanbot_runtime.model.events import Event, Played, feed, full_event
from catanbot_runtime.model.geometry import layout_for
from catanbot_runtime.model.moves import Confirm, Offer, Option
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.model.turn_state import Decision, status_text
from catanbot_runtime.rng import secret_seed
from catanbot_runtime.rules.apply import RULES
from catanbot_runtime.rules.chance import SeededChance
from catanbot_runtime.rules.deal import Deal
from catanbot_runtime.rules.movegen import legal_options, offer_error
from catanbot_runtime.rules.outcomes import ChanceOutcome, chosen_chance, outcomes_of
from catanbot_runtime.rules.state import State

if TYPE_CHECKING:
    from catanbot_runtime.game.record import Record


class Game:
    """A game of Catan for 2 to 6 seats: by default 4, or 2 with `rules="duel"`. Without a `seed` it takes a secret one.

    `RuleOptions` lists the keywords that set the rules.
    """

    __slots__ = ("_cached_view", "_history", "_start", "_state")
    _state: State
    _history: list[Played]
    _start: Deal | None  # where the history of a dealt game starts
    _cached_view: View | None  # the view of the seat to act, once something has asked for it

    def __init__(self, seats: int | None = None, seed: int | None = None, **options: Unpack[RuleOptions]) -> None:
        self._state = _opening(ruleset_for(seats, options), secret_seed() if seed is None else seed)
        self._history = []
        self._start = None
        self._cached_view = None

    @classmethod
    def _from_state(cls, state: State, start: Deal | None = None, *, cached_view: View | None = None) -> Game:
        game = cls.__new__(cls)
        game._state, game._history, game._start, game._cached_view = state, [], start, cached_view
        return game

    @property
    def seats(self) -> int:
        return self._state.rules.seats

    @property
    def over(self) -> bool:
        return self._state.turn_state.phase == "over"

    @property
    def to_act(self) -> int:
        """The seat that decides next."""
        return self._state.turn_state.to_act

    @property
    def winner(self) -> int | None:
        return self._state.turn_state.winner

    @property
    def ply(self) -> int:
        """How many decisions have been made."""
        return self._state.ply

    def view(self, seat: int) -> View:
        """What that seat may know now."""
        state = self._state
        turn_state = state.turn_state
        if seat == turn_state.to_act and turn_state.phase != "over":
            if self._cached_view is None:
                position, new_dev = state.position_of(turn_state.to_act), state.new_devs[turn_state.to_act]
                decision = Decision(turn_state.phase, legal_options(position, turn_state, new_dev))
                known = state.known_to(turn_state.to_act)
                self._cached_view = View(position, turn_state, new_dev, known, state.ply, decision)
            return self._cached_view
        seat = checked_seat(seat, self.seats)
        return View(state.position_of(seat), turn_state, state.new_devs[seat], state.known_to(seat), state.ply, None)

    def apply(
        self,
        seat: int,
        answer: int | Offer | None,
        ply: int | None = None,
        *,
        outcome: ChanceOutcome | tuple[int, int] = None,
    ) -> None:
        """Play an option's index, or a free offer. Give `ply` to have an answer to an earlier decision refused.

        An `outcome`, one of those that `outcomes` lists, takes the place of the game's own dice or draw.
        """
        state = self._state
        to_act = state.turn_state.to_act
        view = self._cached_view or self.view(to_act)
        if view.decision is None:
            raise IllegalMove("the game is over")
        if ply is not None and ply != state.ply:
            raise IllegalMove(f"the answer is stale: it is for ply {ply!r}, and the game is at ply {state.ply}")
        if seat != to_act:
            raise IllegalMove(f"seat {seat!r} is out of turn: the decision is seat {to_act}'s")
        options = view.decision.options
        if type(answer) is int and 0 <= answer < len(options):
            move = options[answer]
        else:
            move = _move_for(answer, view, view.decision)
        chance = state.chance
        if outcome is not None:
            state.chance = chosen_chance(state, move, outcome)
        self._history.append((to_act, move, RULES[type(move)](state, to_act, move)))
        state.chance = chance
        state.ply += 1
        self._cached_view = None

    def outcomes(self, answer: int | Offer) -> dict[ChanceOutcome, float]:
        """The probability of each outcome of an answer: a dice total, or the card that is bought or stolen.

        A move without chance has the one outcome None. The odds are this game's, so they show its secrets.
        """
        view = self.view(self.to_act)
        if view.decision is None:
            raise IllegalMove("the game is over")
        return outcomes_of(self._state, _move_for(answer, view, view.decision))

    def copy(self) -> Game:
        """An independent game in the same state, with the same dice and cards to come."""
        game = self._from_state(self._state.copy(), self._start, cached_view=self._cached_view)
        game._history = self._history.copy()
        return game

    __copy__ = copy

    def events(self, seat: int | None, since: int = 0) -> list[Event]:
        """What that seat, or a spectator for None, has seen happen since the game was at ply `since`."""
        viewer = None if seat is None else checked_seat(seat, self.seats)
        since = checked_count("since", since, 0)
        first_ply, answering = self.ply - len(self._history), self._state.turn_state.phase == "answer"
        return feed(self._history, viewer, first_ply=first_ply, since=since, answering=answering)

    def record(
        self, players: Sequence[str] | None = None, *, reason: Reason | None = None, winner: int | None = None
    ) -> Record:
        """The game so far, secrets included. `players` names who sat in each seat.

        A `reason` ends the record here, before the rules end the game, with `winner` or with none.
        """
        # A record replays as a game, so one of the two has to import the other late.
        from catanbot_runtime.game.record import Record

        events = tuple(starmap(full_event, enumerate(self._history, self.ply - len(self._history))))
        record = Record._of(self._state, self._start, events, players)
        return record if reason is None and winner is None else record._ended(reason, winner)

    def _tallies(self) -> list[SeatTally]:
        history = self._history
        partners = Counter(move.partner for _, move, _ in history if type(move) is Confirm)
        return [
            SeatTally(
                self._state.points(seat),
                Counter(type(move) for mover, move, _ in history if mover == seat),
                partners[seat],
            )
            for seat in range(self.seats)
        ]

    def __repr__(self) -> str:
        return f"<Game for {self.seats} seats at ply {self.ply}: {status_text(self._state.turn_state)}>"


def new_game(rules: Ruleset, seed: int, start: View | None = None) -> Game:
    """From the opening, or else dealt from `start`, which has these rules."""
    return Game._from_state(_opening(rules, seed)) if start is None else start.deal(seed)


def _opening(rules: Ruleset, seed: int) -> State:
    seed = checked_seed(seed)
    if rules.board is None:
        return State.opening(rules, shuffled_board(layout_for(rules.seats), seed), SeededChance(seed))
    return State.opening(rules, read_board_line(rules.board, rules.seats), SeededChance(seed))


def play_move(game: Game, move: Option) -> None:
    """Plays a stored move for the seat to act. Raises `ValueError` unless it is legal."""
    decision = game.view(game.to_act).decision
    options = () if decision is None else decision.options
    game.apply(game.to_act, move if isinstance(move, Offer) else options.index(move))


def _move_for(answer: object, view: View, decision: Decision) -> Option:
    """The slow path of `apply`: a free offer, an index that is not a plain `int`, or an illegal answer."""
    if isinstance(answer, Offer):
        if error := offer_error(answer, view.position, view.turn_state):
            raise IllegalMove(error)
        return answer
    index = as_int(answer)
    if index is None:
        raise IllegalMove(f"an answer is an option's index or an Offer, not {answer!r}")
    if not 0 <= index < len(decision.options):
        raise IllegalMove(f"the answer is out of range: the options run from 0 to {len(decision.options) - 1}")
    return decision.options[index]
