import pickle
import subprocess
import sys

import pytest

import catanbot


def test_importing_loads_no_command_line_web_or_numeric_library():
    script = "import sys, catanbot; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "catanbot_runtime" in loaded
    assert loaded.isdisjoint({"typer", "click", "rich", "numpy", "scipy", "matplotlib", "dask", "litestar", "uvicorn"})


def test_evaluate_scores_the_views_own_seat_unless_told_another():
    compiled, view = catanbot.compile_bot("me.order"), catanbot.Game(3, seed=0).view(1)
    assert compiled.evaluate(view).value == 2
    assert compiled.evaluate(view, seat=0).value == 1


@pytest.mark.parametrize("seat", [-1, 3, 6, "0", True])
def test_evaluate_refuses_a_seat_that_is_not_there(seat):
    with pytest.raises(ValueError, match="there is no seat"):
        catanbot.compile_bot("1").evaluate(catanbot.Game(3, seed=0).view(0), seat)


def test_a_bot_given_bad_text_raises_the_refusal():
    with pytest.raises(catanbot.BotError, match="line 1, column 1"):
        catanbot.Bot("nonsense")


def test_a_bot_pickles_with_its_settings_and_short_names():
    bot = catanbot.Bot(catanbot.compile_bot("pips", {"pips": "cards_per_roll"}), seed=3, depth=2)
    loaded, view = pickle.loads(pickle.dumps(bot)), catanbot.Game(2, seed=0).view(0)
    assert loaded.compiled is bot.compiled
    assert loaded.decide(view) == bot.decide(view)
