import hashlib
import shutil

import pytest

import catanbot
from tests.catanbot.hosting.server.serving import HOUSE, OPEN, SMALL_BOT, refusal, served


@pytest.mark.slow
def test_an_upload_gives_the_hash_and_the_bound(api):
    compiled = catanbot.compile_bot(SMALL_BOT)
    facts = {"hash": compiled.hash, "max_steps": compiled.max_steps, "depth": 1}
    for text in (SMALL_BOT, "\ufeff" + SMALL_BOT):
        reply = api.post("/bots", json={"text": text})
        assert (reply.status_code, reply.json()) == (201, {**facts, "warnings": []})
    assert api.operate(f"/bots/{compiled.hash}").json() == {**facts, "text": SMALL_BOT, "errors": []}


@pytest.mark.slow
def test_every_upload_gets_its_warnings_from_a_worker(api, monkeypatch):
    text = "# catanbot: depth=3\nlet idle = 1; 2"
    (warning,) = catanbot.compile_bot(text).warnings
    monkeypatch.delattr("catanbot.formulas.store.analyse")  # from the server's own process
    for _ in range(2):
        reply = api.post("/bots", json={"text": text}).json()
        assert (reply["depth"], reply["warnings"]) == (3, [warning.to_dict()])


@pytest.mark.parametrize("text", ["score: 1 +\n  vicory_points + nonsense", "import os", "", "1" * 9000], ids=len)
def test_a_refused_bot_gets_its_positioned_refusals_and_is_not_kept(api, text):
    with pytest.raises(catanbot.BotError) as caught:
        catanbot.compile_bot(text)
    reply = api.post("/bots", json={"text": text})
    assert refusal(reply) == (422, "bot_refused")
    assert reply.json()["errors"] == caught.value.to_dict()["errors"]
    assert refusal(api.operate(f"/bots/{hashlib.sha256(text.encode()).hexdigest()}")) == (404, "not_found")


def test_a_damaged_bot_is_mended_by_uploading_it_again(api):
    bot = api.upload("score: 41")
    (api.app.state.service.uploads.store.path / "texts" / f"{bot}.bot").write_text("score: 42")
    assert refusal(api.operate(f"/bots/{bot}")) == (410, "damaged")
    assert "upload it again" in api.ask_for_table({"kind": "bot", "hash": bot}, HOUSE).json()["message"]
    assert api.operate(f"/bots/{api.upload('score: 41')}").json()["text"] == "score: 41"


def test_a_bot_without_compiled_code_is_recompiled_by_a_worker(api, monkeypatch):
    store = api.app.state.service.uploads.store
    bot = store.put("score: 43")
    shutil.rmtree(store.path / "code")
    monkeypatch.delattr(catanbot.BotStore, "_compile")  # from the server's own process
    max_steps = catanbot.compile_bot("score: 43").max_steps
    for _ in range(2):
        expected = {"hash": bot, "max_steps": max_steps, "text": "score: 43", "depth": 1, "errors": []}
        assert api.operate(f"/bots/{bot}").json() == expected


@pytest.mark.slow
def test_deleting_a_bot_makes_room_and_forfeits_its_seats(tmp_path):
    with served(tmp_path, limits={"stored_bots": 1}) as api:
        bot = api.upload("1")
        table = api.table({"kind": "bot", "hash": bot}, OPEN, max_turns=1)
        table.move(1)
        assert refusal(api.post("/bots", json={"text": "2"})) == (429, "too_many_bots")
        catanbot.BotStore(tmp_path / "bots").delete(bot)
        assert api.post("/bots", json={"text": "2"}).status_code == 201
        assert refusal(api.operate(f"/bots/{bot}")) == (404, "not_found")
        table.play_out(1)
        assert table.forfeits()[0]["detail"] == "was deleted from the server's store"


def test_the_policies_are_the_registrys_records(api):
    records = [entry.to_dict() for entry in catanbot.bots().values()]
    assert api.get("/bot-policies").json() == {"default": "house", "policies": records}


def test_a_level_names_a_policy(api):
    table = api.table({"kind": "policy", "name": "level1"}, HOUSE, max_turns=1)
    assert table.opened["seats"][0]["name"] == catanbot.level_for(1)


def test_the_operator_limits_the_policies_and_sets_the_default(tmp_path):
    with served(tmp_path, policies=("starter", "random"), default_policy="random") as api:
        listed = api.get("/bot-policies").json()
        assert [policy["name"] for policy in listed["policies"]] == ["starter", "random"]
        table = api.table({"kind": "policy"}, {"kind": "open"})
        assert table.opened["seats"][0]["name"] == listed["default"] == "random"
        assert refusal(api.ask_for_table(HOUSE, HOUSE)) == (422, "bad_table")


@pytest.mark.parametrize(
    "name", ["catanbot.players.house:HousePlayer", "catanbot/players/bots/starter.bot", "starter:depth=2", "a=true"]
)
def test_a_request_cannot_name_a_module_a_path_a_setting_or_a_command(api, name):
    assert refusal(api.ask_for_table({"kind": "policy", "name": name}, HOUSE)) == (422, "bad_table")
    assert refusal(api.ask_for_table({"kind": "bot", "hash": name}, HOUSE)) == (400, "bad_request")
    assert refusal(api.ask_for_table({**HOUSE, "command": name}, HOUSE)) == (400, "bad_request")
