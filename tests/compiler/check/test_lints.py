import pytest

from catanbot_compiler.check.lints import lint
from catanbot_compiler.pipeline import analyse


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("fn f(c: corner) = c.open; let x = sum(c in corners: f(c)); x; robber: count(c in hex.corners: f(c))", []),
        ("fn f = 1; let x = 2; 3", ["f", "x"]),
        ("fn f = 1; let x = f; let y = x; 0; discard: y", []),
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
