import re
from importlib.resources import files
from pathlib import Path

import pytest

import catanbot
from catanbot_runtime.model import moves

FAULTS = Path(__file__).parents[2] / "faults"


def without_numbers(text):
    return re.sub(r"[-+] ?(?=[\d.])|[\d.]+", "", text)


def test_it_is_the_untuned_formula_with_other_numbers():
    untuned = (files("catanbot.players") / "bots" / "untuned" / "champion.bot").read_text("utf-8")
    champion = catanbot.bots()["champion"].text
    assert champion != untuned
    assert without_numbers(champion) == without_numbers(untuned)
    assert catanbot.compile_bot(champion).warnings == ()


@pytest.mark.parametrize(("name", "move"), [("champion-rolls-blocked", moves.Knight), ("typed-position", moves.City)])
def test_it_makes_the_plain_move(name, move):
    view = catanbot.View.from_json((FAULTS / f"{name}.json").read_text())
    assert type(view.decision.options[catanbot.player("champion").choose(view)]) is move


@pytest.mark.slow
def test_when_blocked_it_plays_its_knight_before_the_roll_and_not_straight_after():
    bot, before, after = catanbot.Bot(catanbot.bots()["champion"].text, engine="native"), 0, 0
    is_blocked = catanbot.compile_bot("any(c in game.robber.corners: c.owner == me) * game.robber.pips")
    for seed in range(30):
        game, rolled_blocked = catanbot.Game(2 + seed % 3, seed, max_offers=0), False
        while not game.over:
            view = game.view(game.to_act)
            index = bot.choose(view)
            move, blocked = view.decision.options[index], is_blocked.evaluate(view).value
            before += bool(move == moves.Knight() and blocked and not view.rolled)
            after += bool(move == moves.Knight() and rolled_blocked)
            rolled_blocked = move == moves.Roll() and blocked
            game.apply(view.seat, index)
    assert before > 20 * max(after, 1)
