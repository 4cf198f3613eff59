"""A workshop's data from a release that accepted a bot which is now refused, and knew no settings note.

Each of its two live tables has a bot in seat 0, which has made two moves, and a person in seat 1.
"""

import json
import shutil

import pytest

from catanbot import BotError, BotStore, compile_bot
from tests.catanbot.hosting.server.serving import HOUSE, Table, refusal
from tests.catanbot.hosting.workshop.client import opened
from tests.catanbot.test_samples import SAMPLES, holds

pytestmark = pytest.mark.slow

TABLES = json.loads((SAMPLES / "workshop-tables-format1.json").read_bytes())
REFUSED, NOTED = TABLES["refused"], TABLES["noted"]
REFUSED_HASH = REFUSED["seats"][0]["hash"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return shutil.copytree(SAMPLES / "workshop-data-format1", tmp_path_factory.mktemp("upgraded") / "data")


@pytest.fixture(scope="module")
def workshop(data):
    with opened(data) as workshop:
        yield workshop


@pytest.fixture(scope="module")
def errors():
    with pytest.raises(BotError) as refused:
        compile_bot(REFUSED["text"])
    return refused.value.to_dict()["errors"]


def test_the_store_raises_the_refusal_and_keeps_the_text(data, errors):
    store = BotStore(data / "bots")
    for attempt in (lambda: store.get(REFUSED_HASH), lambda: store.put(REFUSED["text"])):
        with pytest.raises(BotError) as refused:
            attempt()
        assert refused.value.to_dict()["errors"] == errors
    assert store.text(REFUSED_HASH) == REFUSED["text"]


def test_the_server_gives_the_text_and_the_refusal(workshop, errors):
    stored = workshop.api.get(f"/bots/{REFUSED_HASH}").json()
    assert (stored["text"], stored["errors"], stored["max_steps"]) == (REFUSED["text"], errors, None)
    reply = workshop.api.ask_for_table(HOUSE, REFUSED["seats"][0])
    assert (refusal(reply), "errors" in reply.json()) == ((422, "bot_refused"), False)  # they quote the text
    assert errors[0]["cause"] not in reply.text
    assert reply.json()["message"].startswith("seats[1]: ")


def test_a_live_table_says_that_house_has_taken_the_refused_bots_seat(workshop, errors):
    table = Table(workshop.api, REFUSED)
    assert all(table.move(1) for _ in range(5))
    assert table.read()["forfeited"] == [0]
    assert [each["forfeited"] for each in workshop.read(f"/games/{table.id}")["players"]] == [True, False]
    table.play_out(1)
    (forfeit,) = table.forfeits()
    assert (
        errors[0]["message"]
        not in workshop.guest.get(f"/api/games/{table.id}").json()["result"]["forfeits"][0]["detail"]
    )
    assert (forfeit["ply"], forfeit["cause"]) == (6, "refused")
    assert errors[0]["message"] in forfeit["detail"]
    assert table.read("record")["players"][0].endswith("forfeited at ply 6: refused")
    assert errors[0]["cause"] in workshop.ask(f"/games/{table.id}/why", ply=0)["refusal"]
    assert workshop.ask(f"/games/{table.id}/why", ply=6)["seated"] is None


def test_a_live_table_plays_on_at_the_depth_that_it_began_with(workshop):
    table = Table(workshop.api, NOTED)
    table.play_out(1)
    ending = table.ending()
    assert (ending["status"], ending["forfeited"]) == ("finished", [])
    assert holds(ending["seats"], NOTED["seats"])
    assert ending["seats"][0]["depth"] == 1 != compile_bot(NOTED["text"]).depth
    assert compile_bot(workshop.ask(f"/games/{table.id}/why", ply=6)["seated"]["text"]).depth == 1


def test_saved_bots_open_with_their_mistakes_and_their_depths(workshop, errors):
    (comma,), (deep,) = workshop.versions("Comma"), workshop.versions("Deep")
    assert (comma["text"], comma["depth"], deep["text"], deep["depth"]) == (
        REFUSED["text"],
        2,
        "100 * victory_points",
        3,
    )
    checked = workshop.ask("/check", text=comma["editor_text"])
    assert (checked["depth"], [each["cause"] for each in checked["errors"]]) == (2, [errors[0]["cause"]])
    assert compile_bot(deep["editor_text"]).depth == 3
