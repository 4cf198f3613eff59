"""A stored run knows a Python player by its fingerprint, and refuses to pool games of two different ones."""

import importlib
import re
import sys
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest

import catanbot
from catanbot.players import registry
from catanbot.players.agents.fingerprint import program_fingerprint
from catanbot.players.entry import Entry
from catanbot.players.spec import PlayerSpec
from catanbot.tournaments.store.reader import open_reader
from tests.catanbot.tournaments.running import short_tournament

SAMPLES = Path(__file__).parents[1] / "tournaments" / "samples"
SOURCE = "class First:\n    {}\n    def choose(self, view):\n        return 0\n"


@pytest.fixture(scope="module")
def decisions():
    """From stored games, so that they stay the same whatever becomes of the players."""
    views = []
    for name in "two-seats", "four-seats", "six-seats":
        with open_reader(SAMPLES / f"format1-{name}.db") as stored:
            record = stored.record(1)
        game = record.replay(0)
        for event in record.events:
            views.append(game.view(game.to_act))
            game.apply(game.to_act, event.move if type(event.move) is catanbot.Offer else index_of(event, views[-1]))
    return [view for view in views if len(view.decision.options) > 1]


def index_of(event, view):
    return view.decision.options.index(event.move)


@pytest.fixture
def fixed_formula():
    registry.register(Entry(name="fixed", label="", description="", text="100 * victory_points + 60 * cards_per_roll"))
    yield
    registry.unregister("fixed")


def digest(names, views):
    players = [catanbot.player(name) for name in names]
    return sha256(str([player.choose(view) for player in players for view in views]).encode()).hexdigest()[:12]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("names", "step"),
    [(["random"], 1), (["house", "steward"], 1), (["mcts:formula=fixed,simulations=128"], 3)],
    ids=str,
)
def test_a_shipped_players_fingerprint_is_a_digest_of_its_moves(names, step, decisions, fixed_formula):
    """If this fails, the player's moves have changed: give its class the new digest as its `fingerprint`."""
    declared = {PlayerSpec.parse(name).fingerprint.split()[0] for name in names}
    assert declared == {digest(names, decisions[::step])}


@pytest.mark.slow
def test_the_digest_notices_a_changed_rule(decisions, monkeypatch):
    before = digest(["house"], decisions)
    monkeypatch.setattr("catanbot.players.house.heuristics._MOST_OFFERS", 0)
    assert digest(["house"], decisions) != before


def test_the_tree_search_carries_its_formulas_hash():
    novice = catanbot.compile_bot(catanbot.bots()["novice"].text)
    assert PlayerSpec.parse("mcts:formula=novice").fingerprint.split()[1] == novice.hash[:16]


@pytest.fixture
def write_player(tmp_path, monkeypatch):
    def write(line):
        (tmp_path / "own_player.py").write_text(SOURCE.format(line))
        sys.modules.pop("own_player", None)
        importlib.invalidate_caches()

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield write
    del sys.modules["own_player"]


@pytest.mark.parametrize(
    ("before", "after", "resumes"),
    [
        ("pass", "pass", True),
        ("pass", "pass  # edited", False),
        ("fingerprint = '1'", "fingerprint = '1'  # edited", True),
        ("fingerprint = '1'", "fingerprint = '22'", False),
        ("fingerprint = print", "fingerprint = print  # edited", False),
    ],
)
def test_a_changed_player_is_not_pooled_with_its_old_games(before, after, resumes, write_player, tmp_path):
    out, players = tmp_path / "games.db", ["own_player:First", "random"]
    write_player(before)
    short_tournament(out, players, games=2, max_turns=1)
    write_player(after)
    if resumes:
        assert short_tournament(out, players, games=4, max_turns=1).summary.games == 4
    else:
        with pytest.raises(catanbot.BadFile, match="the code of own_player:First has changed"):
            short_tournament(out, players, games=4, max_turns=1)


