"""A Python class as a player: by `module:Class` and by entry point, and all that can go wrong with one."""

import json
import sys
from functools import cache

import pytest

import catanbot
from catanbot.players import registry
from catanbot.players.spec import PlayerSpec, split_settings
from tests.support.cli import run, run_json, start

STRANGERS = "tests.catanbot.players.strangers"


@pytest.fixture
def package(tmp_path, monkeypatch):
    """An installed package with a player, one that cannot be imported, and two that try for shipped names."""
    (tmp_path / "timid.py").write_text("class Timid:\n    def choose(self, view):\n        return 0\n")
    (tmp_path / "unsound.py").write_text("import a_module_that_is_not_there\n")
    info = tmp_path / "timid-1.2.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: timid\nVersion: 1.2\nSummary: Takes the first.\n")
    points = ["timid = timid:Timid", "unsound = unsound:Any", "house = timid:Timid", "level1 = timid:Timid"]
    (info / "entry_points.txt").write_text("\n".join(["[catanbot.players]", *points]))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "_installed", cache(registry._installed.__wrapped__))
    yield tmp_path
    sys.modules.pop("timid", None)


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("mine:Player", ("mine:Player", "")),
        ("mine.bot:Player", ("mine.bot:Player", "")),
        ("a.b:Outer.Inner:guard=true", ("a.b:Outer.Inner", "guard=true")),
        ("mine.bot:think_longer", ("mine.bot", "think_longer")),
    ],
)
def test_a_class_keeps_its_colon(written, parts):
    assert split_settings(written) == parts


def test_a_class_gets_its_seed_and_settings():
    assert catanbot.player(f"{STRANGERS}:Tunable", 5, greed=2).given == (5, 2, "", False)
    spec = PlayerSpec.parse(f"{STRANGERS}:Tunable:greed=0.5,motto=Onward,bold=yes")
    assert spec.build(7).given == (7, 0.5, "Onward", True)


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("nowhere.at_all:Player", "there is no module nowhere; .* PYTHONPATH"),
        (f"{STRANGERS}:Gone", "strangers has no Gone"),
        (f"{STRANGERS}:NOT_A_CLASS", "is not a class"),
        (f"{STRANGERS}:Mute", r"no choose\(view\)"),
        (f"{STRANGERS}:Needy", "cannot be built: TypeError: .* 'model'"),
        (f"{STRANGERS}:ExitingWhenBuilt:always=true", "cannot be built: SystemExit: 0"),
        (f"{STRANGERS}:Tunable:greed=-1", "cannot be built: greed cannot be negative"),
        (f"{STRANGERS}:Tunable:gred=1", "gred is not a setting of .*, which takes greed, motto, bold, guard"),
        (f"{STRANGERS}:Tunable:seed=1", "seed is not a setting"),
    ],
)
def test_a_class_that_cannot_be_seated_is_explained(written, complaint):
    with pytest.raises(catanbot.PlayerError, match=complaint):
        PlayerSpec.parse(written)


def test_a_script_that_exits_on_import_does_not_end_the_command_in_silence(package):
    (package / "script.py").write_text("import sys\nsys.exit()\n")
    assert "script exits when it is imported" in run("play", "script:Player", "house", status=2).stderr


def test_a_class_that_cannot_be_seated_is_wrong_usage():
    assert "no module nowhere" in run("play", "nowhere:Player", "house", status=2).stderr


@pytest.mark.parametrize("command", [("play",), ("tournament", "--workers", 1)])
@pytest.mark.parametrize(
    ("name", "complaint"),
    [("OutOfRange", "answered illegally: the answer is out of range"), ("Crashing", "KeyError: 'plan' (strangers.py")],
)
def test_a_class_that_fails_in_a_game_is_blamed(command, name, complaint):
    (refusal,) = run_json(*command, f"{STRANGERS}:{name}", "house", "--seed", 0, status=1)["refused"]
    assert refusal["code"] == "bad_player"
    assert f"{STRANGERS}:{name}, in seat" in refusal["message"]
    assert complaint in refusal["message"]


@pytest.mark.parametrize(
    "command",
    [
        "play house",
        "tournament --workers 1 house",
        "compare --workers 1 house",
        "tune novice --workers 1 --against",
        "arena --workers 1",
        pytest.param("tournament --workers 2 house", marks=pytest.mark.slow),
        pytest.param("arena --workers 2", marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize(
    ("name", "error"),
    [("Exiting", "SystemExit: 0"), ("ExitingWhenBuilt", "SystemExit: 0"), ("Cancelled", "CancelledError")],
)
def test_a_class_that_exits_does_not_end_the_command_as_a_success(command, name, error):
    (refusal,) = run_json(*command.split(), f"{STRANGERS}:{name}", status=1)["refused"]
    assert refusal["code"] == "bad_player"
    assert f"{error} (strangers.py, line" in refusal["message"]


@pytest.mark.parametrize("written", ["house:shrewd", "starter:guard", "mine.bot:shrewd"])
def test_a_setting_without_its_value_is_not_taken_for_a_class(written, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.bot").write_text("1")
    assert f"write {written.partition(':')[2]}=true" in run("play", written, "house", status=2).stderr
    with pytest.raises(ValueError, match="=true"):
        catanbot.player(written)


def test_a_stored_tournament_of_a_class_resumes(tmp_path):
    players, settings = [f"{STRANGERS}:Tunable:greed=1", "random"], {"seed": 0, "workers": 1, "max_turns": 4}
    catanbot.tournament(players, games=2, out=tmp_path / "run", **settings)
    assert catanbot.tournament(players, games=4, out=tmp_path / "run", **settings).summary.games == 4


def test_an_installed_player_is_listed_without_being_imported(package):
    entry = catanbot.bots()["timid"]
    assert (entry.tier, entry.description, entry.claims) == ("experimental", "Takes the first. (from timid 1.2)", ())
    assert "timid" not in sys.modules
    assert catanbot.player("timid").choose(catanbot.Game(2, 0).view(0)) == 0


def test_a_broken_package_harms_only_its_own_player(package):
    assert "unsound" in run("bots").stdout
    with pytest.raises(catanbot.PlayerError, match=r"a_module_that_is_not_there.*unsound.py, line 1"):
        catanbot.player("unsound")


def test_a_package_cannot_take_a_shipped_name(package):
    assert catanbot.bots()["house"].factory == "catanbot.players.house:HousePlayer"
    assert "level1" not in catanbot.bots()


def test_a_lookup_for_a_stranger_imports_and_reads_nothing(package):
    (package / "mine.bot").write_text("victory_points")
    for name in ("timid:Timid", str(package / "mine.bot"), "house:guard=true"):
        with pytest.raises(ValueError, match="no player named"):
            PlayerSpec.registered(name)
    assert "timid" not in sys.modules


@pytest.mark.slow
def test_workers_seat_classes_and_installed_players(package):
    options = "--games", 2, "--max-turns", 4, "--workers", 2, "--json"
    output, errors = start("tournament", "timid", "timid:Timid", *options, PYTHONPATH=str(package)).communicate()
    assert [player["games"] for player in json.loads(output)["players"]] == [2, 2], errors
