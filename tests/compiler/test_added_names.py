"""The names that 0.2.0 added: their steps, and the older bots that had already taken them."""

import random
from pathlib import Path

import pytest

from catanbot import Bot, BotError, Game, View, compile_bot
from catanbot_runtime.model import moves
from tests.support.games import Table
from tests.support.random_bots import random_bot

VIEW = View.from_json((Path(__file__).parents[1] / "catanbot" / "samples" / "view-format1.json").read_text())

# The hash's start, the bound, and the value and steps for seat 0, as 0.1.0 gave them.
RELEASED = {
    "let known = me.hand.total / 7; let likely = known * game.turn; let new_dev = 2; known + likely + new_dev": (
        ("97353061b642", 12, 36.714285714285715, 12)
    ),
    "fn known(s: seat) = s.points / 3; fn income = 36 * cards_per_roll; sum(s in rivals: known(s)) + income": (
        ("685bc96287a6", 42, 47.333333333333336, 21)
    ),
    "fn roads_to(s: seat, c: corner) = count(e in c.edges where e.owner == s); sum(c in corners: roads_to(me, c))": (
        ("9170f4f422ff", 2002, 4.0, 964)
    ),
    "let roads_to = me.roads_left; sum(known in seats: known.points) + roads_to": ("2d2133ff4129", 23, 21.0, 14),
}


@pytest.mark.parametrize("text", RELEASED, ids=range(len(RELEASED)))
def test_a_bots_own_name_keeps_its_meaning(text):
    compiled = compile_bot(text)
    assert (compiled.hash[:12], compiled.max_steps, *compiled.evaluate(VIEW, 0)) == RELEASED[text]
    assert not compiled._formula.reads_counted_cards


@pytest.mark.parametrize(
    ("text", "as_costly"),
    [
        ("me.known.ore + me.likely[wool] + me.income.total", "me.hand.ore + me.hand[wool] + me.hand.total"),
        ("me.new_dev + game.card_played + game.discard_limit", "me.points + game.rolled + game.target"),
        ("sum(c in corners: roads_to(me, c))", "sum(c in corners: min(me.points, c.open))"),
    ],
)
def test_a_field_costs_as_a_field_and_roads_to_as_min(text, as_costly):
    new, old = compile_bot(text), compile_bot(as_costly)
    assert (new.max_steps, new.evaluate(VIEW).steps) == (old.max_steps, old.evaluate(VIEW).steps)


def test_random_bots_read_every_added_name():
    """They are what the generated code is checked on."""
    texts = " ".join(random_bot(random.Random(seed)) for seed in range(30))
    names = ".known", ".likely", ".income", ".new_dev", ".card_played", ".discard_limit", "roads_to("
    assert [name for name in names if name not in texts] == []


def test_the_bot_that_is_too_slow_for_want_of_income_compiles_with_it():
    text = "max(c in corners where c.buildable: sum(h in c.hexes where {} == 0: h.pips))"
    with pytest.raises(BotError, match=r"me\.income\[r\]"):
        compile_bot(text.format("produces(h.resource)"))
    assert compile_bot(text.format("me.income[h.resource]")).evaluate(Game(2, 1).view(0)).value == 0


def test_an_explanation_follows_the_counts_through_an_imagined_steal():
    table = Table.arranged(2, settlements={1: [0]}, hands={1: {"ore": 3, "wool": 1}}, devs={0: {"knight": 1}})
    text = "me.known.ore + me.income.ore + game.card_played; robber: default + victim.likely.wool"
    best = Bot(text).explain(table.play(moves.Knight()).view).options[0]
    assert best.option == moves.Robber(0, 1)
    assert [(term.text, term.value, term.added, term.rival_added) for term in best.shares] == [
        ("me.known.ore", 0.75, 0.75, -0.75),
        ("me.income.ore", 0, 0, 0),
        ("game.card_played", 1, 0, 0),
    ]
    assert [term.value for term in best.part_shares] == [0.75 - 2.25 - 3, 1]
