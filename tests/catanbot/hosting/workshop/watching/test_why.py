"""The route that explains a move, for tables and for records."""

import json

import pytest

import catanbot
from catanbot import Bot, Game, Record
from catanbot.players.house import HousePlayer
from tests.catanbot.hosting.server.serving import HOUSE, OPEN, SMALL_BOT, refusal

pytestmark = pytest.mark.slow

DRAFT = {"name": "Draft", "text": "score: 0 - cards_per_roll", "depth": 2}


def bot_seat(workshop):
    return {"kind": "bot", "hash": workshop.api.upload(SMALL_BOT), "label": "Small"}


@pytest.fixture(scope="module")
def finished(workshop):
    table = workshop.api.table(bot_seat(workshop), HOUSE, target=4, seed=3)
    table.ending()
    return f"/games/{table.id}", Record.from_json(table.get("record").content)


def opened_record(workshop, players):
    game = Game(len(players), seed=1)
    game.apply(0, HousePlayer(0).choose(game.view(0)))
    return f"/games/{workshop.post('/records', content=game.record(players).to_json()).json()['id']}"


def test_the_bot_that_had_the_seat_explains_the_very_moves_it_made(workshop, finished):
    path, _ = finished
    ply, asked = 0, []
    while ply is not None:
        answer = workshop.ask(f"{path}/why", ply=ply)
        assert (answer["seat"], answer["options"][0]["index"]) == (0, answer["played_index"])
        asked.append(ply)
        ply = answer["later"]
    assert asked == [line["ply"] for line in workshop.read(path)["log"] if line["seat"] == 0 and line["explainable"]]


def test_a_draft_is_explained_as_explain_does(workshop, finished):
    path, record = finished
    answer = workshop.ask(f"{path}/why", ply=1, bot=DRAFT)
    expected = json.loads(Bot(DRAFT["text"], depth=2).explain(record.replay(1).view(0)).to_json())["options"]
    given, wanted = (
        {each["index"]: (each["value"], each["shares"]) for each in side} for side in (answer["options"], expected)
    )
    assert given == wanted
    assert answer["board"].count("data-rank") == len(expected)
    assert answer["seated"]["text"] == SMALL_BOT


def test_a_draft_with_no_depth_is_explained_at_its_notes(workshop, finished):
    path, _ = finished
    draft = {"name": "Draft", "text": f"# catanbot: depth=2\n{SMALL_BOT}"}
    for given, depth in ({}, 2), ({"depth": 1}, 1):
        assert f"finished depth {depth}" in workshop.ask(f"{path}/why", ply=0, bot=draft | given)["effort"][0]


def test_what_cannot_be_explained_says_so(workshop, finished):
    path, record = finished
    house = workshop.ask(f"{path}/why", ply=2)
    assert (house["seated"], house["options"]) == (None, [])
    assert "column 4" in workshop.ask(f"{path}/why", ply=0, bot={"name": "x", "text": "1 +"})["refusal"]
    assert refusal(workshop.post(f"{path}/why", json={"ply": len(record.events)})) == (409, "game_over")
    assert refusal(workshop.post(f"{path}/why", json={"ply": len(record.events) + 1})) == (404, "not_found")


def test_at_a_live_table_a_person_may_ask_only_about_their_own_seat(workshop):
    table = workshop.api.table(bot_seat(workshop), OPEN, OPEN, max_turns=1, max_offers=0)
    path = f"/games/{table.id}"

    def ask(ply, seat):
        return workshop.post(f"{path}/why", json={"ply": ply, "bot": DRAFT}, headers=table.headers(seat))

    table.move(1)
    for seat in (None, 1, 2):
        assert refusal(ask(0, seat)) == (409, "game_live")
        shown = workshop.get(path, params={"ply": 1}, headers=table.headers(seat)).json()["players"]
        assert [place for place, each in enumerate(shown) if each["hand"]] == ([] if seat is None else [seat])
    assert refusal(ask(2, None)) == refusal(ask(2, 2)) == (409, "game_live")
    assert [each["hand"] is not None for each in ask(2, 1).json()["players"]] == [False, True, False]
    assert refusal(workshop.guest.get(f"/seat/{table.id}")) == (401, "no_token")

    for seat in (1, 2, 2, 2, 2, 1, 1):
        table.move(seat)
    table.ending()
    assert ask(0, None).json()["seat"] == 0


def test_a_records_bot_is_found_by_its_hash_and_never_by_its_name(workshop):
    def seated(**seating):
        record = json.loads(Game(2, seed=1).record(["starter", "x"]).to_json())
        given = {"player": None, "hash": None, "settings": "", "seed": "1"} | seating
        record |= {"seating": [given, None]} if seating else {}
        return workshop.ask(f"/games/{workshop.ask('/records', **record)['id']}/why", ply=0)["seated"]

    starter = catanbot.compile_bot(catanbot.bots()["starter"].text)
    assert seated(hash=starter.hash, settings="depth=3")["text"] == "# catanbot: depth=3\n" + starter.text
    assert seated() is seated(player="starter") is seated(player="starter", hash="0" * 64) is None
    for settings in "depth=9", "depth", "evaluator=os:getcwd", "short_names=a=b":
        assert seated(hash=starter.hash, settings=settings) is None


def test_a_record_is_opened_as_often_as_one_likes_and_a_bad_one_never(workshop):
    path = opened_record(workshop, ["a", "b"])
    assert opened_record(workshop, ["a", "b"]) == path
    assert workshop.read(path)["status_text"] == "The game was left unfinished here."
    for contents in (b"", b"{}", b"\xff", Game(2, 0).view(0).to_json()):
        assert "not the record of a game" in workshop.post("/records", content=contents).json()["message"]
    assert refusal(workshop.get(f"/games/record-{'0' * 24}")) == (404, "not_found")


def test_of_the_versions_with_one_text_the_seats_own_is_named(workshop):
    text = "3 * victory_points + 7 * cards_per_roll"
    for name, think_longer in ("Alpha", False), ("Zed", False), ("Zed", True):
        workshop.ask("/save", name=name, text=text, think_longer=think_longer)
    bot = {"kind": "bot", "hash": workshop.api.upload(text)}
    table = workshop.api.table(bot | {"label": "Zed v1"}, bot | {"label": "copy"}, target=3, max_turns=1)
    table.ending()
    own, copy = (workshop.ask(f"/games/{table.id}/why", ply=ply) for ply in (0, 2))
    assert (own["asked"], own["seated"]["name"], copy["asked"]) == ("Zed, version 1", "Zed", "copy")


def test_a_name_that_was_cut_short_names_a_version_only_if_no_other_fits(workshop):
    text = "3 * victory_points + 8 * cards_per_roll"
    for name in "Twin one", "Twin two":
        workshop.ask("/save", name=name, text=text)
    bot = {"kind": "bot", "hash": workshop.api.upload(text)}
    table = workshop.api.table(bot | {"label": "Twin v1"}, bot | {"label": "Twin t v1"}, target=3, max_turns=1)
    table.ending()
    asked = [workshop.ask(f"/games/{table.id}/why", ply=ply)["asked"] for ply in (0, 2)]
    assert asked == ["Twin v1", "Twin two, version 1"]
