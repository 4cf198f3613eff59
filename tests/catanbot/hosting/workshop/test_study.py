"""Setting a position up, asking about it, and playing on from it."""

import json
import re

import pytest

import catanbot
from catanbot import Game, Record, View
from tests.catanbot.hosting.server.serving import HOUSE, OPEN, SMALL_BOT, Table, refusal
from tests.catanbot.hosting.workshop.client import opened
from tests.catanbot.test_samples import SAMPLES
from tests.support.boards import LINE
from tests.support.games import decisions

pytestmark = pytest.mark.slow

PLACED = {"settlements": [12], "roads": [12]}


def read(workshop, contents, seats=2):
    return workshop.post("/setups", params={"seats": seats}, content=contents)


def setup_with(workshop, *seats, **fields):
    return read(workshop, LINE).json() | {"seats": seats, **fields}


def test_every_stage_of_a_game_comes_back_from_a_file_and_survives_an_edit(workshop):
    views = list(decisions(Game(3, 5, target=7), catanbot.player("house")))
    for view in views[:13] + views[13::17]:
        setup = read(workshop, view.to_json()).json()
        assert View.from_json(workshop.ask("/study", setup=setup)["view"]) == view
        edited = View.from_json(workshop.ask("/study", setup=setup | {"view": None})["view"])
        assert edited.position.board_state == view.position.board_state
        assert (edited.seat, edited.hand, edited.dev, edited.robber) == (view.seat, view.hand, view.dev, view.robber)


@pytest.mark.parametrize(
    ("seats", "stage", "problem"),
    [
        (({}, PLACED), "opening", "In the opening, seats place in turn"),
        (({"cities": [12], "roads": [12]}, {}), "opening", "In the opening, seats place in turn"),
        (({"settlements": [0, 2, 7, 9, 21, 23], "roads": []}, {}), "after_roll", "Red has more than the 5 settlements"),
        ((PLACED, {"settlements": [8]}), "after_roll", "Blue's settlements:"),
        ((PLACED, {"roads": [60]}), "after_roll", "Blue's roads: the road from "),
        (({"cards": {"ore": 19}}, {"cards": {"ore": 1}}), "after_roll", "they hold 20 ore"),
        (({"played": {"knight": 3}},) * 2, "after_roll", "Largest army: it is a tie, so choose who holds it."),
    ],
)
def test_a_position_against_the_rules_is_drawn_and_explained(workshop, seats, stage, problem):
    study = workshop.ask("/study", setup=setup_with(workshop, *seats, stage=stage), player="house")
    assert problem in study["problem"]
    assert not {"[", "_"} & set(study["problem"])
    pieces = sum(len(seat.get(kind, ())) for seat in seats for kind in ("settlements", "cities", "roads"))
    assert (study["board"].count("data-seat"), study["view"], study["options"]) == (pieces, None, [])


def test_a_tie_goes_to_the_seat_that_is_named(workshop):
    setup = setup_with(workshop, *[{"played": {"knight": 3}}] * 2, stage="before_roll", largest_army=1, longest_road=0)
    assert [each["awards"] for each in workshop.ask("/study", setup=setup)["players"]] == [[], ["largest army"]]


def test_the_heat_map_counts_the_cards_of_the_second_settlement(workshop):
    bot = {"name": "Miner", "text": "36 * cards_per_roll + 5 * me.hand.ore"}
    setup = setup_with(workshop, PLACED, {"settlements": [25], "roads": [30]})
    study = workshop.ask("/study", setup=setup, bot=bot)
    heat = dict(re.findall(r'data-heat="(\d+)".*?>(-?[\d.]+)</text>', study["board"], re.DOTALL))
    gaps = {round(each["value"] - float(heat[str(each["option"]["corner"])]), 6) for each in study["options"]}
    assert (len(gaps), len(heat)) == (1, len(study["options"]))


def test_a_board_without_a_desert_has_no_line(workshop):
    setup = read(workshop, LINE).json()
    setup["board"]["hexes"][9] = {"resource": "ore", "number": 5}
    assert workshop.ask("/study", setup=setup)["line"] is None


@pytest.mark.parametrize(
    "damage", [{"robber": 19}, {"seats": [{"roads": [72]}, {}]}, {"seats": [{}] * 5}, {"format": 2}]
)
def test_a_damaged_setup_is_refused(workshop, damage):
    assert workshop.post("/study", json={"setup": read(workshop, LINE).json() | damage}).status_code in (400, 422)


def test_a_link_of_the_first_format_still_opens(workshop):
    study = workshop.ask("/study", setup=json.loads((SAMPLES / "study-format1.json").read_text()))
    assert (study["view"]["hand"]["ore"], study["view"]["seats"][0]["settlements"]) == (3, [12])


def test_what_is_no_position_says_so(workshop):
    assert "open it under Games" in read(workshop, (SAMPLES / "record-format1.json").read_bytes()).json()["message"]
    assert "beyond those of" in read(workshop, Game(2, 1, target=50).view(0).to_json()).json()["message"]
    assert refusal(read(workshop, b"")) == refusal(read(workshop, b"\xff{")) == (422, "bad_view")
    assert len(read(workshop, LINE.encode("utf-16"), seats=6).json()["seats"]) == 4


def test_a_game_from_a_position_outlasts_a_restart_and_has_a_record(tmp_path):
    with opened(tmp_path) as workshop:
        setup = setup_with(
            workshop, PLACED | {"cards": {"ore": 3, "grain": 2}}, {}, stage="after_roll", rules={"target": 3}
        )
        seats = [OPEN, {"kind": "bot", "hash": workshop.api.upload(SMALL_BOT), "depth": 2}]
        assert refusal(workshop.post("/tables", json={"table": {"seats": [HOUSE] * 3}, "setup": setup})) == (
            422,
            "bad_table",
        )
        opening = workshop.ask("/tables", table={"seats": seats}, setup=setup)
        Table(workshop.api, opening).move(0)
    with opened(tmp_path) as workshop:
        table = Table(workshop.api, opening)
        assert table.view(0).me.cities == (12,)
        table.play_out(0)
        record = Record.from_json(table.get("record").content)
    person, bot = record.seating
    assert (record.replay(0).view(0).hand, record.settings.target) == ({"ore": 3, "grain": 2}, 3)
    assert (person, bot.player, bot.hash, bot.settings) == (None, None, seats[1]["hash"], "depth=2")
