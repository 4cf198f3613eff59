"""Whatever the text, the front end gives an analysis or a refusal that can be shown."""

import re
import time
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catanbot import compile_bot
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.language.builtins import FIELDS, PART_VALUES, PARTS, PRIMITIVES, RESERVED, WALKS
from catanbot_compiler.language.prices import MAX_STEPS
from catanbot_compiler.pipeline import analyse
from catanbot_compiler.syntax.source import decode, normalise
from tests.compiler.diagnostics.mistakes import BY_CODE, MARK
from tests.compiler.refusing import assert_fix_works
from tests.support import conformance

FIELD_NAMES = {field for fields in FIELDS.values() for field in fields}
WORDS = sorted({*RESERVED, *PARTS, *PART_VALUES, *PRIMITIVES, *WALKS, *FIELD_NAMES, "c", "spot", "vp", "for", "else"})
SIGNS = [*"()[]{},:;.=<>+-*/^%?!&|#'\n", "==", "&&", "//", "=>", "```", "1", ".5", "1e9"]
SAMPLES = [text for text in conformance.bots().values() if len(text) < 700]
SAMPLES += [text.replace(MARK, "") for texts in BY_CODE.values() for text in texts.values()]

tokens = st.sampled_from(WORDS) | st.sampled_from(SIGNS)
repeatable = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@st.composite
def mutants(draw):
    pieces = re.findall(r"\w+|\s+|.", draw(st.sampled_from(SAMPLES)))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(pieces)))
        pieces[start : start + draw(st.integers(0, 2))] = draw(st.lists(tokens, max_size=2))
    return "".join(pieces)


def assert_accepted_or_refused(text):
    try:
        steps = analyse(text).max_steps
    except BotError as error:
        offsets, report = [each.offset for each in error.errors], error.render()
        if error.edit:
            assert_fix_works(error)
    else:
        assert 1 <= steps <= MAX_STEPS
        return
    assert offsets == sorted(offsets)
    assert 0 <= offsets[0] <= offsets[-1] <= len(normalise(text))
    assert report.replace("\n", "").isprintable()


@repeatable
@given(st.text(st.characters(exclude_categories=())) | st.lists(tokens).map(" ".join))
def test_arbitrary_text(text):
    assert_accepted_or_refused(text)


@repeatable
@given(mutants())
def test_mutated_bots(text):
    assert_accepted_or_refused(text)


@repeatable
@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"1 #"]), st.binary())
def test_arbitrary_files(start, data):
    assert_accepted_or_refused(decode(start + data))


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "me" + ".a" * 3999,
        "me.hand" + "[ore]" * 1598,
        "a" * 3990 + " + " + "a" * 3989 + "b",
        "1 && " * 1600,
        "".join(f"fn f{n} = {'+'.join(f'f{m}' for m in range(24))};" for n in range(24)) + "1",
    ],
    ids=["fields", "subscripts", "long names", "foreign operators", "every cycle"],
)
def test_extreme_texts(text):
    assert_accepted_or_refused(text)


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        (Path(__file__).parents[1] / "faults" / "slow-compile.bot").read_text("utf-8"),
        "1+" * 3950 + "1 && !a && !a && !a && !a && !a && !a && !a",
        "and(" + "1,05," * 1590 + "1)",
        "vp; robber: " + "+".join(["vp"] * 2600),
        "#" + "\v1" * 3990,
        "```\n" * 1990 + "a b c",
        "1" + " 1" * 3990,
        "a-" * 3990 + "a",
        "# catanbot" + " " * 7900 + "x\n1",
    ],
    ids=["dear", "many fixes", "commas", "dead terms", "soft breaks", "fences", "digits", "hyphens", "long note"],
)
def test_no_text_takes_two_seconds(text):
    start = time.process_time()
    with suppress(BotError):
        [warning.render() for warning in compile_bot(text).warnings]
    assert time.process_time() - start < 2


def test_the_deepest_bot_compiles_on_a_deep_stack():
    body = "f0"
    for _ in range(16):
        body = f"1 < 1 + 1 * -any(a in resources, b in resources where {body}: 1)"
    chain = "".join(f"fn f{n} = f{n + 1};" for n in range(22))

    def descend(frames):
        return descend(frames - 1) if frames else analyse(f"{chain} fn f22 = 1; fn deep = {body}; 1")

    assert descend(300).max_steps == 1
