import codecs
import hashlib

import pytest

from catanbot_compiler.pipeline import analyse
from catanbot_compiler.syntax.source import decode
from tests.compiler.refusing import refusal


def test_the_hash_is_of_the_normalised_text():
    analysis = analyse("\ufeff# one\r\n# two\r1\n")
    assert analysis.text == "# one\n# two\n1\n"
    assert analysis.hash == hashlib.sha256(b"# one\n# two\n1\n").hexdigest()


@pytest.mark.parametrize("text", ["\ufeff\ufeff```\n1", "\ufeff\r\r\n1", " \ufeff1"])
def test_a_bots_own_text_gives_the_same_bot_again(text):
    first = analyse(text)
    assert (analyse(first.text).text, analyse(first.text).hash) == (first.text, first.hash)


def test_lone_surrogates_in_notes_hash_apart():
    assert analyse("1 # \ud800").hash != analyse("1 # \ud801").hash


def test_length_is_counted_after_normalising():
    assert len(analyse("\ufeff1" + "\r\n" * 7999).text) == 8000
    assert refusal("1" + "\r\n" * 8000).code == "too_long"


@pytest.mark.parametrize("blank", "\t\n\v\f \x85\xa0\u1680\u2000\u200a\u200b\u2028\u2029\u202f\u205f\u3000\ufeff")
def test_blanks_may_stand_between_any_tokens(blank):
    tokens = ["score", ":", "-", "-", "me", ".", "hand", "[", "ore", "]", "+", "abs", "(", "1", ")", ";"]
    assert analyse(blank.join(tokens)).max_steps == 7


def test_brackets_of_both_shapes_count_toward_the_depth():
    assert refusal("(" * 16 + "me.hand[ore]" + ")" * 16).offset == 23


def test_closers_earn_no_extra_depth():
    assert refusal(")" * 5 + "(" * 17).code == "too_deep"


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_every_encoding_gives_the_same_bot(mark, encoding):
    text = "# café 🎲\nscore: 1"
    assert analyse(decode(mark + text.encode(encoding))).text == text


def test_other_bytes_are_accepted_in_a_note():
    assert decode("# café\n1".encode("latin-1")) == "# caf\ufffd\n1"


@pytest.mark.parametrize("data", [b"# \xe9\r\n1 \x96 2", codecs.BOM_UTF16_LE + "# a\n1 ".encode("utf-16-le") + b"2"])
def test_other_bytes_are_refused_elsewhere(data):
    error = refusal(decode(data))
    assert (error.code, error.line, error.column) == ("syntax", 2, 3)
    assert "not UTF-8 text, nor UTF-16" in error.message


def test_a_binary_file_is_refused_for_its_bytes_and_not_for_its_length_or_brackets():
    assert "not UTF-8 text" in refusal(decode(b"PK\x03\x04" + b"(\xff" * 9000)).message


def test_utf_16_without_its_mark_is_named():
    assert "UTF-16" in refusal(decode("score: 1".encode("utf-16-le"))).message
