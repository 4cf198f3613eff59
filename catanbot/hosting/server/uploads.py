"""Uploaded bots. A worker process compiles them, and a `BotStore` keeps a limited number."""

import asyncio

import msgspec

from catanbot.formulas.store import BotStore
from catanbot.hosting.server import jobs
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.schemas import BotWarning, Mistake, StoredBot, Uploaded
from catanbot.hosting.server.workers import Workers
from catanbot.support.files import BadFile
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.syntax.source import normalise, text_hash


class Uploads:
    def __init__(self, store: BotStore, workers: Workers, *, limit: int) -> None:
        self.store, self._workers, self._limit = store, workers, limit
        self._count = len(store)  # counting reads the whole folder
        self._compiling: set[str] = set()

    async def put(self, text: str) -> Uploaded:
        bot_hash = text_hash(normalise(text))
        is_new = bot_hash not in self._compiling and bot_hash not in self.store
        if is_new:
            if self._is_full() and not self._compiling:
                self._count = len(self.store)  # the operator may have deleted some
            if self._is_full():
                raise ApiError("too_many_bots", f"this server keeps {self._limit:,} bots, and is full")
            self._compiling.add(bot_hash)
        try:
            max_steps, depth, warnings = await self._workers.run(jobs.put_bot, self.store.path, text)
            return Uploaded(bot_hash, max_steps, depth, msgspec.convert(warnings, list[BotWarning]))
        except BotError as error:
            raise ApiError("bot_refused", str(error), error.errors) from None
        finally:
            if is_new:
                self._compiling.remove(bot_hash)
                self._count += bot_hash in self.store

    async def get(self, bot_hash: str) -> StoredBot:
        """Gives the text even of a bot that is now refused, so that its owner can mend it."""
        try:
            text = await asyncio.to_thread(self.store.text, bot_hash)
            try:
                max_steps, depth = await self.load(bot_hash)
            except BotError as error:
                return StoredBot(bot_hash, None, text, None, msgspec.convert(error.to_dict()["errors"], list[Mistake]))
        except KeyError:
            raise ApiError("not_found", "there is no bot with that hash") from None
        except BadFile:
            raise ApiError("damaged", "the stored text of this bot is damaged; upload it again") from None
        return StoredBot(bot_hash, max_steps, text, depth, [])

    async def load(self, bot_hash: str) -> tuple[int, int]:
        """The bot's `max_steps` and depth. Raises as `BotStore.get` does."""
        if self.store._needs_compiling(bot_hash):  # as every bot does after an upgrade
            return await self._workers.run(jobs.rebuild_bot, self.store.path, bot_hash)
        bot = await asyncio.to_thread(self.store.get, bot_hash)
        return bot.max_steps, bot.depth

    def _is_full(self) -> bool:
        return self._count + len(self._compiling) >= self._limit
