"""The registry's records, the levels, and hints."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import catanbot
from catanbot.players import registry
from catanbot.players.entry import Entry
from catanbot.players.shipped import levels
from catanbot.players.shipped.entries import RUNGS, example_bots
from catanbot.players.spec import PlayerSpec
from tests.support.cli import run, run_json
from tests.support.games import played_out

ADDED = Entry(
    name="added",
    label="Added",
    description="",
    factory="tests.catanbot.players.strangers:Tunable",
    private_arguments={"motto": "Secret"},
)


def test_every_shipped_bot_is_registered():
    assert {name: entry.text for name, entry in catanbot.bots().items() if entry.text} == example_bots()


def test_the_command_lists_every_record():
    records = run_json("bots")["bots"]
    assert [record["name"] for record in records] == list(catanbot.bots())
    for record in records:
        assert record["label"]
        assert record["description"]
        assert record["seats"] == [2, 3, 4, 5, 6]
        assert record["cost"]["decisions"] > 0


def test_a_named_record_shows_the_commands_of_its_claims():
    claim = catanbot.bots()["starter"].claims[0]
    assert claim.command in run("bots", "starter").stdout
    assert claim.command not in run("bots").stdout
    assert "did you mean 'house'" in run("bots", "hause", status=2).stderr


def test_settings_override_an_entrys_own():
    assert catanbot.player("champion").depth == 2
    assert catanbot.player("champion", depth=1).depth == catanbot.player("champion:depth=1").depth == 1


def test_a_host_adds_a_player_whose_sealed_arguments_stay_its_own():
    registry.register(ADDED)
    try:
        assert catanbot.player("added", 1, greed=2).given == (1, 2, "Secret", False)
        assert "Secret" not in run("bots", "--json").stdout
        with pytest.raises(ValueError, match="motto is not a setting"):
            PlayerSpec.registered("added", motto="mine")
    finally:
        registry.unregister("added")
    assert "added" not in catanbot.bots()


@pytest.mark.parametrize("name", ["house", "level2", "a:B", "a.bot", ""])
def test_a_name_that_is_taken_or_could_mean_something_else_is_refused(name):
    with pytest.raises(ValueError, match=r"already|cannot be a name"):
        registry.register(replace(ADDED, name=name))


def test_levels_climb_the_rungs_and_clamp():
    assert [catanbot.level_for(level) for level in range(-1, 8)] == [RUNGS[0]] * 2 + [*RUNGS] + [RUNGS[-1]] * 2
    assert len(set(RUNGS)) == 5


def test_fewer_rungs_would_still_span_the_levels(monkeypatch):
    monkeypatch.setattr(levels, "RUNGS", ("a", "b", "c"))
    assert "".join(map(catanbot.level_for, range(1, 6))) == "aabbc"


@pytest.mark.parametrize("level", ["3", 2.5, None, True])
def test_a_level_is_a_whole_number(level):
    with pytest.raises(ValueError, match="whole number"):
        catanbot.level_for(level)


@pytest.mark.parametrize("level", range(1, 6))
def test_a_level_seats_its_rung(level):
    rung = catanbot.level_for(level)
    assert replace(PlayerSpec.parse(f"level{level}"), name=rung) == PlayerSpec.parse(rung)
    assert catanbot.bots()[rung].levels == (level,)


def test_a_hint_is_the_top_rungs_move():
    game = catanbot.Game(3, seed=0)
    assert catanbot.hint(game.view(0)) == catanbot.player(RUNGS[-1]).choose(game.view(0))
    assert catanbot.hint(game.view(1)) is None


def test_the_examples_in_the_docs_run(capsys):
    page, names = (Path(__file__).parents[3] / "docs" / "players.md").read_text("utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert f'level_for(3)  # "{catanbot.level_for(3)}"' in page
    assert "settlement on corner" in capsys.readouterr().out
    assert played_out(catanbot.Game(2, seed=0, max_turns=10), names["Builder"]()).over
