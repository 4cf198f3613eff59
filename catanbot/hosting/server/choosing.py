"""Moves that the server gives and does not play: for a host's own position, and as a hint."""

from catanbot.formulas.store import BotStore
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.logs import log
from catanbot.hosting.server.policies import PolicyCatalogue
from catanbot.hosting.server.schemas import MAX_NAME_LENGTH, BotSeat, ChooseRequest, Chosen, Hint, PolicySeat
from catanbot.hosting.server.uploads import DAMAGED, NOW_REFUSED
from catanbot.hosting.server.work.jobs import StoredPlayer
from catanbot.hosting.server.work.scheduler import Owner
from catanbot.hosting.server.work.thinking import Thinker, Thinking
from catanbot.players.agents.forfeit import AgentError
from catanbot.players.shipped.levels import LEVELS, level_for
from catanbot.players.spec import PlayerSpec
from catanbot.support.files import BadFile
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS

_ANY_TABLE = tuple(range(MIN_SEATS, MAX_SEATS + 1))
_UNKNOWN = "this server has no bot with that hash; upload it, and ask again"


class Chooser:
    def __init__(self, catalogue: PolicyCatalogue, store: BotStore, thinking: Thinking) -> None:
        self._catalogue, self._store, self._thinking = catalogue, store, thinking
        self._hinter = PlayerSpec.registered(level_for(LEVELS[-1]))

    async def choose(self, name: str, asked: ChooseRequest, client: str) -> Chosen:
        """`name` is an uploaded bot's hash, a policy or a level."""
        player, table_sizes = self._stored(name, asked) if len(name) > MAX_NAME_LENGTH else self._offered(name, asked)
        owner = Owner("choose", client, name, (asked.depth, asked.think_longer, asked.ranked))
        seed, view_json = int(asked.seed), bytes(asked.view)
        try:
            return await self._thinking.choose(owner, player, seed, view_json, table_sizes, ranked=asked.ranked)
        except KeyError:
            raise ApiError("unknown_bot", _UNKNOWN) from None
        except BadFile:
            raise ApiError("unknown_bot", DAMAGED) from None
        except BotError:
            raise ApiError("bot_refused", NOW_REFUSED) from None
        except AgentError as error:  # its detail may quote the position
            log.error({"event": "player_failed", "player": name, "cause": error.cause})
            raise ApiError("internal", f"{name} failed on this position") from None

    async def hint(self, table: Table, seat: int, client: str) -> Hint:
        """What `catanbot.hint` gives. It comes from the seat's view alone, so it cannot leak a secret."""
        view = table.pending_view(seat)
        index = await self._thinking.decide(Owner("hint", client, table.id), self._hinter, 0, view)
        assert view.decision is not None
        assert isinstance(index, int)
        option = view.decision.options[index]
        return Hint(view.ply, index, option, str(option))

    def _stored(self, bot_hash: str, asked: ChooseRequest) -> tuple[Thinker, tuple[int, ...]]:
        if bot_hash not in self._store:
            raise ApiError("unknown_bot", _UNKNOWN)
        self._store._mark_used(bot_hash)
        seat = BotSeat(bot_hash, asked.depth, bool(asked.think_longer), bool(asked.guard))
        return StoredPlayer(self._store.path, seat), _ANY_TABLE

    def _offered(self, name: str, asked: ChooseRequest) -> tuple[Thinker, tuple[int, ...]]:
        try:
            entry = self._catalogue.find(name)
        except ValueError as error:
            raise ApiError("not_found", str(error)) from None
        if self._catalogue.is_agent(PolicySeat(entry.name)):
            raise ApiError("bad_player", f"{name} is an outside program, which plays only at a table")
        if entry.text is None and (asked.depth or asked.think_longer):
            raise ApiError("bad_player", f"{name} is not a formula, so it takes no depth or think_longer")
        think_longer = None if entry.text is None else asked.think_longer
        given = {"depth": asked.depth, "think_longer": think_longer, "guard": asked.guard}
        settings = {setting: value for setting, value in given.items() if value is not None}
        return PlayerSpec.of(entry.name, entry, settings), entry.seats
