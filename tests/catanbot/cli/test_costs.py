"""`check --cost`, and the warnings of `check`."""

import pytest

from tests.support.cli import run, run_json

BOT = "let spare = 1;\nlet sites = sum(c in corners where and(c.buildable, not(c.coast)): spot(c));\nsites;\ndiscard: 1"


def test_a_warning_does_not_refuse_the_bot():
    result = run("check", "-", stdin=BOT)
    assert result.stdout.startswith("-: ok")
    assert result.stderr.startswith("-:1:5: warning: The let spare is never used.\n  1 | let spare = 1;\n    |     ^\n")
    [warning] = run_json("check", "-", stdin=BOT)["accepted"][0]["warnings"]
    assert (warning["code"], warning["name"], warning["line"], warning["column"]) == ("unused", "spare", 1, 5)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        *((f"1 # one{line_break}+ 2", [("hidden_by_a_note", 8)]) for line_break in "\v\f\x85\u2028\u2029"),
        ("1 # one\u2028# two\u2028  + 2", [("hidden_by_a_note", 14)]),
        ("1\u2028+ 2 # one\u2028# two\u2028\n+ 3", []),
        ("max(1,000 * vp, 3)", [("comma_in_a_number", 5)]),
        ("min(vp, 2,500,000)", [("comma_in_a_number", 9)]),
        ("max(1,0) + max(1, 000) + max(1,0.25) + max(1,100) + max(0,010) # 1,000", []),
    ],
)
def test_text_that_does_not_mean_what_it_seems_to_gets_a_warning(text, found):
    warnings = run_json("check", "-", stdin=text)["accepted"][0]["warnings"]
    assert [(warning["code"], warning["column"]) for warning in warnings] == found


def test_the_table_and_the_json_have_the_same_costs():
    [bot] = run_json("check", "--cost", "-", stdin=BOT)["accepted"]
    assert [(part["part"], part["steps"]) for part in bot["parts"]] == [("score", bot["max_steps"]), ("discard", 1)]
    lines = run("check", "--cost", "-", stdin=BOT).stdout.splitlines()[3:]
    table = [line.strip().rsplit(maxsplit=5) for line in lines if line.strip()]
    assert [row[0] for row in table] == [
        "score:",
        "let sites",
        "sum(c in corners where and(c.buildabl...",
        "fn spot (library)",
        "discard:",
    ]
    assert [row[1:] for row in table] == [
        [str(cost["line"] or "-"), *(f"{cost[name]:,}" for name in ("times", "each", "steps", "own"))]
        for part in bot["parts"]
        for cost in part["costs"]
    ]
