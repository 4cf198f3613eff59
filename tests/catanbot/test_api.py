import pickle
import subprocess
import sys

import numpy as np
import pytest

import catanbot
from tests.support.cli import run
from tests.support.games import played_out


def test_importing_and_deciding_load_no_command_line_web_numeric_or_jit_library():
    script = "import sys, catanbot; catanbot.Bot('vp').choose(catanbot.Game(2).view(0)); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "catanbot_runtime" in loaded
    assert loaded.isdisjoint({"typer", "click", "rich", "numpy", "scipy", "matplotlib", "dask", "litestar", "uvicorn"})
    assert loaded.isdisjoint({"numba", "llvmlite"})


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


def test_the_version_is_the_commands():
    assert run("--version").stdout == f"catanbot {catanbot.__version__}\n"


def test_numpy_integers_count_as_whole_numbers():
    def played(whole):
        game = catanbot.Game(whole(2), whole(7), target=whole(4), max_offers=whole(1), max_turns=whole(9))
        players = catanbot.Bot("victory_points", whole(1), whole(2)), catanbot.player("random", whole(2))
        record = played_out(game, *players).record()
        dealt = record.replay(whole(9), seed=whole(3)).view(whole(0)).deal(whole(4))
        offer = catanbot.Offer({"wool": whole(2)}, {"ore": whole(1)})
        events = game.events(whole(0), since=whole(5))
        return record.to_json(), dealt.view(1).to_json(), offer, events, catanbot.level_for(whole(2))

    assert played(np.int64) == played(np.uint8) == played(int)
