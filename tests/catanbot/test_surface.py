"""The public surface, pinned. A release may add to a snapshot, and may never change or remove what is in one."""

import dataclasses
import inspect
import re
import shutil
from enum import Enum
from pathlib import Path
from typing import is_typeddict

import pytest

import catanbot
from catanbot import env
from catanbot.explain.explanation import RankedOption, Share
from catanbot.formulas.folders import LeftOut
from catanbot.hosting import server
from catanbot.leagues.league import Added
from catanbot.leagues.posting import Posted
from catanbot.leagues.roster import Admission
from catanbot.leagues.table import LeagueStanding
from catanbot.players.agents import messages
from catanbot.players.entry import Entry
from catanbot.players.shipped.claims import Claim, Cost
from catanbot.reviews.chances import Moment
from catanbot.reviews.entrant import Example, TopicCost
from catanbot.reviews.game import Luck, SeatReview
from catanbot.reviews.verdicts import Verdict
from catanbot.stats import summary
from catanbot.stats.gain import Gain
from catanbot.stats.outcomes import SeatOutcome
from catanbot.tournaments.compare import Finding
from catanbot.tournaments.progress import CutShort, Progress
from catanbot.tournaments.store.games import StoredGame
from catanbot.tournaments.tuning.weights import Change
from catanbot_compiler.diagnostics.errors import Refusal
from catanbot_runtime.formats import record
from catanbot_runtime.game.rule_options import DEFAULT_OPTIONS
from catanbot_runtime.model import cards, events, moves, turn_state, view_items
from tests.catanbot.hosting.server.serving import served
from tests.support.cli import all_commands, run_json

MADE_BY_USERS = {"Bot", "BotStore", "Config", "Game", "HexGrid", "League", "Limits", "Offer"}
INTERNAL = {
    "BotError": {"from_diagnostics"},
    "Cards": {"names", "of", "packed"},
    "Decision": {"sorted_options"},
    "DevCards": {"names", "of", "packed"},
    "Entry": {"defaults", "factory", "private_arguments"},
    "Explanation": {"lines"},
    "Income": {"names", "of", "packed"},
    "Ratios": {"names", "of", "packed"},
    "Record": {"board", "start"},
    "Settings": {"board"},
    "View": {"turn_state", "packed_known", "packed_new_dev", "position"},
}


def classes_of(module):
    found = (each for name, each in vars(module).items() if inspect.isclass(each) and not name.startswith("_"))
    return [each for each in found if each.__module__ == module.__name__]


# Not named by `catanbot`, but handed out by what is.
RESULTS = [
    *(Change, Claim, Cost, CutShort, Entry, Finding, Gain, Progress, RankedOption, Refusal, Share),
    *(Added, Admission, LeagueStanding, LeftOut, Posted),
    *(SeatOutcome, StoredGame),
    *(Example, Luck, Moment, SeatReview, TopicCost, Verdict),
    *(cards.Cards, cards.DevCards, events.Event, turn_state.Decision, record.Result, record.Seating, record.Settings),
    *classes_of(view_items),
    *classes_of(summary),
    *(move for move in classes_of(moves) if move not in (moves.Move, moves.Offer)),
]


def signature(function):
    parameters = list(inspect.signature(function).parameters.values())
    if parameters and "RuleOptions" in str(parameters[-1].annotation):
        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters[-1:] = (inspect.Parameter(name, keyword, default=value) for name, value in DEFAULT_OPTIONS.items())
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters if each.name != "self"]))


