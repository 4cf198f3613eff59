"""Uploaded bots. A worker process compiles them, and a `BotStore` keeps a limited number."""

import asyncio

from catanbot.formulas.store import BotStore
from catanbot.hosting.server import jobs
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.schemas import StoredBot, Uploaded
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
            if self._count + len(self._compiling) >= self._limit:
                raise ApiError("too_many_bots", f"this server keeps {self._limit:,} bots, and is full")
            self._compiling.add(bot_hash)
        try:
            return Uploaded(bot_hash, await self._workers.run(jobs.put_bot, self.store.path, text))
        except BotError as error:
            raise ApiError("bot_refused", str(error), error.errors) from None
        finally:
            if is_new:
                self._compiling.remove(bot_hash)
                self._count += bot_hash in self.store

    async def get(self, bot_hash: str) -> StoredBot:
        try:
            if self.store._needs_compiling(bot_hash):  # as every bot does after an upgrade
                return StoredBot(bot_hash, *await self._workers.run(jobs.rebuild_bot, self.store.path, bot_hash))
            bot = await asyncio.to_thread(self.store.get, bot_hash)
        except KeyError:
            raise ApiError("not_found", "there is no bot with that hash") from None
        except (BadFile, BotError):
            raise ApiError("damaged", "the stored bot can no longer be loaded; upload it again") from None
        return StoredBot(bot.hash, bot.max_steps, bot.text)
