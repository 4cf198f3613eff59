"""The language manual names everything that exists, and what it shows is true."""

import re
from pathlib import Path
from typing import get_args

import pytest

from catanbot_compiler.check.library import library
from catanbot_compiler.check.lints import lint
from catanbot_compiler.diagnostics.errors import Code
from catanbot_compiler.language import builtins
from catanbot_compiler.language.short_names import DEFAULT_SHORT_NAMES
from catanbot_compiler.pipeline import analyse

MANUAL = (Path(__file__).parents[2] / "docs" / "language.md").read_text("utf-8")
FENCES = re.findall(r"^```(\w*)\n(.*?)^```$", MANUAL, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(("language", "text"), FENCES, ids=range(len(FENCES)))
def test_every_example_is_a_whole_bot(language, text):
    assert language == "bot"
    analysis = analyse(text)
    assert "score" in analysis.program.parts
    assert lint(analysis) == []


def test_every_word_of_the_language_is_named():
    words = {
        *builtins.RESERVED,
        *builtins.PRIMITIVES,
        *builtins.WALKS,
        *builtins.PARTS,
        *builtins.PART_VALUES,
        *builtins.PARAMETER_KINDS,
        *(field for fields in builtins.FIELDS.values() for field in fields),
        *get_args(Code),
    }
    assert words - set(re.findall(r"`(\w+)[`(:]", MANUAL)) == set()


@pytest.mark.parametrize("function", library().functions, ids=lambda function: function.name.text)
def test_the_library_is_shown_as_it_is_written(function):
    body = " ".join(library().code[function.body.start : function.body.end].split())
    assert re.search(rf"^\| `{function.name.text}\b.*\| `{re.escape(body)}` \|$", MANUAL, re.MULTILINE)


def test_the_short_names_are_the_default_table():
    rows = re.findall(r"^\| `(\w+)` \| `(\w+)` \| `", MANUAL, re.MULTILINE)
    assert {short: full for full, short in rows} == DEFAULT_SHORT_NAMES


def test_the_quoted_bound():
    ((text, steps),) = re.findall(r"`([^`]+)` alone takes ([\d,]*\d)", MANUAL)
    assert f"{analyse(text).max_steps:,}" == steps
