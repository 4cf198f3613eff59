"""Reading views, records and boards from files."""

from catanbot.support.files import as_bad_file, read_file
from catanbot_runtime.formats.board_line import read_board_line, write_board_line
from catanbot_runtime.formats.codec import holds_record
from catanbot_runtime.formats.json_text import json_text
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.view import View

_VIEW_MEGABYTES = 1
# Six random players who reach the limit of 1,000 turns, with two offers in each, take 1.8 MB. A usual game takes 0.04.
_RECORD_MEGABYTES = 3


def load_view(path: str) -> View:
    with as_bad_file(path):
        return View.from_json(read_file(path, "view", most_megabytes=_VIEW_MEGABYTES))


def load_record(path: str) -> Record:
    with as_bad_file(path):
        return Record.from_json(read_file(path, "record", most_megabytes=_RECORD_MEGABYTES))


def load_view_or_record(path: str) -> View | Record:
    with as_bad_file(path):
        return _view_or_record(read_file(path, "view or record", most_megabytes=_RECORD_MEGABYTES))


def load_board_line(path: str) -> str:
    """The canonical line of the board in a file, which holds a line, a view or a record."""
    with as_bad_file(path):
        data = read_file(path, "board, view or record", most_megabytes=_RECORD_MEGABYTES)
        if (text := json_text(data)).lstrip().startswith("{"):
            source = _view_or_record(data)
            text = write_board_line(source.board if isinstance(source, Record) else source.position.board_state.board)
        return write_board_line(read_board_line(text))


def _view_or_record(data: bytes) -> View | Record:
    return (Record if holds_record(data) else View).from_json(data)
