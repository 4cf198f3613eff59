"""Builds one seat's view of a Catanatron game. Only this module reads that game's state, so it alone hides cards."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from catanbot.arena import catanatron_compat
from catanbot.arena.board_mapping import BoardMapping
from catanbot_runtime.game.view import View
from catanbot_runtime.model.board_state import BoardState, with_entry
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.packing import TOTAL, UNIT, pack
from catanbot_runtime.model.position import Position, TurnCounters
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.model.turn_state import Decision, DecisionKind, TurnState
from catanbot_runtime.rules.hidden_cards import completed_counts
from catanbot_runtime.rules.movegen import legal_options

_KINDS: dict[str, DecisionKind] = {
    "BUILD_INITIAL_SETTLEMENT": "settle",
    "BUILD_INITIAL_ROAD": "road",
    "PLAY_TURN": "turn",
    "DISCARD": "discard",
    "MOVE_ROBBER": "robber",
}
_PLAYS = ("PLAY_KNIGHT_CARD", None, "PLAY_ROAD_BUILDING", "PLAY_YEAR_OF_PLENTY", "PLAY_MONOPOLY")  # by card


class ViewAdapter:
    """Reads the game's log for the pieces, and for what Catanatron's state lacks: the dice and newly bought cards."""

    def __init__(self, game: catanatron_compat.PeerGame, seat: int) -> None:
        self._state, self._seat = game.state, seat
        self._seats = range(len(game.state.colors))
        self.mapping = BoardMapping(game.state.board.map)
        self._board_state = BoardState.empty(self.mapping.board, len(self._seats))
        self._rules = Ruleset(len(self._seats), game.vps_to_win, max_offers=0, discard_limit=game.state.discard_limit)
        self._counters = TurnCounters()
        self._ply = self._new_dev = 0
        self._last_settlement: int | None = None

    def view(self, allowed: Collection[Option | None]) -> View | None:
        """The view for this seat's decision, with the options that both engines allow. None if there are none."""
        kind = _KINDS.get(self._state.current_prompt.name)
        if kind is None:
            return None
        for action in catanatron_compat.actions_since(self._state, self._ply):
            self._follow(action)
        position = self._position()
        turn_state = self._turn_state("road" if self._state.is_road_building else kind)
        options = tuple(option for option in legal_options(position, turn_state, self._new_dev) if option in allowed)
        assert turn_state.phase != "over"
        if not options:
            return None
        known = completed_counts(position, turn_state, (0,) * len(self._seats))
        return View(position, turn_state, self._new_dev, known, self._ply, Decision(turn_state.phase, options))

    def _follow(self, action: catanatron_compat.PeerAction) -> None:
        seat, board_state = self._state.color_to_index[action.color], self._board_state
        self._ply += 1
        match action.action_type.name:
            case "BUILD_SETTLEMENT":
                self._last_settlement = self.mapping.corners[action.value]
                self._board_state = board_state.with_settlement(seat, self._last_settlement)
            case "BUILD_CITY":
                self._board_state = board_state.with_city(seat, self.mapping.corners[action.value])
            case "BUILD_ROAD":
                self._board_state = board_state.with_road(seat, self.mapping.edge(action.value))
                if self._counters.turn == 0 and board_state.occupied.bit_count() == 2 * len(self._seats):
                    self._counters = self._counters.next_turn(0)
            case "ROLL":
                self._counters = self._counters.after_roll(sum(action.value))
            case "BUY_DEVELOPMENT_CARD":
                self._counters = self._counters.after_purchase(seat)
                if seat == self._seat:
                    self._new_dev += UNIT[catanatron_compat.DEV_CARDS.index(action.value)]
            case "END_TURN":
                self._counters = self._counters.next_turn((seat + 1) % len(self._seats))
                self._new_dev = 0
            case name if name in _PLAYS:
                self._board_state = board_state.with_played(seat, _PLAYS.index(name))
                self._counters = replace(self._counters, card_played=True)

    def _position(self) -> Position:
        state, seat = self._state, self._seat
        return Position(
            self._rules,
            seat,
            # Catanatron miscounts some roads. Its points decide the game, so the awards are shown where it has them.
            self._board_state.with_awards(self._holder("HAS_ROAD"), self._holder("HAS_ARMY")),
            self.mapping.hexes[state.board.robber_coordinate],
            self._counters if self._counters.turn else TurnCounters(current=seat),
            hand=self._held(seat, catanatron_compat.RESOURCES),
            dev=self._held(seat, catanatron_compat.DEV_CARDS),
            rival_cards=self._rival_totals(catanatron_compat.RESOURCES),
            rival_dev_cards=self._rival_totals(catanatron_compat.DEV_CARDS),
            bank=pack(state.resource_freqdeck),
            deck=len(state.development_listdeck),
        )

    def _turn_state(self, kind: DecisionKind) -> TurnState:
        state, seat, none = self._state, self._seat, (0,) * len(self._seats)
        return TurnState(
            kind,
            seat,
            # Catanatron takes discards from seat 0 on and we from the roller on, so only this seat's debt is shown.
            discards_left=with_entry(none, seat, state.discard_counts[seat]) if kind == "discard" else none,
            free_roads=state.free_roads_available if state.is_road_building else 0,
            last_settlement=self._last_settlement if kind == "road" and not self._counters.turn else None,
        )

    def _fact(self, seat: int, name: str) -> int:
        return int(self._state.player_state[f"P{seat}_{name}"])

    def _holder(self, award: str) -> int | None:
        return next((seat for seat in self._seats if self._fact(seat, award)), None)

    def _held(self, seat: int, cards: Sequence[str]) -> int:
        return pack(self._fact(seat, f"{card}_IN_HAND") for card in cards)

    def _rival_totals(self, cards: Sequence[str]) -> tuple[int, ...]:
        return tuple(0 if seat == self._seat else self._held(seat, cards) & TOTAL for seat in self._seats)
