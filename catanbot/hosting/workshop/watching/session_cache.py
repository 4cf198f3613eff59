"""Opens viewer sessions on the server's tables and on uploaded records, and caches their timelines."""

import asyncio
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from cachetools import LRUCache

from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.workshop.watching.timeline import Timeline
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot.support.atomic_write import write_file
from catanbot.support.files import BadFile
from catanbot.support.game_files import load_record
from catanbot_runtime.errors import FormatError
from catanbot_runtime.game.record import Record, counted_from_zero

_RECORD_ID = re.compile(r"record-[0-9a-f]{24}")
_CACHED_GAMES = 8


def is_record(game_id: str) -> bool:
    return bool(_RECORD_ID.fullmatch(game_id))


class _Players(msgspec.Struct):
    players: tuple[str, ...] | None


class SessionCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._timelines: LRUCache[str, Timeline] = LRUCache(_CACHED_GAMES)
        self._records: LRUCache[str, ViewerSession] = LRUCache(_CACHED_GAMES)

    def for_table(self, table: Table, viewer: int | None) -> ViewerSession:
        timeline = self._timelines[table.id] = self._timelines.get(table.id) or Timeline(table.setup.new_game())
        timeline.catch_up(table.moves)
        return ViewerSession(timeline, table.setup.player_names(), table, viewer)

    async def for_record(self, record_id: str) -> ViewerSession:
        session = self._records.get(record_id) or await asyncio.to_thread(self._read, record_id)
        self._records[record_id] = session
        return session

    def store_record(self, contents: bytes) -> str:
        """Validates an uploaded record and stores a copy, so that it outlasts a page reload. Returns its id."""
        try:
            text = Record.from_json(contents).to_json()
        except FormatError as error:
            raise ApiError("bad_request", f"this file is not the record of a game: {error}") from None
        record_id = f"record-{hashlib.sha256(text.encode()).hexdigest()[:24]}"
        self._folder.mkdir(exist_ok=True)
        try:
            write_file(self._path(record_id), text)
        except BadFile as error:
            if not self._path(record_id).is_file():  # if it exists, the same record was uploaded before
                raise ApiError("unavailable", f"the record cannot be stored: {error.problem}") from None
        return record_id

    def stored_records(self) -> Iterator[tuple[str, float, tuple[str, ...]]]:
        """Each one's id, the time at which it was first opened, and its players."""
        for path in self._folder.glob("*.json"):
            with suppress(OSError, ValueError):  # the owner may delete or spoil any
                if is_record(path.stem):
                    players = msgspec.json.decode(path.read_bytes(), type=_Players).players
                    yield path.stem, path.stat().st_mtime, players or ()

    def _path(self, record_id: str) -> Path:
        return self._folder / f"{record_id}.json"

    def _read(self, record_id: str) -> ViewerSession:
        try:
            record = counted_from_zero(load_record(str(self._path(record_id))))  # the pages count moves, not plies
        except BadFile:
            raise ApiError("not_found", "the workshop no longer has this record; open its file again") from None
        timeline = Timeline(record.replay(0))
        timeline.catch_up([event.move for event in record.events])
        return ViewerSession(timeline, record.players or [""] * record.settings.seats, opened=record)
