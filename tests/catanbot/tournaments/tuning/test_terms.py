from pathlib import Path

import pytest

import catanbot
from catanbot.tournaments.tuning.terms import find_terms, without
from tests.support.cli import run

TEXT = """let base = vp + 2 * hand; let spot_of_mine = max(c in corners: spot(c));
score: if(game.setup, 3 * (spot_of_mine - 1), base  # a note
  - (over_seven + 1));
answer: default"""


def found(text, everywhere=False):
    return [(term.within, term.text) for term in find_terms(text, None, everywhere=everywhere)]


def test_terms_are_found_in_branches_and_factors_and_a_part_may_be_one():
    in_parts = [("score", text) for text in ("spot_of_mine", "- 1", "base", "- (over_seven + 1)")]
    assert found(TEXT) == [*in_parts, ("answer", "default")]
    assert found(TEXT, everywhere=True) == [("base", "vp"), ("base", "2 * hand"), *found(TEXT)]


def test_a_terms_steps_include_the_lets_that_only_it_needs():
    dear = find_terms(TEXT, None, everywhere=False)[0]
    assert without(TEXT, dear) == TEXT.replace("(spot_of_mine", "(0")
    saved = catanbot.compile_bot(TEXT).max_steps - catanbot.compile_bot(without(TEXT, dear)).max_steps
    assert dear.steps - 2 == saved > 80  # the 0 and its operator are left
    assert (dear.line, dear.column) == (2, 28)


@pytest.mark.parametrize(("text", "term"), [("vp{}", " + hand"), ("fn f = vp{}; f * f", " - 8 * resource_types")])
def test_a_terms_steps_are_what_deleting_it_saves(text, term):
    whole, rest = text.format(term), text.format("")
    found = next(each for each in find_terms(whole, None, everywhere=True) if term.endswith(each.text))
    assert found.steps == catanbot.compile_bot(whole).max_steps - catanbot.compile_bot(rest).max_steps


@pytest.mark.slow
@pytest.mark.parametrize("against", [(), "novice"])
def test_a_vital_term_helps_a_harmful_one_hurts_and_an_idle_one_does_neither(against):
    text = "100 * vp + 300 * production + 0 * hand + 3 * best_spot + next_spot + 20 * progress - 200 * (hand > 2)"
    ablation = catanbot.ablate(catanbot.compile_bot(text), against=against, games=100, max_turns=300, seed=1, workers=1)
    worths = {term.text: term.worth for term in ablation.terms}
    assert worths["300 * production"].low > 0 > worths["- 200 * (hand > 2)"].high
    assert worths["0 * hand"].low < 0 < worths["0 * hand"].high
    assert [worth.value for worth in worths.values()] == sorted((each.value for each in worths.values()), reverse=True)


@pytest.mark.parametrize(
    ("bot", "status", "complaint"), [("house", 2, "not a formula"), ("one.bot", 1, "no terms"), (".", 1, "folder")]
)
def test_mistakes_get_a_message(bot, status, complaint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("one.bot").write_text("2 * victory_points")
    assert complaint in run("terms", bot, status=status).stderr
