"""Who is in a league: joining, new versions, retiring, and finding a member by name."""

import re
from collections import defaultdict
from typing import Literal

from msgspec import Struct

from catanbot.formulas.copies import code_of
from catanbot.leagues.store import ANCHOR, LeagueFile, Member, Status
from catanbot.players.registry import is_shipped
from catanbot.players.spec import split_settings
from catanbot.tournaments.entrants import MOST_ENTRANTS
from catanbot.tournaments.store.rows import StoredPlayer
from catanbot_runtime.errors import FormatError

MOST_MEMBERS = 5000  # of every version, and people: the ratings are fitted with a dense matrix
_LONGEST_NAME = 100
_VERSIONED = re.compile(r"(.+)@([0-9]{1,9})", re.DOTALL)


class Admission(Struct, frozen=True):
    """`returned` is an earlier version, or a retired bot, that plays again with the games that it has."""

    label: str
    change: Literal["joined", "new version", "returned", "unchanged"]


class NameRefused(FormatError):
    """Nothing has changed, so other bots can still be admitted."""


class Roster:
    """Raises `FormatError` for a name or a change that the league cannot take."""

    def __init__(self, league: LeagueFile) -> None:
        self._league, self._players = league, defaultdict[str, list[int]](list)
        self._added: dict[int, StoredPlayer] = {}
        self._admitted: set[str] = set()
        for member in league.members:
            self._players[member.name].append(member.player)

    def admit(self, name: str, player: StoredPlayer) -> Admission:
        versions = self._versions(name)
        same = next((each for each in versions if _plays_alike(self._player(each), player)), None)
        if same and same.status == "active":
            self._admitted.add(name)
            return Admission(same.label, "unchanged")
        self._check_may_take(name, player)
        self._admitted.add(name)
        for each in versions:
            self._league.set_status(each, "retired")
        if sum(each.status == "active" for each in self._league.members) > MOST_ENTRANTS:  # the anchor is one
            raise FormatError(f"a league has at most {MOST_ENTRANTS:,} active bots; retire some first")
        if same:
            self._league.set_status(same, "active")
            return Admission(same.label, "returned")
        member = self._add(name, len(versions) + 1, "active", player)
        return Admission(member.label, "new version" if versions else "joined")

    def retire(self, name: str) -> str:
        member = self.bot(name)
        if member.player == ANCHOR:
            raise FormatError(f"{name} anchors the ratings, so it cannot retire")
        self._league.set_status(member, "retired")
        return member.label

    def bot(self, name: str) -> Member:
        """`alice@2` is that version, and `alice` is the active one, or else the latest."""
        versioned = _VERSIONED.fullmatch(name)
        versions = self._versions(versioned[1] if versioned else name)
        if versions and versions[0].status == "person":
            raise FormatError(f"{name} is a person, and not a bot")
        if versioned:
            versions = [each for each in versions if each.version == int(versioned[2])]
        if not versions:
            raise FormatError(f"the league has no bot {name!r}")
        return max(versions, key=lambda each: (each.status == "active", each.player))

    def person(self, name: str) -> Member:
        """A person joins with their first result."""
        member, *_ = self._versions(name) or [self._add(name, None, "person", StoredPlayer(name, name, None, None, {}))]
        if member.status != "person":
            raise FormatError(f"{name} is a bot, and not a person")
        return member

    def _check_may_take(self, name: str, player: StoredPlayer) -> None:
        _check_name(name)
        if name in self._admitted:
            raise NameRefused(f"another bot that was given with it is called {name} too; rename one")
        if not (versions := self._versions(name)):
            return
        if versions[0].version is None:
            holder = "a person" if versions[0].status == "person" else "the league's anchor"
        elif _is_shipped(self._player(versions[0])) != _is_shipped(player):
            holder = "an entrant's bot" if _is_shipped(player) else "a shipped player in the league"
        else:
            return
        raise NameRefused(f"{name} is the name of {holder}; give the bot another")

    def _versions(self, name: str) -> list[Member]:
        return [self._league.members[player] for player in self._players.get(name, ())]

    def _player(self, member: Member) -> StoredPlayer:
        return self._added.get(member.player) or self._league.stored.player(member.player)

    def _add(self, name: str, version: int | None, status: Status, player: StoredPlayer) -> Member:
        _check_name(name)
        if len(self._league.members) >= MOST_MEMBERS:
            raise FormatError(f"a league holds at most {MOST_MEMBERS:,} versions and people; start another")
        member = self._league.add_member(name, version, status, player)
        self._players[name].append(member.player)
        self._added[member.player] = player
        return member


def _check_name(name: str) -> None:
    is_text = name.encode(errors="replace").decode() == name
    if not (is_text and 0 < len(name) <= _LONGEST_NAME) or name != name.strip() or _VERSIONED.fullmatch(name):
        rule = f"1 to {_LONGEST_NAME} characters, no space at either end, and no @ before a number at its end"
        raise NameRefused(f"{name[: _LONGEST_NAME + 1]!r} cannot be a name, which has {rule}")


def _is_shipped(player: StoredPlayer) -> bool:
    return is_shipped(split_settings(player.name)[0])


def _plays_alike(one: StoredPlayer, other: StoredPlayer) -> bool:
    if one.settings != other.settings or (one.depth is None) != (other.depth is None):
        return False
    if one.depth is None and split_settings(one.name)[0] != split_settings(other.name)[0]:
        return False
    return code_of(one.text or "") == code_of(other.text or "")
