"""Playing one rotation."""

from msgspec import Struct

from catanbot.engines.choice import Engine
from catanbot.players.spec import Compiler, PlayerSpec, compile_with
from catanbot.stats.outcomes import Rotation
from catanbot.tournaments.fixtures import Fixture, Recorded
from catanbot.tournaments.game_codec import pack_answers
from catanbot.tournaments.measured_game import play_measured
from catanbot_runtime.game.game import Game, new_game
from catanbot_runtime.game.view import View
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.rng import derive_seed


class Job(Struct, frozen=True):
    """All that a worker needs to play a rotation. `specs` are those of the fixture's players."""

    index: int
    fixture: Fixture
    specs: tuple[PlayerSpec, ...]
    rules: Ruleset
    start: View | None = None
    engine: Engine = "native"


def rotation_game(rules: Ruleset, start: View | None, seed: int, place: int) -> Game:
    """One of a rotation's games, at its first decision. They share a board and dice, unless they are from a position.

    There the question is how each seat fares, so a game that repeated another's cards and dice would add little.
    """
    return new_game(rules, seed if start is None else derive_seed(seed, "deal", place), start)


def player_seed(seed: int, place: int) -> int:
    """For the player with that seat in the first game. With the game's own seed, it could work out the dice."""
    return derive_seed(seed, "player", place)


def play_rotation(job: Job, compiler: Compiler = compile_with) -> Recorded:
    """A game for each seat. In each, the next player has seat 0."""
    seats, seed = len(job.specs), job.fixture.seed
    seeds = [player_seed(seed, place) for place in range(seats)]
    game, outcomes, records = None, [], []
    for first in range(seats):
        if game is None or job.start is not None:
            game = rotation_game(job.rules, job.start, seed, first)
        places = [(first + seat) % seats for seat in range(seats)]
        players = [job.specs[place].build(seeds[place], compiler, job.engine) for place in places]
        outcome, answers = play_measured(game, players, [job.fixture.players[place] for place in places], job.engine)
        outcomes.append(outcome)
        records.append(pack_answers(answers))
    return Recorded(Rotation(job.index, tuple(outcomes)), seed, tuple(records))
