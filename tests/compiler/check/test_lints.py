from importlib.resources import files
from random import Random

import pytest

from catanbot import Bot, Game, compile_bot
from catanbot_compiler.check.lints import lint
from catanbot_compiler.pipeline import analyse
from tests.compiler.diagnostics.mistakes import MARK
from tests.support import conformance
from tests.support.random_bots import random_bot


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("fn f(c: corner) = c.open; let x = sum(c in corners: f(c)); x; robber: count(c in hex.corners: f(c))", []),
        ("fn f = 1; let x = 2; 3", ["f", "x"]),
        ("fn f = 1; let x = f; let y = x; 0; discard: y * default", []),
        ("fn f = 1; fn g = f; let x = g; let y = x; 0", ["f", "g", "x", "y"]),
        ("fn f = 1; fn g = 1 + 1; if(0, f, g)", []),
        ("let c = 1; count(c in corners: c.open)", ["c"]),
        ("fn x = 1; fn f(x) = x; f(2)", ["x"]),
        ("fn produces(r: resource) = 1; cards_per_roll", []),
        ("fn produces(r: resource) = 1; victory_points", ["produces"]),
        ("fn short(a, b) = 0; progress", []),
        ("fn victory_points = 1; vp", []),
        ("fn abs(x) = x; abs(1)", []),
    ],
)
def test_what_nothing_reaches_is_unused(text, names):
    warnings = lint(analyse(text))
    assert [warning.name for warning in warnings] == names
    assert all(text.startswith(warning.name, warning.offset) for warning in warnings)


def test_a_warning_says_why_and_points_at_the_name():
    text = "fn spot(c: corner) = 1;\nfn f = 1;\n  let x = f;\n0"
    spot, f, x = lint(analyse(text))
    assert "replaces the library's" in spot.cause
    assert "only by what is itself never used" in f.cause
    assert x.render("mine.bot").splitlines()[:3] == [
        "mine.bot:3:7: warning: The let x is never used.",
        "  3 |   let x = f;",
        "    |       ^",
    ]


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("unused_variable", "max(§s in rivals: cards_per_roll)"),
        ("unused_variable", "count(§s in rivals where victory_points > 5)"),
        ("unused_variable", "sum(§c in corners: sum(c in corners: c.building))"),
        ("unused_variable", "max(e in edges where e.buildable, §c in e.ends: e.road)"),
        ("unused_variable", "fn §income(s: seat) = cards_per_roll; max(s in rivals: income(s))"),
        ("ignores_choice", "vp; robber: §5 * victory_points"),
        ("ignores_choice", "vp; discard: §me.hand.ore"),
        ("ignores_choice", "vp; offer: §cards_in_hand - 5"),
        ("ignores_choice", "let lead = vp - 5; vp; robber: default + §5 * lead"),
        ("hidden_count", "vp - sum(s in rivals: §s.dev.knight)"),
        ("hidden_count", "sum(s in seats, r in resources: §s.hand[r])"),
        ("hidden_count", "let ore_near = sum(c in corners: §c.owner.hand.ore); vp; robber: default * ore_near"),
        ("hidden_count", "sum(s in seats where s != me: §s.hand.ore)"),
        ("hidden_count", "sum(s in seats: if(s != me, §s.hand.ore, 0))"),
        ("hidden_count", "sum(s in seats: if(s == me, 0, §s.hand.ore))"),
        ("compared_sum", "100*vp - 5 * hand §> 7"),
        ("compared_sum", "vp; robber: default + 5 * victim.points §>= 8"),
        ("hidden_count", "§game.current.hand.ore"),
        ("hidden_count", "fn f(s: seat) = s.hand.ore; fn g(s: seat) = f(s); g(me); robber: §g(victim)"),
        ("cancels_out", "100 * vp - §3 * max(s in seats: s.points)"),
        ("cancels_out", "fn late = game.turn / 10; vp + (hand - §late)"),
        ("comma_in_a_number", "if(vp > 9, §1,000)"),
        ("not_a_setting", "§# depth: 2\nvp"),
        ("out_of_steps", "let n = count(a in corners, b in corners); §vp * n * count(a in edges, b in edges)"),
    ],
)
def test_a_term_that_cannot_matter_gets_a_warning(code, marked):
    warnings = lint(analyse(marked.replace(MARK, "")))
    assert [(warning.code, warning.offset) for warning in warnings] == [(code, marked.index(MARK))]


