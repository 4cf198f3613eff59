"""`play` and `tournament` from a position."""

import json
from pathlib import Path

import pytest

import catanbot
from catanbot import Game, Record, View, player
from catanbot.game_loop import play_game
from catanbot.stats.intervals import wilson
from catanbot.tournaments.measured_game import play_measured
from catanbot.tournaments.store.reader import open_reader
from catanbot_runtime.formats.board_line import write_board_line
from catanbot_runtime.game.start import checked_start
from tests.catanbot.tournaments.running import contents
from tests.support.cli import run, run_json
from tests.support.views import play_on

LINE = write_board_line(Game(3, 5).record().board)
# Seat 1 is a city short of the target, and holds its cost.
WON = {
    "board": LINE,
    "target": 3,
    "seat": 1,
    "dice": 8,
    "hand": {"ore": 3, "grain": 2},
    "seats": [{"settlements": [12], "roads": [12]}, {"settlements": [31, 45], "roads": [46, 64]}],
}


@pytest.fixture(scope="module")
def game():
    """It stops where seat 0 is unsure of some of its rivals' cards, and sure of others."""
    game, house = Game(3, 5, target=6), player("house")
    while not all(0 < rival.known.total < rival.hand.total for rival in game.view(0).seats[1:]):
        game.apply(game.to_act, house.choose(game.view(game.to_act)))
    return game


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, game):
    monkeypatch.chdir(tmp_path)
    Path("game.json").write_text(game.record().to_json())
    Path("view.json").write_text(game.view(0).to_json())
    Path("won.json").write_text(json.dumps(WON))


def stored_games(path):
    with open_reader(Path(path)) as stored:
        return [stored.record(number) for number in range(1, stored.games + 1)]


@pytest.mark.parametrize("command", [["play"], ["tournament", "--workers", 1]])
def test_one_player_gives_each_seats_win_rate(command):
    arguments = *command, "house", "--from", "won.json", "--games", 6
    results = run_json(*arguments)
    assert [(rate["wins"], rate["games"]) for rate in results["seat_win_rates"]] == [(0, 6), (6, 6)]
    assert 0 < results["seat_win_rates"][1]["low"] <= wilson(1, 6)[0]
    assert View.from_json(results["start"]).position == View.from_json(WON).position
    lines = run(*arguments).stdout.splitlines()
    heading = lines.index("From a position in turn 2, as seat 1 sees it, with seat 1 to act")
    assert lines[heading + 3].split()[:2] == ["1", "100.0%"]


def test_each_game_is_dealt_afresh_within_the_counted_cards(game):
    catanbot.tournament("house", start=game.view(0), games=9, seed=1, out="a.db", workers=1)
    starts = [record.replay(game.ply) for record in stored_games("a.db")]
    assert all(start.view(0) == game.view(0) for start in starts)
    for rival in game.view(0).seats[1:]:
        hands = [start.view(rival.index).hand for start in starts]
        assert all(hand[kind] >= count for hand in hands for kind, count in rival.known.items())
        assert len({str(hand) for hand in hands}) > 1
    rolls = {
        tuple(each.outcome for each in record.events if each.move.move == "roll")[:5] for record in stored_games("a.db")
    }
    assert len(rolls) == 9


def test_a_record_plays_on_from_any_ply_and_seat(game):
    run("play", "house", "random", "--from", "game.json", "--ply", 7, "--seat", 2, "--record", "on.json")
    record = Record.from_json(Path("on.json").read_text())
    assert record.result.over
    assert record.players == ("house #1", "random", "house #2")
    assert record.replay(7).view(2).position == game.record().replay(7).view(2).position


@pytest.mark.parametrize("engine", ["python", "native"])
def test_the_openings_pieces_do_not_count_as_built(engine):
    for ply in 0, 7, 12:
        dealt = play_on(Game(3, 5), player("house"), ply).view(0).deal(1)
        played = play_measured(dealt, [player("novice")] * 3, range(3), engine)[0]
        play_game(dealt, [player("novice")] * 3)
        for outcome, seat in zip(played.seats, dealt.view(0).seats, strict=True):
            assert (outcome.settlements, outcome.roads) == (
                len(seat.settlements) + len(seat.cities) - 2,
                len(seat.roads) - 2,
            )


def test_a_run_resumes_reports_and_replays(game):
    command = "tournament", "house", "random", "--from", "view.json", "--workers", 1, "--seed", 1
    whole = run_json(*command, "--games", 6, "--out", "whole.db")
    run(*command, "--games", 3, "--out", "a.db")
    assert run_json(*command, "--games", 6, "--out", "a.db") == whole == run_json("report", "a.db")
    assert contents("a.db") == contents("whole.db")
    assert catanbot.tournament("a.db").start.position == game.view(0).position
    assert run_json("replay", "a.db", "--game", 5)["moves"][0]["ply"] == game.ply
    assert run_json("why", "starter", "a.db", "--game", 5, "--ply", game.ply)["played"]
    for other, difference in [
        (["--from", "game.json", "--ply", 20], "its games start from another position. "),
        (["--from", "view.json", "--target", 7], "run: target was 6, and is now 7. "),
        (["--seats", 3, "--target", 6], "its games start from a position. "),
    ]:
        assert difference in run("tournament", "house", "random", "--out", "a.db", *other, status=1).stderr


def test_python_takes_a_view_a_dict_or_a_path():
    starts = View.from_json(WON), WON, "won.json", Path("won.json")
    assert len({catanbot.tournament("house", start=each, games=2, seed=1, workers=1).to_json() for each in starts}) == 1


def test_flags_change_the_positions_rules_and_may_repeat_its_board():
    settings = run_json("play", "house", "--from", "won.json", "--rules", "duel", "--target", 3, "--board", LINE)[
        "settings"
    ]
    assert (settings["target"], settings["discard_limit"]) == (3, 9)
    duel = play_on(Game(seed=1, rules="duel"), player("house"), 20).view(0)
    start = checked_start(duel, 2, {"balanced_dice": False})
    assert (start.balanced_dice, start.target, start.hand) == (False, 15, duel.hand)


def test_a_hosts_list_of_options_does_not_bind_the_players():
    listed = WON | {"decision": {"options": [{"move": "end_turn"}]}}
    assert catanbot.tournament("house", start=listed, games=2, workers=1).summary.mean_turns == 2


@pytest.mark.parametrize("command", ["play", "tournament"])
@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--from", "view.json", "--seats", 4], "the position has 3 seats, not 4"),
        (["--from", "view.json", "--rules", "duel"], "duel is for 2 seats, and the position has 3"),
        (["--from", "view.json", "--board", write_board_line(Game(3, 6).record().board)], "on another board"),
        (["--from", "view.json", "--max-turns", 1], "cannot arise under these rules: turn"),
        (["--from", "game.json", "--ply", 9999], "there is no ply 9999"),
        (["--ply", 3], "it needs --from"),
        (["--game", 3], "did you mean --games?"),
    ],
)
def test_flags_that_contradict_the_position_are_wrong_usage(command, flags, message):
    assert message in run(command, "house", "random", *flags, status=2).stderr


def test_a_finished_game_is_no_start():
    finished = WON | {"target": 3, "dev": {"victory_point": 1}}
    with pytest.raises(ValueError, match="the game is over at ply 0"):
        catanbot.tournament("house", start=finished, out="a.db")
    assert not Path("a.db").exists()
