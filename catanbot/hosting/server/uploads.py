"""Uploaded bots. A worker process compiles them, and a `BotStore` keeps a limited number."""

import asyncio
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from catanbot.formulas.store import BotStore
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.logs import log
from catanbot.hosting.server.metrics import Metrics
from catanbot.hosting.server.schemas import BotPage, BotWarning, ListedBot, Mistake, StoredBot, Uploaded
from catanbot.hosting.server.work import jobs
from catanbot.hosting.server.work.scheduler import Owner
from catanbot.hosting.server.work.workers import Workers
from catanbot.support.files import BadFile
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.syntax.source import normalise, text_hash

T = TypeVar("T")

DAMAGED = "the stored text of this bot is damaged; upload it again"
# The mistakes would quote the text, so they go only to someone who has it.
NOW_REFUSED = "this release of catanbot refuses the stored bot; upload its text again to see why"

_SECONDS_PER_CHARACTER = 1e-4  # to compile, at about the worst


class Uploads:
    def __init__(self, store: BotStore, workers: Workers, metrics: Metrics, *, limit: int) -> None:
        self.store, self._workers, self._metrics, self._limit = store, workers, metrics, limit
        self._count = len(store)  # counting reads the whole folder
        self._compiling: set[str] = set()

    async def put(self, text: str, client: str) -> Uploaded:
        bot_hash = text_hash(normalise(text))
        is_new = bot_hash not in self._compiling and bot_hash not in self.store
        if is_new:
            if self._is_full() and not self._compiling:
                self._count = len(self.store)  # another program may have deleted some
            if self._is_full():
                raise ApiError("too_many_bots", f"this server keeps {self._limit:,} bots, and is full")
            self._compiling.add(bot_hash)
        try:
            max_steps, depth, warnings = await self._compile(client, bot_hash, len(text), jobs.put_bot, text)
            self.store._mark_used(bot_hash)
            log.info({"event": "bot_uploaded", "bot": bot_hash, "client": client})
            return Uploaded(bot_hash, max_steps, depth, msgspec.convert(warnings, list[BotWarning]))
        except BotError as error:
            raise ApiError("bot_refused", str(error), error.errors) from None
        finally:
            if is_new:
                self._compiling.remove(bot_hash)
                self._count += bot_hash in self.store

    async def get(self, bot_hash: str, client: str) -> StoredBot:
        """For the operator alone. Gives the text even of a bot that is now refused, so that it can be mended."""
        try:
            text = await asyncio.to_thread(self.store.text, bot_hash)
            try:
                max_steps, depth = await self.load(bot_hash, client)
            except BotError as error:
                return StoredBot(bot_hash, None, text, None, msgspec.convert(error.to_dict()["errors"], list[Mistake]))
        except KeyError:
            raise ApiError("not_found", "there is no bot with that hash") from None
        except BadFile:
            raise ApiError("damaged", DAMAGED) from None
        return StoredBot(bot_hash, max_steps, text, depth, [])

    async def load(self, bot_hash: str, client: str) -> tuple[int, int]:
        """The bot's `max_steps` and depth. Raises as `BotStore.get` does."""
        if self.store._needs_compiling(bot_hash):  # as every bot does after an upgrade
            return await self._compile(client, bot_hash, len(self.store.text(bot_hash)), jobs.rebuild_bot, bot_hash)
        bot = await asyncio.to_thread(self.store.get, bot_hash)
        return bot.max_steps, bot.depth

    async def page(self, after: str, limit: int) -> BotPage:
        hashes = await asyncio.to_thread(list, self.store)
        rest = hashes[bisect_right(hashes, after) :]
        bots = [ListedBot(each, used_at) for each in rest[:limit] if (used_at := self.store._used_at(each)) is not None]
        return BotPage(bots, next=rest[limit - 1] if len(rest) > limit else None)

    async def delete(self, bot_hash: str, reason: str) -> None:
        try:
            await asyncio.to_thread(self.store.delete, bot_hash)
        except KeyError:
            raise ApiError("not_found", "there is no bot with that hash") from None
        self._count = max(0, self._count - 1)
        log.info({"event": "bot_deleted", "bot": bot_hash, "reason": reason})

    async def delete_unused(self, *, since: float) -> None:
        def is_unused(bot_hash: str) -> bool:
            used_at = self.store._used_at(bot_hash)
            return used_at is not None and used_at < since

        for bot_hash in await asyncio.to_thread(lambda: list(filter(is_unused, self.store))):
            if is_unused(bot_hash):  # asked again, since the deletions before it took time
                with suppress(ApiError):
                    await self.delete(bot_hash, "retention")

    async def _compile(self, client: str, bot_hash: str, length: int, job: Callable[[Path, str], T], source: str) -> T:
        owner = Owner("compile", client, bot_hash, guess=length * _SECONDS_PER_CHARACTER)
        try:
            result = await self._workers.run(owner, job, self.store.path, source)
        except BotError:
            self._metrics.compiles.labels("refused").inc()
            raise
        self._metrics.compiles.labels("accepted").inc()
        return result

    def _is_full(self) -> bool:
        return self._count + len(self._compiling) >= self._limit