@pytest.mark.parametrize(
    "text",
    [
        "vp * count(s in seats) + vp * sum(s in rivals: 2)",
        "let weight = 3; vp * sum(s in rivals: weight)",
        "sum(c in corners where c.owner == me, h in c.hexes: c.building)",
        "max(e in edges, c in e.ends: c.buildable)",
        "fn spot(c: corner) = 1; best_spot",
        "vp; offer: 0; answer: victory_points < 8; confirm: default - game.turn",
        "vp; offer: 1; robber: default + 5; discard: me.hand[card]",
        "fn ore_of(s: seat) = s.hand.ore; ore_of(me) + sum(s in rivals: s.hand.total + s.played.knight)",
        "sum(s in seats where s == me: s.hand.ore)",
        "100*vp + sum(s in seats: if(s != me, 0, s.hand.ore))",
        "sum(s in seats where not(me != s): s.hand.ore) + sum(s in seats: (s == me) * s.hand.ore)",
        "count(s in seats: or(s != me, s.hand.ore)) + count(s in seats: and(s == me, s.hand.ore))",
        "100*vp - 5 * (hand > 7); answer: gain - give.total > 0; confirm: 2 * gain > 1",
        "(100*vp - 5 * hand) > 7; answer: (gain - 2 * give.total > 0)",
        "vp + game.turn * hand + count(c in corners where c.buildable) + max(s in rivals: s.points) + 7",
        "count(a in edges where a.owner == me, b in edges where b.road)",
        "vp * if(game.setup, 1, count(a in edges, b in edges))",
        "# depth: 2\n# catanbot: depth=2\nvp",
    ],
)
def test_a_term_that_matters_gets_none(text):
    assert lint(analyse(text)) == []


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("100*vp - 5 * hand > 7", "5 * (hand > 7)"),
        ("100*vp + 50 * vp > 8", "50 * (vp > 8)"),
        ("100*vp + hand / 2 > 3", "(hand / 2 > 3)"),
        ("hand < 7 + 100*vp", "(hand < 7)"),
    ],
)
def test_a_compared_sum_is_shown_its_brackets(text, term):
    (warning,) = lint(analyse(text))
    assert f"write {term}." in warning.fix


def test_no_whole_bot_gets_a_warning_but_for_what_it_leaves_unused():
    shipped = [path.read_text("utf-8") for path in files("catanbot.players").joinpath("bots").rglob("*.bot")]
    assert [lint(analyse(text)) for text in shipped] == [[]] * 9
    warnings = [(name, each.code) for name, text in conformance.bots().items() for each in lint(analyse(text))]
    assert warnings == [("trans_island_highway", "unused")]


@pytest.mark.slow
def test_the_conformance_formulas_get_only_the_warnings_that_they_deserve():
    found = {(row.name, each.code) for row in conformance.accepted() for each in lint(analyse(row.text))}
    assert {(name, code) for name, code in found if code != "unused"} == {
        ("built_in_inside_walks", "unused_variable"),
        ("early_stops", "cancels_out"),
        ("hidden_cards", "hidden_count"),
        ("let_named_like_helper", "cancels_out"),
        ("non_number_values", "cancels_out"),
        ("shadowing", "ignores_choice"),
        ("twelve_lists", "out_of_steps"),
        ("unused_let_is_free", "ignores_choice"),
    }


def test_a_bot_is_warned_exactly_when_its_fixed_cost_stops_its_first_look():
    game = Game(seats=4, seed=1)
    for extra, runs_out in ((126, False), (127, True)):
        compiled = compile_bot(f"vp * count(a in edges, b in edges) * ({'+'.join('1' * extra)})")
        assert [each.code for each in compiled.warnings] == ["out_of_steps"] * runs_out
        assert (Bot(compiled).decide(game.view(game.to_act)).fallback == "partial") == runs_out


@pytest.mark.slow
def test_the_least_steps_are_never_more_than_those_taken():
    game, random = Game(seats=4, seed=1), Random(0)
    for _ in range(150):
        compiled = compile_bot(random_bot(random), optimise=False)
        assert compiled._analysis.least_steps <= compiled.evaluate(game.view(0)).steps, compiled.text


def test_a_depth_written_as_a_let_is_led_to_the_note():
    text = "let depth = 2; vp"
    (warning,) = lint(analyse(text))
    assert compile_bot(warning.edit.apply(text)).depth == 2
