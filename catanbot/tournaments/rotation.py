"""Playing one rotation, and counting what each seat did."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from catanbot.game_loop import SearchStats, play_game
from catanbot.players.agents.forfeit import Forfeit
from catanbot.players.agents.player import forfeits_of
from catanbot.players.protocol import Answer
from catanbot.players.spec import Compiler, PlayerSpec, compile_with
from catanbot.stats.outcomes import GameOutcome, Rotation, SeatOutcome
from catanbot.tournaments.fixtures import Fixture, Recorded
from catanbot.tournaments.game_codec import pack_answers
from catanbot_runtime.game.game import Game, new_game
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.rng import derive_seed
from catanbot_runtime.rules.validate import in_opening

_OPENING_PIECES = 4  # for each seat: two settlements and two roads


class Job(Struct, frozen=True):
    """All that a worker needs to play a rotation. `specs` are those of the fixture's players."""

    index: int
    fixture: Fixture
    specs: tuple[PlayerSpec, ...]
    rules: Ruleset
    start: View | None = None


def rotation_game(rules: Ruleset, start: View | None, seed: int, place: int) -> Game:
    """One of a rotation's games, at its first decision. They share a board and dice, unless they are from a position.

    There the question is how each seat fares, so a game that repeated another's cards and dice would add little.
    """
    return new_game(rules, seed if start is None else derive_seed(seed, "deal", place), start)


def play_rotation(job: Job, compiler: Compiler = compile_with) -> Recorded:
    """A game for each seat. In each, the next player has seat 0."""
    seats, seed = len(job.specs), job.fixture.seed
    outcomes, records = [], []
    for first in range(seats):
        places = [(first + seat) % seats for seat in range(seats)]
        # A player that held the game's own seed could work out the dice.
        players = [job.specs[place].build(derive_seed(seed, "player", place), compiler) for place in places]
        game = rotation_game(job.rules, job.start, seed, first)
        answers: list[Answer] = []
        efforts = play_game(game, players, answers)
        outcomes.append(
            outcome_of(game, [job.fixture.players[place] for place in places], efforts, forfeits_of(players))
        )
        records.append(pack_answers(answers))
    return Recorded(Rotation(job.index, tuple(outcomes)), seed, tuple(records))


def outcome_of(
    game: Game, players: Sequence[int], efforts: Sequence[SearchStats], forfeits: tuple[Forfeit, ...]
) -> GameOutcome:
    record = game.record()
    made = Counter((event.seat, type(event.move)) for event in record.events)
    opening = Counter((event.seat, type(event.move)) for event in record.events[: _opening_moves(record)])
    partners = Counter(event.move.partner for event in record.events if type(event.move) is moves.Confirm)
    seats = (
        SeatOutcome(
            player=player,
            points=record.result.points[seat],
            settlements=made[seat, moves.Settlement] - opening[seat, moves.Settlement],
            cities=made[seat, moves.City],
            roads=made[seat, moves.Road] - opening[seat, moves.Road],
            cards_bought=made[seat, moves.BuyCard],
            bank_trades=made[seat, moves.BankTrade],
            offers=made[seat, moves.Offer],
            player_trades=made[seat, moves.Confirm] + partners[seat],
            discarded=made[seat, moves.Discard],
            decisions=effort.decisions,
            steps=effort.steps,
            out_of_steps=effort.out_of_steps,
        )
        for seat, (player, effort) in enumerate(zip(players, efforts, strict=True))
    )
    return GameOutcome(tuple(seats), game.winner, game.view(0).turn, forfeits)


def _opening_moves(record: Record) -> int:
    """How many of its moves place the opening's pieces."""
    pieces = _OPENING_PIECES * record.settings.seats
    if record.start is None:
        return pieces
    position = record.start.view.position
    placed = position.board_state.occupied.bit_count() + sum(roads.bit_count() for roads in position.board_state.roads)
    return pieces - placed if in_opening(position) else 0