def members(cls):
    names = {*dir(cls), *getattr(cls, "__annotations__", ())}
    names |= {field.name for field in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else set()
    for name in sorted(names - {*dir(Exception), *dir(tuple if issubclass(cls, tuple) else object)}):
        member = getattr(cls, name, None)
        if not name.startswith("_") and name not in INTERNAL.get(cls.__name__, ()):
            yield name + (signature(member) if inspect.isfunction(member) or inspect.ismethod(member) else "")


def described(name, thing):
    if not inspect.isclass(thing):
        return name + signature(thing)
    if is_typeddict(thing):
        return "\n    ".join([name, *thing.__annotations__])
    if issubclass(thing, Exception):
        name += f" is a {next(base for base in thing.__mro__ if base.__module__ == 'builtins').__name__}"
    return "\n    ".join([name + (signature(thing) if name in MADE_BY_USERS else ""), *members(thing)])


@pytest.mark.parametrize("package", [catanbot, server], ids=lambda package: package.__name__)
def test_names(package, snapshot):
    assert "\n".join(described(name, getattr(package, name)) for name in package.__all__) == snapshot


def test_names_of_env(snapshot):
    """Only a class's own members, since the rest are its library's."""
    found = [getattr(env, name) for name in env.__all__]
    found += [member for cls in found if inspect.isclass(cls) for member in vars(cls).values()]
    functions = (each for each in found if inspect.isfunction(each) and not re.match("_[a-z]", each.__name__))
    assert "\n".join([*env.__all__, *(each.__qualname__ + signature(each) for each in functions)]) == snapshot


def test_results(snapshot):
    assert "\n".join(sorted(described(cls.__name__, cls) for cls in RESULTS)) == snapshot


def test_a_refusal(snapshot):
    with pytest.raises(catanbot.BotError) as refused:
        catanbot.compile_bot("nonsense")
    assert {"attributes": sorted(vars(refused.value)), "json": list(refused.value.to_dict())} == snapshot


def test_players(snapshot):
    assert {name: dict(entry.defaults) for name, entry in catanbot.bots().items()} == snapshot


def test_commands(snapshot):
    def usage(parameter):
        default = parameter.default.value if isinstance(parameter.default, Enum) else parameter.default
        names = "/".join([*parameter.opts, *parameter.secondary_opts])
        repeats = "..." if parameter.multiple or parameter.nargs == -1 else ""
        return names + repeats + ("" if default is None else f" = {default}")

    assert {name: list(map(usage, command.params)) for name, command in all_commands().items()} == snapshot


def paths_in(value, path=""):
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in paths_in(item, f"{path}.{key}")} or {path}
    if isinstance(value, list):
        return {found for item in value for found in paths_in(item, f"{path}[]")} or {path}
    return {path}


SAMPLES = Path(__file__).with_name("samples")
SHORT_RUN = "--seed 1 --target 4 --workers 1"


@pytest.mark.parametrize(
    "command",
    [
        "check --cost idle.bot",
        "compile starter",
        "compile starter --store store",
        "eval starter view-format1.json",
        "show view-format1.json",
        "why starter record-format1.json --ply 0",
        "bots champion",
        "play starter house --seed 1 --target 4",
        f"tournament starter house --games 8 {SHORT_RUN}",
        f"compare starter house --games 4 --control {SHORT_RUN}",
        f"tune starter --against house --generations 1 --population 4 --games 2 --check-games 4 {SHORT_RUN}",
        "arena random --games 2 --seed 1 --workers 1",
    ],
    ids=lambda command: "-".join(command.split()[:3]),
)
def test_the_fields_of_a_commands_json(command, tmp_path, monkeypatch, snapshot):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "work"))
    Path("idle.bot").write_text("let idle = 1; 2")
    assert " ".join(sorted(paths_in(run_json(*command.split())))) == snapshot


@pytest.mark.parametrize("kind", ["tournament", "comparison", "tuning"])
def test_the_fields_of_a_reports_json(kind, snapshot):
    sample = Path(__file__).with_name("tournaments") / "samples" / f"format2-{kind}.db"
    assert " ".join(sorted(paths_in(run_json("report", sample)))) == snapshot


def test_routes(tmp_path, snapshot):
    with served(tmp_path) as api:
        document = api.get("/openapi.json").json()
    routes = {
        f"{method.upper()} {path}": " ".join(
            [*(each["name"] for each in route.get("parameters", ())), "->", *sorted(route["responses"])]
        )
        for path, methods in document["paths"].items()
        for method, route in methods.items()
    }
    bodies = {name: " ".join(body.get("properties", ())) for name, body in document["components"]["schemas"].items()}
    assert routes == snapshot(name="routes")
    assert bodies == snapshot(name="bodies")


def test_agent_messages(snapshot):
    assert {cls.__name__: " ".join(cls.__struct_fields__) for cls in classes_of(messages)} == snapshot
