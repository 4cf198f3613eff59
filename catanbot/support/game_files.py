"""Reading views and records from JSON files."""

from catanbot.support.files import as_bad_file, read_file
from catanbot_runtime.formats.codec import holds_record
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
        data = read_file(path, "view or record", most_megabytes=_RECORD_MEGABYTES)
        return (Record if holds_record(data) else View).from_json(data)