def test_a_worker_refuses_a_player_whose_code_differs_from_the_runs(write_player):
    write_player("pass")
    spec = PlayerSpec.parse("own_player:First")
    write_player("pass  # edited")
    with pytest.raises(catanbot.PlayerError, match="a worker has another version of own_player:First"):
        spec.build(0)
    assert replace(spec, fingerprint=None).build(0).choose(None) == 0


def test_a_function_does_not_borrow_the_fingerprint_of_the_player_that_it_returns(write_player):
    write_player("pass\ndef make():\n    import catanbot\n    return catanbot.player('house')\nclass Other:")
    assert PlayerSpec.parse("own_player:make").fingerprint not in (None, PlayerSpec.parse("house").fingerprint)


@pytest.mark.parametrize("edited", ["base", "own_player"])
@pytest.mark.parametrize("attribute", ["pass", "fingerprint = '1'"])
def test_a_subclass_changes_with_its_own_file_and_with_that_of_its_base(edited, attribute, write_player, tmp_path):
    def fingerprint(note):
        notes = {"base": "", "own_player": ""} | {edited: note}
        (tmp_path / "base.py").write_text(SOURCE.format(attribute + notes["base"]))
        write_player(f"pass\nimport base\nclass Second(base.First):\n    pass{notes['own_player']}")
        found = PlayerSpec.parse("own_player:Second").fingerprint
        del sys.modules["base"]
        return found

    assert fingerprint("") == fingerprint("") != fingerprint("  # edited")


def test_the_refusal_gives_the_fingerprint_that_lets_an_unchanged_player_resume(write_player, tmp_path):
    out, players = tmp_path / "games.db", ["own_player:First", "random"]
    write_player("pass")
    short_tournament(out, players, games=2, max_turns=1)
    write_player("pass  # edited")
    with pytest.raises(catanbot.BadFile) as refused:
        short_tournament(out, players, games=4, max_turns=1)
    write_player(re.search("`(fingerprint = .*?)`", str(refused.value))[1])
    assert short_tournament(out, players, games=4, max_turns=1).summary.games == 4


PROGRAM = {
    "lone.py": "from lone_brain import PICK\n" + SOURCE.format("pass"),
    "lone_brain.py": "PICK = 0\ndef later():\n    import lone_deep, lone, json\n",
    "lone_deep.py": "",
    "lone_unused.py": "",
    "kit/__init__.py": "",
    "kit/__main__.py": "import kit.player\n",
    "kit/player.py": "from .parts import brain\n" + SOURCE.format("pass"),
    "kit/parts/brain.py": "from ..deep import *\n",
    "kit/deep.py": "",
    "kit/unused.py": "",
}
LONE = {"lone.py", "lone_brain.py", "lone_deep.py"}
KIT = {"kit/__init__.py", "kit/player.py", "kit/parts/brain.py", "kit/deep.py"}


@pytest.mark.parametrize(
    ("player", "covered"),
    [
        ("lone:First", LONE),
        ("kit.player:First", KIT),
        ("python lone.py", LONE),
        ("python -m lone", LONE),
        ("/usr/bin/python3.12 -u -mkit.player", KIT),
        ("python -m kit -m lone", KIT | {"kit/__main__.py"}),
        ("true -m lone", set()),
    ],
)
def test_a_fingerprint_covers_the_modules_that_a_player_imports_in_any_folder(player, covered, tmp_path, monkeypatch):
    def fingerprint(folder, edited=None):
        for name, text in PROGRAM.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text + "# edited" * (name == edited))
        monkeypatch.chdir(folder)
        monkeypatch.syspath_prepend(folder)
        found = program_fingerprint(player.split()) if " " in player else PlayerSpec.parse(player).fingerprint
        for module in [name for name in sys.modules if re.match(r"(lone|kit)(\b|_)", name)]:
            del sys.modules[module]
        return found

    before = fingerprint(tmp_path / "before")
    assert {name for place, name in enumerate(PROGRAM) if fingerprint(tmp_path / str(place), name) != before} == covered


def test_an_agents_module_is_found_on_pythonpath(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    found = set()
    for text in "", "def broken(":
        (tmp_path / "lone.py").write_text(text)
        found.add(program_fingerprint(["python", "-m", "lone"]))
    assert len(found) == 2
