import pytest

from catanbot import Bot, Game, player
from tests.support.games import played_out
from tests.support.judging import YARDSTICK


@pytest.mark.slow
def test_the_yardstick_beats_random_play():
    wins = 0
    for seed in range(100):
        players = [Bot(YARDSTICK, seed=seed), player("random", seed)][:: 1 if seed % 2 else -1]
        wins += played_out(Game(2, seed), *players).winner == 1 - seed % 2
    assert wins >= 99


@pytest.mark.slow
def test_games_between_four_yardsticks_finish_with_trades_closed():
    for seed in range(20):
        game = played_out(Game(4, seed), Bot(YARDSTICK, seed=seed))
        assert game.winner is not None
        assert any(event.move.move == "confirm" for event in game.record().events)
