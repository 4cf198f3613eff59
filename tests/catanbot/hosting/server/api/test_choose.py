import json

import pytest

import catanbot
from catanbot.players.entry import Entry
from tests.catanbot.hosting.server.serving import INPUTS, SMALL_BOT, refusal, served
from tests.support import conformance

pytestmark = pytest.mark.slow

TYPED = json.loads((INPUTS / "typed-position.json").read_text())
OPENING = json.loads(catanbot.Game(3, seed=4).view(0).to_json())


def ask(api, player, view, **settings):
    return api.post(f"/bots/{player}/choose", json={"view": view, **settings})


def chosen(api, player, view, **settings):
    return ask(api, player, view, **settings).raise_for_status().json()


def test_either_of_two_servers_gives_the_librarys_move_for_every_conformance_position(api, tmp_path):
    text = conformance.bots()["yardstick"]
    # In most of them the seat has nothing to decide, so each is also asked as that seat's turn.
    positions = [*conformance.positions().values()]
    positions += [each | {"current": each["seat"]} for each in positions]
    choices = [catanbot.Bot(text, seed=7, depth=2).decide(each) for each in positions]
    assert all(choices[len(positions) // 2 :])
    with served(tmp_path) as other:
        bot = api.upload(text)
        assert refusal(ask(other, bot, TYPED)) == (404, "unknown_bot")
        assert other.upload(text) == bot
        for server in (api, other):
            for position, choice in zip(positions, choices, strict=True):
                reply = chosen(server, bot, position, seed=7, depth=2)
                if choice is None:
                    assert set(reply.values()) == {None}
                    continue
                option = catanbot.View.from_json(position).decision.options[choice.index]
                assert reply == {
                    "option": option.to_dict(),
                    "index": choice.index,
                    "text": str(option),
                    "ranked": None,
                    "steps": choice.steps,
                    "depth": choice.depth,
                    "fallback": choice.fallback,
                }
        assert other.operate("/games").json()["games"] == []


def test_a_typed_position(api):
    assert chosen(api, api.upload("victory_points"), TYPED)["option"] == {"move": "city", "corner": 0}


def test_the_index_is_into_the_hosts_own_list(api):
    options = [{"move": "end_turn"}, {"move": "city", "corner": 0}]
    for listed in (options, options[::-1], options[:1]):
        reply = chosen(api, "starter", TYPED | {"decision": {"options": listed}}, ranked=True)
        assert reply["option"] == listed[reply["index"]] == options[len(listed) - 1]
        assert [listed[each["index"]] for each in reply["ranked"]] == [each["option"] for each in reply["ranked"]]


def test_the_ranked_options_are_those_of_explain(api):
    explanation = catanbot.Bot(SMALL_BOT, seed=3).explain(OPENING)
    reply = chosen(api, api.upload(SMALL_BOT), OPENING, seed="3", ranked=True)
    assert [(each["index"], each["value"]) for each in reply["ranked"]] == [
        (each.index, each.value) for each in explanation.options
    ]
    assert (reply["index"], reply["steps"]) == (explanation.choice.index, explanation.choice.steps)


@pytest.mark.parametrize(
    ("name", "settings"),
    [("level1", {}), ("house", {"guard": True}), ("level3", {}), ("general", {"depth": 1, "think_longer": True})],
)
def test_shipped_players_and_levels(api, name, settings):
    for seed in (1, 2):
        player, reply = catanbot.player(name, seed, **settings), chosen(api, name, OPENING, seed=seed, **settings)
        assert reply["index"] == player.choose(OPENING)
        assert reply["steps"] == (player.decide(OPENING).steps if isinstance(player, catanbot.Bot) else None)


def test_a_request_can_turn_off_a_players_own_think_longer(api, monkeypatch):
    text, view = (INPUTS / "slow-table.bot").read_text(), json.loads(catanbot.Game(6, 0).view(0).to_json())
    entry = Entry(name="patient", label="", description="", text=text, defaults={"think_longer": True})
    monkeypatch.setitem(api.app.state.service.catalogue.entries, entry.name, entry)
    assert chosen(api, "patient", view, think_longer=False)["steps"] == catanbot.Bot(text).decide(view).steps
    assert chosen(api, "house", TYPED, think_longer=False)["index"] == 0


@pytest.mark.parametrize(
    ("player", "body", "expected", "message"),
    [
        ("starter", {"view": TYPED | {"robber": 99}}, (422, "bad_view"), "robber"),
        ("starter", {"view": TYPED | {"decision": {"options": [{"move": "roll"}]}}}, (422, "bad_view"), "options[0]"),
        ("starter", {"view": [1]}, (422, "bad_view"), "object"),
        ("starter", {"view": None}, (422, "bad_view"), "null"),
        ("starter", {}, (400, "bad_request"), "view"),
        ("starter", {"view": TYPED, "depth": 9}, (400, "bad_request"), "depth"),
        ("starter", {"view": TYPED, "engine": "python"}, (400, "bad_request"), "engine"),
        ("house", {"view": TYPED, "depth": 2}, (422, "bad_player"), "not a formula"),
        ("starter:depth=2", {"view": TYPED}, (404, "not_found"), "not on offer"),
        ("x" * 64, {"view": TYPED}, (404, "unknown_bot"), "upload it"),
    ],
)
def test_a_bad_request_says_what_is_wrong(api, player, body, expected, message):
    reply = api.post(f"/bots/{player}/choose", json=body)
    assert refusal(reply) == expected
    assert message in reply.json()["message"]


def test_a_bot_whose_text_is_damaged_is_to_be_uploaded_again(api):
    store = api.app.state.service.uploads.store
    bot = store.put("score: 44")
    (store.path / "texts" / f"{bot}.bot").write_text("score: 45")
    assert refusal(ask(api, bot, TYPED)) == (404, "unknown_bot")
    assert ask(api, api.upload("score: 44"), TYPED).status_code == 200
