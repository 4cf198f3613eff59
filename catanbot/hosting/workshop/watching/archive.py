"""Finds a game by its id: a table of the server's, or a record that the owner has opened."""

import asyncio
import hashlib
import re
from pathlib import Path

from cachetools import LRUCache

from catanbot.hosting.server.errors import Problem
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.workshop.watching.timeline import Reel
from catanbot.hosting.workshop.watching.viewer import Sitting
from catanbot.support.files import BadFile, load_record, write_new
from catanbot_runtime.errors import FormatError
from catanbot_runtime.game.record import Record

_RECORD_ID = re.compile(r"record-[0-9a-f]{24}")
_GAMES_AT_HAND = 8


def is_record(game_id: str) -> bool:
    return bool(_RECORD_ID.fullmatch(game_id))


class Archive:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._reels: LRUCache[str, Reel] = LRUCache(_GAMES_AT_HAND)
        self._records: LRUCache[str, Sitting] = LRUCache(_GAMES_AT_HAND)

    def at_table(self, table: Table, viewer: int | None) -> Sitting:
        reel = self._reels[table.id] = self._reels.get(table.id) or Reel(table.setup.new_game())
        reel.catch_up(table.moves)
        return Sitting(reel, table.setup.player_names(), table, viewer)

    async def of_record(self, record_id: str) -> Sitting:
        sitting = self._records.get(record_id) or await asyncio.to_thread(self._read, record_id)
        self._records[record_id] = sitting
        return sitting

    def keep(self, contents: bytes) -> str:
        """Check a record and store a copy, so that a reload finds it. Gives its id."""
        try:
            text = Record.from_json(contents).to_json()
        except FormatError as error:
            raise Problem("bad_request", f"this file is not the record of a game: {error}") from None
        record_id = f"record-{hashlib.sha256(text.encode()).hexdigest()[:24]}"
        self._folder.mkdir(exist_ok=True)
        try:
            write_new(self._path(record_id), text)
        except BadFile as problem:
            if not self._path(record_id).is_file():  # or else it has been opened before
                raise Problem("unavailable", f"the record cannot be stored: {problem.problem}") from None
        return record_id

    def _path(self, record_id: str) -> Path:
        return self._folder / f"{record_id}.json"

    def _read(self, record_id: str) -> Sitting:
        try:
            record = load_record(str(self._path(record_id)))
        except BadFile:
            raise Problem("not_found", "the workshop no longer has this record; open its file again") from None
        reel = Reel(record.replay(0))
        reel.catch_up([event.move for event in record.events])
        return Sitting(reel, record.players or [""] * record.settings.seats)
