import pytest

from catanbot import Record
from catanbot_runtime.formats.board_line import write_board_line
from tests.catanbot.hosting.server.serving import HOUSE, OPEN, refusal, served
from tests.support.boards import LINE
from tests.support.rule_options import DUEL, discarded_hands, robbed_points, rolls

RULES = {name: rule for name, rule in DUEL.items() if name != "seats"}


def test_a_table_shows_its_rules_to_everyone(api):
    table = api.table(OPEN, HOUSE, rules="duel", board=LINE.replace("grain", "Wheat"))
    assert table.opened["board"] == table.read()["board"] == LINE
    for shown in table.opened, table.read("state"), table.read("view", 0):
        assert shown.items() >= RULES.items()


def test_a_field_overrides_the_preset(api):
    opened = api.table(OPEN, OPEN, OPEN, rules="duel", target=10, balanced_dice=False, board=None).opened
    assert opened.items() >= (RULES | {"target": 10, "balanced_dice": False, "board": None}).items()


@pytest.mark.slow
def test_a_table_plays_by_its_rules(api):
    table = api.table(HOUSE, HOUSE, rules="duel", board=LINE, discard_limit=3, max_turns=60, seed=1)
    table.ending()
    record = Record.from_json(table.get("record").content)
    assert write_board_line(record.board) == LINE
    assert min(discarded_hands(record)) == 4
    assert min(robbed_points(record)) == 3
    assert len(set(rolls(record)[:24])) == 24
    assert set(map(tuple, table.read("state")["dice_drawn"])) == set(rolls(record)[48:])


@pytest.mark.parametrize(
    ("rules", "status", "message"),
    [
        ({"rules": "ranked"}, 400, "rules"),
        ({"discard_limit": 0}, 400, "discard_limit"),
        ({"discard_limit": 121}, 400, "discard_limit"),
        ({"friendly_robber": "yes"}, 400, "friendly_robber"),
        ({"balanced_dice": None}, 400, "balanced_dice"),
        ({"board": LINE * 20}, 400, "board"),
        ({"board": "board.txt"}, 422, "'txt' is not a tile"),
        ({"board": LINE.replace("ore10", "ore")}, 422, "missing: 10"),
        ({"board": LINE}, 422, "for 2 to 4 seats, not 5"),
    ],
)
def test_a_bad_rule_is_refused(api, rules, status, message):
    reply = api.ask_for_table(*[OPEN] * 5, **rules)
    assert refusal(reply) == (status, "bad_request" if status == 400 else "bad_table")
    assert message in reply.json()["message"]


@pytest.mark.slow
def test_the_rules_survive_a_restart(tmp_path):
    with served(tmp_path) as api:
        table = api.table(OPEN, OPEN, rules="duel", board=LINE)
        table.move(0)
        before = table.read(), table.view(0)
    with served(tmp_path) as table.api:
        assert (table.read(), table.view(0)) == before
