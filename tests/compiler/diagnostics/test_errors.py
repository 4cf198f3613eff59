import json
import pickle

import pytest

from catanbot_compiler.diagnostics.errors import MOST_RENDERED
from catanbot_compiler.diagnostics.excerpt import WINDOW, excerpt
from tests.compiler.refusing import refusal


def test_the_error_is_its_first_refusal():
    error = refusal("\ufeff# note\r\nscore: wood + sheep")
    first, second = error.errors
    assert (error.code, error.offset, error.line, error.column) == ("unknown_name", 14, 2, 8)
    assert error.message == first.message == f"{first.cause} {error.fix}"
    assert str(error) == f"line 2, column 8: {error.message}"
    assert (second.line, second.column) == (2, 15)


def test_it_survives_pickling():
    error = refusal("nope + \n me")
    copy = pickle.loads(pickle.dumps(error))
    assert (copy.errors, copy.render("a.bot")) == (error.errors, error.render("a.bot"))


def test_its_plain_form_is_json_even_with_a_lone_surrogate():
    form = refusal("1 + \ud800").to_dict()
    assert json.loads(json.dumps(form, ensure_ascii=False).encode()) == form
    assert set(form["errors"][0]) == {"code", "offset", "line", "column", "cause", "fix", "edit", "message"}
    assert form["offset"] == 4


def test_all_refusals_are_kept_but_only_some_rendered():
    error = refusal("+".join(["nope"] * 100))
    assert len(error.errors) == 100
    assert error.render().count("^") == MOST_RENDERED
    assert error.render().endswith("and 80 more.")


def test_nothing_that_controls_a_terminal_is_rendered():
    report = refusal("a && b\x1b[2J # \x07\u202e\udc80").render("\x1b.bot")
    assert all(line.isprintable() for line in report.split("\n"))


@pytest.mark.parametrize(
    ("before", "cells"),
    [("ab", 2), ("\t", 4), ("漢字", 4), ("e\u0301", 1), ("\xa0", 1), ("\u200b", len("<U+200B>"))],
)
def test_the_caret_counts_cells(before, cells):
    _, caret = excerpt(f"{before}x", len(before))
    assert caret == "    | " + " " * cells + "^"


@pytest.mark.parametrize("offset", [0, 30, 500, 999])
def test_a_long_line_is_cut_around_the_caret(offset):
    line, caret = excerpt("-" * offset + "x" + "-" * (999 - offset), offset)
    assert line[caret.index("^")] == "x"
    assert len(line) < WINDOW + 15
