"""`check --cost`, and the warnings of `check`."""

import pytest

from tests.support import conformance
from tests.support.cli import run, run_json

BOT = """let spare = 1;
let sites = sum(c in corners where and(c.buildable, not(c.coast)): spot(c));
sites;
discard: default"""


def test_a_warning_does_not_refuse_the_bot():
    result = run("check", "-", stdin=BOT)
    assert result.stdout.startswith("-: ok")
    assert result.stderr.startswith("-:1:5: warning: The let spare is never used.\n  1 | let spare = 1;\n    |     ^\n")
    [warning] = run_json("check", "-", stdin=BOT)["accepted"][0]["warnings"]
    assert (warning["code"], warning["name"], warning["line"], warning["column"]) == ("unused", "spare", 1, 5)


@pytest.mark.parametrize("command", ["check", "compile", "store", "eval"])
def test_every_command_that_reads_a_formula_shows_its_warnings(command, tmp_path):
    arguments = {
        "store": ("compile", "-", "--store", tmp_path / "store"),
        "eval": ("eval", "-", conformance.ROOT / "positions" / "p05.json"),
    }.get(command, (command, "-"))
    result = run(*arguments, stdin=BOT)
    assert result.stderr.startswith("-:1:5: warning: The let spare is never used.")
    assert "warning" not in result.stdout
    answer = run_json(*arguments, stdin=BOT)
    [found] = answer.get("accepted", [answer])
    assert [warning["name"] for warning in found["warnings"]] == ["spare"]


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
