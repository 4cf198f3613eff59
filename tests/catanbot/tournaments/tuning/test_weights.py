"""Finding a bot's numbers, and writing others in their places."""

from pathlib import Path
from random import Random

import pytest

import catanbot
from catanbot.tournaments.tuning.rewriting import in_encoding_of, rewrite
from catanbot.tournaments.tuning.weights import changes_between, find_weights
from catanbot_compiler.syntax.source import decode, normalise

BOTS = sorted((Path(__file__).parents[3] / "conformance" / "bots").glob("*.bot"))


def values_in(text):
    return [weight.value for weight in find_weights(text)]


def rewritten(text, *values):
    return rewrite(text, find_weights(text), values).text


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("100 * vp + hand * .5 - 4 * over_seven + 7", [100, 0.5, -4]),
        ("2 * vp * 3 + hand / 8 + 6 / hand + (-1) * spots", [2, 6, -1]),
        ("let w = 5; let cap = 7; w * min(hand, cap) + w * vp  # 9 * this", [5]),
        ("fn f(x) = 0 * x; score: f(vp); robber: 3 * default", [0, 3]),
        ("if(hand, 4, if(vp > 2, 6, 0)) * vp + 2 * if(hand, 1, 3) + hand / (vp + 5.5)", [4, 6, 2, 3, 5.5]),
        ("vp * 2 - 170 + if(hand > 30, 50, 7) + max(hand - 7, 0) / 36", [2, -170, 50]),
        ("9 * vp\n + 2 * min(hand, 7)  # cards, @tune\n + 3 * spots  # tune later, me@tune", [2, 7]),
    ],
)
def test_weights_are_tuned_unless_lines_are_marked(text, values):
    assert values_in(text) == values


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("vp + 1", "no multiplier"),
        ("# @tune\n2 * vp", "line 1 has no"),
        ("+".join(["2*vp"] * 1001), "the most is 1,000"),
    ],
    ids=lambda text: text[:20],
)
def test_nothing_to_tune_is_explained(text, complaint):
    with pytest.raises(ValueError, match=complaint):
        find_weights(text)


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("1 * vp  +  2 * hand # 3", (1.23456e-7, 9.876e21), "0.000000123 * vp  +  9880000000000000000000 * hand # 3"),
        ("1 * vp + 2 * hand - 3 * spots", (-1.5, -2, 3), "-1.5 * vp - 2 * hand + 3 * spots"),
        ("-1 * vp + hand * -2 - -3 * spots", (1, 0.0, 3), "1 * vp + hand * 0 - 3 * spots"),
        ("1.23450 * vp + hand*2", (1.2345, -20), "1.23450 * vp + hand*-20"),
        ("vp / (hand + 5.5) - 170 + 90", (6, -12, 80), "vp / (hand + 6.0) - 12.0 + 80"),
        ("count(s in seats where-1*s.points)", (2,), "count(s in seats where 2*s.points)"),
    ],
)
def test_only_the_numbers_and_their_signs_change(text, values, expected):
    assert rewritten(text, *values) == expected


@pytest.mark.parametrize(
    ("room", "code"),
    [(6, "1.23*vp+45.7*hand"), (3, "1.2*vp+46*hand"), (1, "1*vp+50*hand"), (0, "1*vp+2*hand")],
)
def test_a_bot_at_the_length_limit_gives_up_digits_and_then_changes(room, code):
    text = "1*vp+2*hand #".ljust(8000 - room, "x")
    assert rewritten(text, 1.234, 45.67).startswith(f"{code} #")


def test_a_number_too_large_to_write_is_left_as_it_was():
    assert rewritten("1 * vp + 2 * hand", float("inf"), 3) == "1 * vp + 3 * hand"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_line_ends_and_the_encoding_are_kept(encoding):
    layout = "\ufeff{} * vp  # é 1\r\n\t+ {} * hand\r```\n"
    original = layout.format(1, 2).encode(encoding)
    tuned = rewritten(normalise(decode(original)), 10, 0.25)
    assert in_encoding_of(original, tuned, 1) == layout.format(10, 0.25).encode(encoding)


def test_a_note_that_is_not_text_is_kept():
    original = b"1 * vp # caf\xe9\n"
    assert in_encoding_of(original, rewritten(decode(original), 2), 1) == b"2 * vp # caf\xe9\n"


@pytest.mark.slow
def test_real_bots_stay_legal_and_read_back_as_written():
    generator, texts = Random(1), [normalise(decode(path.read_bytes())) for path in BOTS[::4]]
    tunable = [text for text in texts if "*" in text]
    assert len(tunable) > 5
    for text in tunable:
        weights = find_weights(text)
        tuned = rewrite(text, weights, [generator.uniform(-1, 1) * 10 ** generator.randint(-6, 6) for _ in weights])
        assert values_in(catanbot.compile_bot(tuned.text).text) == tuned.values != values_in(text)
        found = [(change.context, change.old, change.new) for change in changes_between(text, tuned.text)]
        assert found == [(each.context, each.value, new) for each, new in zip(weights, tuned.values, strict=True)]


@pytest.mark.parametrize("values", [(7, 8, 9, 6), (-7, -8, -9, -6), (2, -3, -4, 6)])
def test_changes_are_read_back_with_their_signs(values):
    text = "2 * vp - -3 * hand - 4 * vp + sum(s in rivals where.5 * s.points > 1: 1)  # 9 * x"
    changes = changes_between(text, rewritten(text, *values))
    assert [(change.old, change.new) for change in changes] == list(zip((2, -3, -4, 0.5), values, strict=True))
