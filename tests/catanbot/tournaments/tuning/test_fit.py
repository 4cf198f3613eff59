import numpy as np
import pytest

import catanbot
from catanbot.tournaments.tuning.regression import _game_equations


@pytest.mark.parametrize("decay", [0.0, 0.75, 1.0])
def test_the_matrix_is_the_slope_of_the_errors(decay):
    random = np.random.default_rng(1)
    features, parameters = random.normal(size=(9, 3, 4)), random.normal(size=4)

    def errors(at):
        """Weighed by the slopes at `parameters`, as a semi-gradient method holds them."""
        chances = np.exp(features @ at) / np.exp(features @ at).sum(axis=1, keepdims=True)
        later = [decay ** (8 - turn) * np.eye(3)[2] for turn in range(9)]
        for turn, ahead in np.ndindex(9, 9):
            later[turn] += (ahead > turn) * (1 - decay) * decay ** max(0, ahead - turn - 1) * chances[ahead]
        return np.einsum("tsi,ts->i", features, later - chances)

    equations = _game_equations(features @ parameters, features, 2, decay)
    slopes = [(errors(parameters) - errors(parameters + 1e-7 * unit)) / 1e-7 for unit in np.eye(4)]
    assert equations[:, 0] == pytest.approx(errors(parameters))
    assert equations[:, 1:] == pytest.approx(np.transpose(slopes), abs=1e-4)


@pytest.mark.slow
@pytest.mark.long
def test_it_mends_the_score_and_leaves_what_no_turns_start_reads():
    bot = catanbot.compile_bot("100 * vp + 10 * production + 3 * best_spot + next_spot; robber: default + 7 * hex.pips")
    tuning = catanbot.tune(bot, fit=400, generations=0, seats=2, check_games=2, max_offers=0, seed=1, workers=1)
    points, income, _, robber = (change.new for change in tuning.changes)
    assert income / points > 0.4
    assert robber == 7
    assert tuning.generations == 0


def test_unfinished_games_change_nothing():
    tuning = catanbot.tune("starter", fit=4, generations=0, seats=2, check_games=2, max_turns=3, workers=1)
    assert tuning.text == catanbot.bots()["starter"].text
