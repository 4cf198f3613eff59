"""Each refusal's code and place, and a snapshot of what the author reads."""

import pytest

from catanbot_compiler.diagnostics.excerpt import printable
from tests.compiler.diagnostics.mistakes import BY_CODE, MARK
from tests.compiler.refusing import refusal
from tests.support import conformance

MISTAKES = [pytest.param(code, text, id=f"{code}-{name}") for code in BY_CODE for name, text in BY_CODE[code].items()]


def source_and_report(text, error):
    shown = text if len(text) < 400 else f"{text[:100]} [and {len(text) - 100} more]"
    return "\n".join([*map(printable, shown.splitlines()), "-----", error.render("my.bot")])


@pytest.mark.parametrize("row", conformance.refused(), ids=conformance.row_id)
def test_conformance(row, snapshot):
    error = refusal(row.text)
    assert error.code == row.code
    assert row.offsets is None or error.offset in row.offsets
    assert source_and_report(row.text, error) == snapshot


@pytest.mark.parametrize(("code", "marked"), MISTAKES)
def test_mistake(code, marked, snapshot):
    text = marked.replace(MARK, "")
    error = refusal(text)
    assert [(each.code, each.offset) for each in error.errors] == [(code, marked.index(MARK))]
    assert source_and_report(text, error) == snapshot


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("(" * 9000, "too_long"),
        ("&& " + "(" * 17, "too_deep"),
        ("let a = 1; let a = 1; +", "syntax"),
        ("let a = nope; let a = 1", "duplicate"),
        ("let a = nope", "no_score"),
        ("count(a in edges, b in edges, c in edges) + nope", "unknown_name"),
    ],
)
def test_the_first_check_to_fail_ends_them(text, code):
    assert [each.code for each in refusal(text).errors] == [code]


def test_independent_mistakes_come_in_text_order(snapshot):
    text = "score: later(1) + me + wheat;\nfn later() = me.pionts;\nfn loop() = loop"
    error = refusal(text)
    codes = ["wrong_arity", "wrong_kind", "unknown_name", "unknown_name", "recursion"]
    assert [each.code for each in error.errors] == codes
    assert source_and_report(text, error) == snapshot
