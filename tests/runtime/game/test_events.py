"""A seat's event feed tells it what it saw, once and in order, and nothing else."""

import json

import pytest

from catanbot_runtime.game.game import Game
from catanbot_runtime.model import moves
from catanbot_runtime.model.events import Event
from tests.support.games import DEV_CARD, Table, random_game
from tests.support.views import stages

VIEWERS = (0, 1, 2, None)
WOOL_FOR_ORE = moves.Offer({"wool": 1}, {"ore": 1})


def last_outcomes(table):
    return [table.game.events(viewer)[-1].outcome for viewer in VIEWERS]


def test_everyone_sees_the_dice():
    assert last_outcomes(Table.arranged(3, rolled=False, dice=[9]).play(moves.Roll())) == [(4, 5)] * 4


def test_only_the_buyer_sees_a_bought_card():
    table = Table.arranged(3, hands={0: DEV_CARD}, deck={"monopoly": 1}).play(moves.BuyCard())
    assert last_outcomes(table) == ["monopoly", None, None, None]


def test_only_the_thief_and_the_victim_see_a_stolen_card():
    table = Table.arranged(3, settlements={2: [0]}, hands={2: {"ore": 1}}, devs={0: {"knight": 1}})
    assert last_outcomes(table.play(moves.Knight(), moves.Robber(0, 2))) == ["ore", None, "ore", None]


@pytest.mark.parametrize("viewer", VIEWERS)
def test_answers_are_shown_together(viewer):
    table = Table.arranged(3, hands={0: {"wool": 1}, 1: {"ore": 1}}).play(WOOL_FOR_ORE, moves.Accept())
    assert [event.move for event in table.game.events(viewer)] == [WOOL_FOR_ORE]
    waiting = table.game.ply
    assert table.game.events(viewer, since=waiting) == []
    news = table.play(moves.Decline()).game.events(viewer, since=waiting)
    assert news == [Event(1, 1, moves.Accept(), None), Event(2, 2, moves.Decline(), None)]


@pytest.mark.parametrize("interval", [1, 2, 7])
def test_polling_by_the_games_ply_or_by_the_count_so_far_gives_each_event_once(interval):
    by_ply, by_count, polled = [], [], 0
    for game in stages(4, 2, max_turns=25):
        if game.ply % interval == 0 or game.over:
            by_ply += game.events(1, since=polled)
            by_count += game.events(1, since=len(by_count))
            polled = game.ply
    assert by_ply == by_count == game.events(1)
    assert [event.ply for event in by_ply] == list(range(game.ply))


def test_the_record_has_the_events_as_the_seat_that_moved_saw_them():
    game = random_game(3, 1, target=5)
    feeds = [game.events(seat) for seat in range(3)]
    events = game.record().events
    assert list(events) == [feeds[event.seat][event.ply] for event in events]
    assert list(events) != game.events(None)


def test_a_dealt_games_feed_starts_where_it_was_dealt():
    view = next(game for game in stages(4, 0) if game.view(0).offer and game.to_act == 3).view(3)
    table = Table(view.deal(0))
    assert table.game.events(3) == []
    while table.view.turn_state.phase == "answer":
        table.play(moves.Decline())
    assert [event.ply for event in table.game.events(3)] == list(range(view.ply, table.game.ply))


@pytest.mark.parametrize(
    ("event", "words"),
    [
        (Event(9, 1, moves.Roll(), (3, 4)), "seat 1: roll 7 (3 and 4)"),
        (Event(9, 1, moves.BuyCard(), "year_of_plenty"), "seat 1: buy a development card (year of plenty)"),
        (Event(9, 1, moves.BuyCard(), None), "seat 1: buy a development card"),
        (Event(9, 1, moves.Robber(4, 2), "ore"), "seat 1: robber to hex 4, robbing seat 2 (ore)"),
    ],
)
def test_events_print_in_plain_words(event, words):
    assert str(event) == words


def test_an_event_converts_to_the_json_that_a_record_holds():
    offer = {"move": "offer", "give": {"wool": 1}, "get": {"ore": 1}}
    assert json.loads(Event(9, 1, WOOL_FOR_ORE, None).to_json()) == {
        "ply": 9,
        "seat": 1,
        "move": offer,
        "outcome": None,
    }
    record = random_game(2, 0, max_turns=20).record()
    assert [json.loads(event.to_json()) for event in record.events] == json.loads(record.to_json())["moves"]


@pytest.mark.parametrize(("seat", "since"), [(2, 0), ("0", 0), (0, -1), (0, None)])
def test_a_feed_needs_a_seat_and_a_ply_that_can_be(seat, since):
    with pytest.raises(ValueError, match=r"there is no seat|since must be"):
        Game(2, 0).events(seat, since)
