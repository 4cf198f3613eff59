"""Finds a game by its id: a table of the server's, or a record that the owner has opened."""

import asyncio
import hashlib
import re
from pathlib import Path

from cachetools import LRUCache

from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.workshop.watching.timeline import Timeline
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot.support.atomic_write import write_file
from catanbot.support.files import BadFile
from catanbot.support.game_files import load_record
from catanbot_runtime.errors import FormatError
from catanbot_runtime.game.record import Record

_RECORD_ID = re.compile(r"record-[0-9a-f]{24}")
_GAMES_AT_HAND = 8


def is_record(game_id: str) -> bool:
    return bool(_RECORD_ID.fullmatch(game_id))


class Archive:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._reels: LRUCache[str, Timeline] = LRUCache(_GAMES_AT_HAND)
        self._records: LRUCache[str, ViewerSession] = LRUCache(_GAMES_AT_HAND)

    def at_table(self, table: Table, viewer: int | None) -> ViewerSession:
        timeline = self._reels[table.id] = self._reels.get(table.id) or Timeline(table.setup.new_game())
        timeline.catch_up(table.moves)
        return ViewerSession(timeline, table.setup.player_names(), table, viewer)

    async def of_record(self, record_id: str) -> ViewerSession:
        session = self._records.get(record_id) or await asyncio.to_thread(self._read, record_id)
        self._records[record_id] = session
        return session

    def keep(self, contents: bytes) -> str:
        """Check a record and store a copy, so that a reload finds it. Gives its id."""
        try:
            text = Record.from_json(contents).to_json()
        except FormatError as error:
            raise ApiError("bad_request", f"this file is not the record of a game: {error}") from None
        record_id = f"record-{hashlib.sha256(text.encode()).hexdigest()[:24]}"
        self._folder.mkdir(exist_ok=True)
        try:
            write_file(self._path(record_id), text)
        except BadFile as problem:
            if not self._path(record_id).is_file():  # or else it has been opened before
                raise ApiError("unavailable", f"the record cannot be stored: {problem.problem}") from None
        return record_id

    def _path(self, record_id: str) -> Path:
        return self._folder / f"{record_id}.json"

    def _read(self, record_id: str) -> ViewerSession:
        try:
            record = load_record(str(self._path(record_id)))
        except BadFile:
            raise ApiError("not_found", "the workshop no longer has this record; open its file again") from None
        timeline = Timeline(record.replay(0))
        timeline.catch_up([event.move for event in record.events])
        return ViewerSession(timeline, record.players or [""] * record.settings.seats)
