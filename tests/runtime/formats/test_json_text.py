"""Views and records as people save, paste and edit them."""

import json
import pickle

import pytest

from catanbot import FormatError, Game, Record, View

VIEW = Game(2, seed=1).view(1)
RECORD = Game(2, seed=1).record(["Zoë B\xa0", '"```\\'])
TEXT = json.dumps(json.loads(VIEW.to_json()), indent=1)

SAVINGS = {
    "CRLF and a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "two marks": lambda text: f"\ufeff{text}".encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "UTF-16 and a one-byte line end": lambda text: text.encode("utf-16") + b"\n",
    "odd spaces": lambda text: text.replace("\n ", "\n\xa0\u2003\u200b\u3000\f").replace(": ", ":\u202f"),
    "a chat's fence": lambda text: f"\ufeff```json\r\n{text}\r\n```\r\n",
}


def refusal(data):
    with pytest.raises(FormatError) as caught:
        View.from_json(data)
    return str(caught.value)


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
@pytest.mark.parametrize("value", [VIEW, RECORD], ids=["view", "record"])
def test_it_reads_as_the_clean_file_does(value, save):
    text = json.dumps(json.loads(value.to_json()), indent=1, ensure_ascii=False)
    assert type(value).from_json(save(text)) == value


def test_a_code_page_in_a_name_costs_only_its_letters():
    record = Record.from_json(RECORD.to_json().encode("cp1252"))
    assert (record.players[0], record.board) == ("Zo\ufffd B\ufffd", RECORD.board)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"seat": 1', "'seat': 1", "line 3, column 2: object keys must be strings"),
        ('"seat": 1', "“seat”: 1", "line 3, column 2: object keys must be strings"),
        ('"seat": 1,', '"seat": 1, // me', "line 3, column 13: object keys must be strings"),
        ('"seat": 1,', '"seat": 1', "line 4, column 2: expected ',' or '}'"),
        ('"seat": 1', '"sëat": NaN', "line 3, column 10: invalid character"),
        ('"seat": 1', '"seat": None', "line 3, column 10: invalid character"),
        ('"seat": 1', '"seat": [1,\n]', "line 4, column 1: trailing comma in array"),
        ('"seat": 1,', '"seat": 1}\n{', "line 4, column 2: trailing characters"),
        ('"seat": 1,', "\0\0\0", "line 3, column 2: object keys must be strings"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_slip_is_placed_and_named(old, new, message, line_end):
    spoilt = TEXT.replace(old, new, 1).replace("\n", line_end)
    assert refusal(spoilt).startswith(f"the view is not valid JSON: {message}")


def test_a_code_page_outside_a_name_is_placed():
    assert "line 2, column 11: invalid character" in refusal(TEXT.replace(": ", ":\xa0").encode("cp1252"))


def test_a_lone_surrogate_is_refused():
    assert "a lone surrogate" in refusal(TEXT.replace('"seat"', '"\ud800"', 1))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_truncation_says_so(encoding):
    data = RECORD.to_json().encode(encoding)
    for length in range(4, len(data)):
        with pytest.raises(
            FormatError, match=r"the record is not valid JSON: line 1, column \d+: input data was truncated"
        ):
            Record.from_json(data[:length])


@pytest.mark.parametrize("data", ["", " \r\n", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_says_so(data):
    assert refusal(data).endswith("it is empty")


def test_other_json_is_not_taken_for_a_view():
    assert "this JSON is not a view" in refusal('{"seed": "1", "games": 20}')


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ('"robber":', '"robber": 0, "robber":', "robber"),
        ('"robber":', '"\\u0072obber": 0, "robber":', "robber"),
        ('"cards": 0', '"cards": 0, "cards": 0', "seats[0].cards"),
    ],
)
def test_a_field_given_twice_is_ambiguous(old, new, field):
    assert refusal(TEXT.replace(old, new, 1)).startswith(f"{field}: it is given twice")


@pytest.mark.parametrize(
    "name", ["\x1b[2J\n\x7f", "\0" * 900, " - at `$" + "x" * 9000], ids=["escape", "zeros", "long"]
)
def test_a_message_is_one_short_printable_line_whatever_it_quotes(name):
    message = refusal(json.dumps({"format": 1, name: 0}))
    assert message.isprintable()
    assert len(message) <= 500
    assert str(pickle.loads(pickle.dumps(FormatError(message)))) == message
