"""Records that start from a position, and records that end before the rules end them."""

import json
import pickle

import pytest

from catanbot import Game, Record, View, player
from tests.runtime.game.test_record import all_views, refusal
from tests.support import conformance
from tests.support.games import played_out
from tests.support.views import SITUATIONS, edited, game_in, play_on


@pytest.fixture(scope="module")
def won():
    return played_out(Game(2, 1, target=5), player("house")).record()


@pytest.mark.parametrize(("reason", "winner"), [("resignation", 1), ("timeout", 0), ("abandoned", None)])
def test_a_host_ends_a_record_with_a_reason(won, reason, winner):
    game = won.replay(30)
    record = Record.from_json(game.record(reason=reason, winner=winner).to_json())
    assert (record.result.over, record.result.winner, record.result.reason) == (True, winner, reason)
    assert reason in repr(record)
    assert all_views(record.replay()) == all_views(game)
    assert not game.over


def test_an_ordinary_record_is_written_as_the_first_release_wrote_it(won):
    written = json.loads(won.to_json())
    assert list(written) == ["format", "settings", "board", "players", "moves", "result"]
    assert list(written["result"]) == ["plies", "over", "winner", "points"]


@pytest.mark.parametrize(("reason", "winner"), [("resignation", 0), ("resignation", 1), ("abandoned", None)])
def test_a_reason_that_is_left_out_is_worked_out(won, reason, winner):
    record = won.replay(8).record(reason=reason, winner=winner)
    assert Record.from_json(edited(record.to_json(), {"result.reason": ...})) == record


@pytest.mark.parametrize(
    ("ply", "ending", "said"),
    [
        (8, {"winner": 1}, "reason must be one of 'resignation'"),
        (8, {"reason": "boredom"}, "not 'boredom'"),
        (8, {"reason": "timeout", "winner": 2}, "there is no seat 2"),
        (None, {"reason": "timeout"}, "over by its rules"),
    ],
)
def test_an_ending_that_cannot_be_is_refused(won, ply, ending, said):
    with pytest.raises(ValueError, match=said):
        won.replay(ply).record(**ending)


CUT = {"moves": lambda played: played[:-1]}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (CUT, "moves: "),
        (CUT | {"result.reason": "resignation"}, "moves: "),
        (CUT | {"result.plies": lambda plies: plies - 1}, "result.points: "),
        ({"settings.target": 6}, "result.over: the moves end as a game to 5 points would"),
        ({"result.reason": "resignation"}, "result.reason: "),
        ({"settings.target": 6, "result.winner": 2}, "result.winner: "),
    ],
)
def test_a_spoilt_win_does_not_pass_for_a_resignation(won, changes, said):
    assert refusal(edited(won.to_json(), changes)).startswith(said)


def test_a_resignation_just_after_a_point_only_has_to_say_so(won):
    record = Record.from_json(edited(won.to_json(), {"settings.target": 6, "result.reason": "resignation"}))
    assert record.result.winner == won.result.winner


@pytest.mark.parametrize("changes", [{"result.winner": 1}, {"result.reason": "timeout"}])
def test_a_game_in_play_has_no_winner_or_reason(won, changes):
    assert refusal(edited(won.replay(8).record().to_json(), changes)).startswith(f"{next(iter(changes))}: ")


def test_balanced_dice_cannot_repeat_an_outcome():
    record = play_on(Game(2, 1, balanced_dice=True), player("random"), 30).record()
    first, second, *_ = (event for event in record.events if isinstance(event.outcome, tuple))
    spoilt = edited(record.to_json(), {f"moves.{second.ply}.outcome": first.outcome})
    assert refusal(spoilt).startswith(f"moves[{second.ply}].outcome: ")


def starts():
    for situation in SITUATIONS:
        game = game_in(situation)
        yield from (game.view(game.to_act), game.view((game.to_act + 1) % game.seats))
    bare = conformance.positions()["p05"]
    yield from map(View.from_json, (bare, bare | {"turn": 0, "rolled": False}, bare | {"balanced_dice": True}))


@pytest.mark.slow
def test_a_dealt_game_replays_through_its_very_positions():
    for seed, view in enumerate(starts()):
        game = view.deal(seed)
        seen = [all_views(game)]
        while len(seen) < 40 and not game.over:
            seen.append(all_views(play_on(game, player("random", seed), 1)))
        record = Record.from_json(game.record().to_json())
        assert record == game.record() == record.replay().record() == pickle.loads(pickle.dumps(record))
        assert (record.first_ply, record.result.plies) == (view.ply, game.ply)
        assert list(map(all_views, record.steps())) == seen


def test_answers_that_were_still_secret_are_kept():
    game = game_in("answer")
    view = play_on(game, player("random"), game.to_act == (game.view(0).current + 1) % game.seats).view(game.to_act)
    worlds = [play_on(view.deal(seed), player("house"), 5) for seed in range(12)]
    starts = [json.loads(world.record().to_json())["start"] for world in worlds]
    assert {bool(start["accepting"]) for start in starts} == {False, True}
    assert all(Record.from_json(world.record().to_json()) == world.record() for world in worlds)


def test_plies_count_on_from_the_view(won):
    record = play_on(won.replay(30).view(0).deal(1), player("house"), 10).record()
    assert (record.events[0].ply, record.replay(35).ply) == (30, 35)
    with pytest.raises(ValueError, match="there is no ply 0: this record runs from 30 to 40"):
        record.replay(0)


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"start.view.robber": 99}, "start.view.robber"),
        ({"start.view.ply": 3}, "moves[0].ply"),
        ({"start": ...}, "moves[0].ply"),
        ({"settings.target": 11}, "settings.target"),
        ({"board.harbours": []}, "board"),
        ({"start.seats.1": ...}, "start.seats"),
        ({"start.seats.1.hand.ore": lambda ore: ore + 1}, "start.seats[1].hand"),
        ({"start.seats.0.hand": {"lumber": 1}}, "start.seats[0].hand"),
        ({"start.seats.1.hand": {"ore": 2}}, "start.seats"),
        ({"start.seats.1.dev": {"monopoly": 3}, "start.seats.1.new_dev": {"monopoly": 1}}, "start.seats"),
        (
            {"start.seats.1.dev": {"victory_point": 3}, "start.seats.1.new_dev": {"victory_point": 1}},
            "start.seats[1].dev",
        ),
        ({"start.seats.1.new_dev": {"victory_point": 1}, "start.seats.1.dev": {"knight": 3}}, "start.seats[1].new_dev"),
        ({"start.accepting": [0]}, "start.accepting"),
    ],
)
def test_a_start_that_cannot_be_is_refused_by_field(changes, field):
    position = {
        "board": json.loads(Game(3, 0).view(0).to_json())["board"],
        "seat": 0,
        "current": 1,
        "ply": 50,
        "dice": 4,
        "target": 4,
        "hand": {"ore": 1},
        "bank": {"lumber": 17, "brick": 17, "wool": 19, "grain": 19, "ore": 18},
        "bought": [0, 1, 0],
        "seats": [{}, {"settlements": [53], "roads": [71], "cards": 2, "dev_cards": 3}, {"cards": 2}],
    }
    record = play_on(View.from_json(position).deal(0), player("random"), 1).record()
    assert refusal(edited(record.to_json(), changes)).startswith(f"{field}: ")
