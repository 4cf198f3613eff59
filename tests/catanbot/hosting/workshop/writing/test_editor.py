"""The editor's services: highlighting, errors, steps, completions and the manual."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import catanbot
from catanbot.hosting.workshop.writing.checking import check
from catanbot.hosting.workshop.writing.completing import complete
from catanbot.hosting.workshop.writing.highlight import highlights
from catanbot.hosting.workshop.writing.hover import help_at
from catanbot.hosting.workshop.writing.manual import manual_html, manual_text
from catanbot_compiler.language.builtins import BUILT_IN_VALUES, FIELDS, PARAMETER_KINDS, PARTS
from catanbot_compiler.language.kinds import Kind

PIECES = ["let", "fn", "in", "where", "score", "robber", "sum", "me", "game", "corners", "spot", *"c1.,:;=()[]+#é\n"]


def completions_at(text):
    """The completions by name, with the caret where the text has a `|`."""
    return {each.name: each for each in complete(text.replace("|", ""), text.index("|")).choices}


def test_highlights():
    text = "fn f(c: corner) = spot(c); # me\nrobber: sum(h in hexes: 2.5 * h.robber"
    assert [(text[start:end], token_class) for start, end, token_class in highlights(text)] == [
        *[("fn", "keyword"), ("f", "own"), ("c", "own"), ("corner", "keyword"), ("spot", "library"), ("c", "own")],
        *[("# me", "comment"), ("robber", "part"), ("sum", "function"), ("h", "own"), ("in", "keyword")],
        *[("hexes", "board"), ("2.5", "number"), ("h", "own"), ("robber", "field")],
    ]


def test_a_mistake_has_its_place_its_cause_and_its_fix():
    checked = check("# 🎲\n100 * victory_pionts")
    [error] = checked.errors
    assert (error.offset, error.line, error.column, checked.steps) == (10, 2, 7, None)
    assert "victory_pionts" in error.cause
    assert "victory_points" in error.fix


def test_what_is_missing_at_the_end_is_marked_after_the_last_word():
    [error] = check("1 +\n\n\n").errors
    assert error.line == 1


def test_steps_are_the_compilers_and_add_up():
    text = "let idle = 1; score: sum(c in corners: spot(c)); robber: default"
    checked = check(text)
    assert checked.steps == catanbot.compile_bot(text).max_steps == sum(cost.own for cost in checked.parts[0].costs)
    assert [part.part for part in checked.parts] == ["score", "robber"]
    assert [warning.offset for warning in checked.warnings] == [4]


def test_a_bot_that_is_too_slow_is_still_told_where_its_steps_go():
    walk = "count(a in corners, b in corners, c in corners)"
    checked = check(f"1 + {walk}")
    assert f"{checked.steps:,}" in checked.errors[0].cause
    assert max(checked.parts[0].costs, key=lambda cost: cost.own).text == walk
    endless = check(f"count({', '.join(f'c{n} in corners' for n in range(200))})")
    assert (len(endless.errors), endless.steps) == (1, None)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("me.|", Kind.SEAT),
        ("game.current.hand.|", Kind.CARDS),
        ("sum(c in corners where c.|", Kind.CORNER),
        ("sum(c in corners, h in c.hexes: h.|)", Kind.HEX),
        ("sum(c in game.robber.edges: c.|", Kind.EDGE),
        ("sum(x in corners: sum(x in seats: 1) + x.|", Kind.CORNER),
        ("sum(x in corners: sum(x in seats: x.|", Kind.SEAT),
        ("fn f(n, e: edge) = e.|", Kind.EDGE),
        ("let r = game.robber; r.|", Kind.HEX),
        ("1; answer: pays.|", Kind.PAYS),
    ],
)
def test_fields_follow_the_kind(text, kind):
    assert list(completions_at(text)) == list(FIELDS[kind])


def test_every_field_is_offered_where_the_kind_cannot_be_told():
    assert completions_at("if(1, me, nobody).|").keys() == {name for fields in FIELDS.values() for name in fields}


@pytest.mark.parametrize(
    ("text", "name", "is_offered"),
    [
        ("let lead = 1; le|", "lead", True),
        ("let lead = 1; fn f = le|", "lead", False),
        ("le|; let lead = 1", "lead", False),
        ("lat|; fn late = 1", "late", True),
        ("1; robber: vic|", "victim", True),
        ("score: vic|", "victim", False),
        ("sum(site in corners: si|", "site", True),
        ("sum(site in corners: 1) + si|", "site", False),
        ("1; rob|", "robber", True),
        ("1 + rob|", "robber", False),
        ("pips|", "most_pips_one_road_away", True),
    ],
)
def test_names_are_offered_where_they_are_visible(text, name, is_offered):
    assert (name in completions_at(text)) == is_offered


@pytest.mark.parametrize(
    "text", ["# vic|", "1 # me.|", "10|", "1 + 0.|", "let vic|", "fn f(vic|", "game.turn.|", "sum(1 for c|"]
)
def test_nothing_is_offered_where_no_known_name_can_stand(text):
    assert completions_at(text) == {}


def test_a_completion_replaces_the_whole_word():
    completions = complete("1 + victory_pionts + 2", 8)
    assert (completions.start, completions.end, completions.choices[0].name) == (4, 18, "victory_points")
    assert list(completions_at("fn f(c: |")) == list(PARAMETER_KINDS)


def test_completions_are_described_by_the_manual():
    names = completions_at("|")
    assert [
        name for name in (*BUILT_IN_VALUES, "spot", "if", "sum", *list(PARTS)[1:]) if not names[name].description
    ] == []
    assert completions_at("me.|")["points"].description.startswith("buildings and awards")
    assert (names["spot"].suffix, names["city_ready"].suffix, names["score"].suffix) == ("(", "", ": ")


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join), st.integers(0, 60))
@pytest.mark.slow
def test_any_unfinished_text_is_coloured_and_completed(text, caret):
    edges = [edge for start, end, _ in check(text).highlights for edge in (start, end)]
    assert edges == sorted(edges)
    completions = complete(text, caret)
    assert completions.start <= caret <= completions.end


def test_the_manual_is_the_docs_page_and_its_links_stay_inside_it():
    assert manual_text() == (Path(__file__).parents[5] / "docs" / "language.md").read_text("utf-8")
    page = manual_html()
    sections, wanted = (set(re.findall(f'data-{name}="(.*?)"', page)) for name in ("section", "goes-to"))
    assert set() < wanted <= sections
    assert set(re.findall('href="(.*?)"', page)) == {"#/write"}


def test_an_import_reads_any_encoding_that_the_command_line_does(workshop):
    assert workshop.post("/import", content="# é\r\n1".encode("utf-16")).json() == {"text": "# é\n1"}
    refused = workshop.post("/import", content=b"\x89PNG\xff")
    assert (refused.status_code, refused.json()["code"]) == (422, "bot_refused")
    assert workshop.post("/import", content=b"").json()["message"] == "this file is empty"


@pytest.mark.parametrize(
    ("text", "replaced", "first"),
    [("2 * hand|", "hand", "hand"), ("2 * ha|nd", "hand", "hand"), ("2 * cards_in|vp", "cards_in", "cards_in_hand")],
)
def test_a_finished_word_is_kept(text, replaced, first):
    found = complete(plain := text.replace("|", ""), text.index("|"))
    assert (plain[found.start : found.end], found.choices[0].name) == (replaced, first)


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("1 + victory_|points", "1 step"),
        ("1 + + |vp", "1 step"),
        ("me.poi|nts", "no steps"),
        ("m|ax(1, 2)", "1 step, and those of its operands"),
        ("let a = 1 + 2; a|", "1 step to read, and at most 3 steps once"),
        ("fn f(n) = n * n; 1 + f|(2)", "at most 4 steps a call, and those of its arguments"),
        (
            "1 + cou|nt(c in corners)",
            f"at most {catanbot.compile_bot('count(c in corners)').max_steps} steps for this loop",
        ),
        ("sco|re: 1 + 2", "at most 3 steps in all"),
        ("count(c i|n corners)", None),
    ],
)
def test_help_gives_the_cost_of_the_name_at_the_caret(text, cost):
    assert help_at(text.replace("|", ""), text.index("|")).cost == cost


@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8), st.integers(0, 60))
def test_help_takes_any_text(pieces, caret):
    found = help_at(text := " ".join(pieces), caret)
    assert found is None or found.name in text
