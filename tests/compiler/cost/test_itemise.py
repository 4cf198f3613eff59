"""Where the steps go."""

import random

import pytest

from catanbot_compiler.check.lints import lint
from catanbot_compiler.cost.bound import Bounds
from catanbot_compiler.cost.itemise import costs_by_part
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.pipeline import analyse
from tests.support import conformance
from tests.support.random_bots import random_bot
from tests.support.sampling import mostly_slow

BOT = """\
fn room(c: corner) = count(n in c.neighbours  # a note
                           where n.open);
let sites = sum(c in corners: spot(c) + room(c));
100 * victory_points + sites;
robber: default + sum(c in hex.corners: room(c))
"""
ROOM = "count(n in c.neighbours where n.open)"


def rows(text):
    [part] = costs_by_part(analyse(text))
    return {cost.text: (cost.times, cost.each) for cost in part.costs}


def assert_adds_up(analysis):
    parts, bounds = costs_by_part(analysis), Bounds(analysis.program)
    assert {part.part: part.steps for part in parts} == {
        n: bounds.of_part(p) for n, p in analysis.program.parts.items()
    }
    assert parts[0].steps == analysis.max_steps
    for part in parts:
        steps = [cost.steps for cost in part.costs]
        assert sum(cost.own for cost in part.costs) == steps[0] == part.steps
        assert steps == sorted(steps, reverse=True)
        assert all(0 <= cost.own <= cost.steps == cost.times * cost.each for cost in part.costs)


def test_each_part_is_itemised_in_the_authors_text():
    listed = [
        (cost.sort, cost.text, cost.line, cost.times, cost.each, cost.own)
        for part in costs_by_part(analyse(BOT))
        for cost in part.costs
    ]
    assert listed == [
        ("formula", "score", 4, 1, 3047, 5),
        ("let", "sites", 3, 1, 3042, 0),
        ("walk", "sum(c in corners: spot(c) + room(c))", 3, 1, 3042, 402),
        ("library", "spot", None, 80, 18, 1440),
        ("function", "room", 1, 80, 15, 80),
        ("walk", ROOM, 1, 80, 14, 1120),
        ("formula", "robber", 5, 1, 112, 2),
        ("walk", "sum(c in hex.corners: room(c))", 5, 1, 110, 20),
        ("function", "room", 1, 6, 15, 6),
        ("walk", ROOM, 1, 6, 14, 84),
    ]


@pytest.mark.parametrize("row", mostly_slow(conformance.accepted(), 4), ids=conformance.row_id)
def test_conformance_costs_add_up_to_the_bound(row):
    assert_adds_up(analyse(row.text))


@pytest.mark.slow
def test_random_costs_add_up_to_the_bound():
    checked = 0
    for seed in range(30):
        try:
            analysis = analyse(random_bot(random.Random(seed)))
        except BotError:
            continue
        assert_adds_up(analysis)
        checked += 1
    assert checked >= 15


def test_only_the_dearer_branch_counts():
    assert rows("fn cheap = 1; fn dear = 1 + 1; if(1, cheap, dear)") == {"score": (1, 6), "dear": (1, 4)}
    assert rows("fn a = 1; fn b = 1; if(1, a, b)") == {"score": (1, 4), "a": (1, 2)}


def test_a_where_counts_for_its_own_list_and_a_let_once():
    costs = rows("fn f = 1; fn g = 1; let x = 1; sum(r in resources where f, s in seats: g + x)")
    assert (costs["f"], costs["g"], costs["x"]) == ((5, 2), (30, 2), (1, 1))


def test_a_replacement_is_counted_through_the_library():
    costs = rows("fn produces(r: resource) = 1; cards_per_roll")
    assert (costs["cards_per_roll"], costs["produces"]) == ((1, 28), (5, 2))


def test_calls_are_not_followed_down_every_branch():
    chain = "".join(f"fn f{n} = if(1, f{n + 1}, f{n + 1});" for n in range(23)) + "fn f23 = 1;"
    assert [times for times, _ in rows(chain + "f0").values()] == [1] * 25
    assert lint(analyse(chain + "f0")) == []


def test_an_unused_function_may_be_dear_beyond_measure():
    walks = ", ".join(f"c{n} in corners" for n in range(300))
    assert rows(f"fn vast = count({walks}); 1") == {"score": (1, 1)}
