"""Plays one game on either engine, and counts what each seat did."""

from collections.abc import Sequence

from catanbot.engines.choice import Engine
from catanbot.game_loop import play_game, play_in_kernel
from catanbot.players.agents.player import forfeits_of
from catanbot.players.protocol import Answer, Player
from catanbot.stats.outcomes import GameOutcome, SeatOutcome
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.tally import SearchStats, SeatTally
from catanbot_runtime.model import moves

_OPENING_PIECES = 2  # settlements for each seat, and as many roads


def play_measured(
    start: Game, players: Sequence[Player], entrants: Sequence[int], engine: Engine
) -> tuple[GameOutcome, Sequence[Answer]]:
    """`entrants` number the players, by seat. `start` is left as it is, and the answers replay from it."""
    answers: Sequence[Answer]
    if played := play_in_kernel(start, players, engine):
        table, answers = played
        tallies, efforts, winner, turns = table.tallies(), table.efforts(), table.winner, table.turn
    else:
        game, answers = start.copy(), list[Answer]()
        efforts = play_game(game, players, answers, engine)
        tallies, winner, turns = game._tallies(), game.winner, game.view(0).turn
    seats = tuple(
        _seat_outcome(start, seat, *each) for seat, each in enumerate(zip(entrants, tallies, efforts, strict=True))
    )
    return GameOutcome(seats, winner, turns, forfeits_of(players)), answers


def _seat_outcome(start: Game, seat: int, entrant: int, tally: SeatTally, effort: SearchStats) -> SeatOutcome:
    state, made = start._state, tally.made
    opening_settlements, opening_roads = (
        0 if state.counters.turn else max(0, _OPENING_PIECES - placed[seat].bit_count())
        for placed in (state.board_state.buildings, state.board_state.roads)
    )
    return SeatOutcome(
        player=entrant,
        points=tally.points,
        settlements=made[moves.Settlement] - opening_settlements,
        cities=made[moves.City],
        roads=made[moves.Road] - opening_roads,
        cards_bought=made[moves.BuyCard],
        bank_trades=made[moves.BankTrade],
        offers=made[moves.Offer],
        player_trades=made[moves.Confirm] + tally.partnered,
        discarded=made[moves.Discard],
        decisions=effort.decisions,
        steps=effort.steps,
        out_of_steps=effort.out_of_steps,
    )
