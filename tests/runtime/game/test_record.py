"""Records replay to the same game, and a spoilt one is refused by move or field."""

import pickle
from random import Random

import pytest

from catanbot.players.random_player import RandomPlayer
from catanbot_runtime.errors import FormatError
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.record import Record
from catanbot_runtime.model import moves
from tests.support.games import played_out, random_game
from tests.support.views import SITUATIONS, edited, game_in, mutated, play_on, stages


def all_views(game):
    return [game.view(seat) for seat in range(game.seats)]


def refusal(data):
    with pytest.raises(FormatError) as caught:
        Record.from_json(data)
    return str(caught.value)


@pytest.fixture(scope="module")
def record():
    return random_game(3, 3, target=5, max_offers=1).record(["Ada", "Bo", "Çelik"])


@pytest.mark.parametrize("seats", range(2, 7))
def test_a_record_steps_through_the_very_positions_of_its_game(seats):
    settings = {"target": 6, "max_turns": 100}
    record = random_game(seats, seats, **settings).record()
    read = Record.from_json(record.to_json())
    assert read == record
    for replayed, real in zip(read.steps(), stages(seats, seats, **settings), strict=True):
        assert all_views(replayed) == all_views(real)


@pytest.mark.parametrize("situation", SITUATIONS)
def test_a_game_can_be_recorded_at_any_point(situation):
    game = game_in(situation)
    record = Record.from_json(game.record().to_json())
    assert (record.result.plies, record.result.over, record.result.winner) == (game.ply, game.over, game.winner)
    replayed = record.replay()
    assert all_views(replayed) == all_views(game)
    assert replayed.record() == record


def test_a_record_is_a_value(record):
    assert record.players == ("Ada", "Bo", "Çelik")
    assert (record.settings.seats, record.settings.target, record.settings.max_offers) == (3, 5, 1)
    assert record.result.points[record.result.winner] >= 5
    twins = {record, pickle.loads(pickle.dumps(record)), Record.from_json(record.to_json().encode("utf-16"))}
    assert len(twins) == 1
    assert record != record.replay().record()
    assert repr(record) == f"<Record of {len(record.events)} plies for 3 seats: won by seat {record.result.winner}>"
    with pytest.raises(AttributeError):
        record.players = None


def test_a_record_holds_no_seed():
    seed = 987654321987654321
    record = random_game(2, seed, max_turns=5).record()
    assert str(seed) not in record.to_json()
    assert seed.to_bytes(8, "little") not in pickle.dumps(record)


def test_a_free_offer_replays():
    game = next(game for game in stages(3, 0) if isinstance(game.view(game.to_act).decision.options[-1], moves.Offer))
    hand = game.view(game.to_act).hand
    offer = moves.Offer(hand, {next(name for name in hand.names if name not in hand): 3})
    game.apply(game.to_act, offer)
    assert Record.from_json(game.record().to_json()).replay().view(0).offer == offer


def test_steps_are_games_of_their_own(record):
    steps = record.steps()
    play_on(next(steps), RandomPlayer(99), 20)
    assert all_views(next(steps)) == all_views(record.replay(1))


def test_a_game_replayed_part_way_keeps_the_luck_that_was_to_come(record):
    assert played_out(record.replay(40), RandomPlayer(3)).record(record.players) == record


def test_a_game_that_leaves_its_record_is_still_a_legal_game(record):
    other = played_out(record.replay(40, seed=0), RandomPlayer(4)).record()
    assert other.events != record.events
    assert Record.from_json(other.to_json()) == other


def test_past_its_record_a_game_has_the_luck_of_its_seed_or_a_secret_one():
    record = play_on(Game(3, 0, max_turns=40), RandomPlayer(0), 30).record()
    endings = [played_out(record.replay(seed=seed), RandomPlayer(0)).record() for seed in (1, 1, 2, None, None)]
    assert endings[0] == endings[1]
    assert len(set(endings)) == 4


@pytest.mark.parametrize("ply", [-1, 10**6, "3", True])
def test_there_is_no_replay_to_a_ply_outside_the_record(record, ply):
    with pytest.raises(ValueError, match="there is no ply"):
        record.replay(ply)


@pytest.mark.parametrize("players", ["ab", ["a"], ["a", 2], 2])
def test_players_are_a_name_a_seat(players):
    with pytest.raises(ValueError, match="a name for each of the 2 seats"):
        Game(2, 0).record(players)


def test_a_name_that_json_cannot_hold_is_mended():
    assert Record.from_json(Game(2, 0).record(["a\udcff", "b"]).to_json()).players == ("a?", "b")


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"format": 2}, "format"),
        ({"settings.seats": 7}, "settings.seats"),
        ({"settings.seats": 5}, "board.layout"),
        ({"settings.target": 30}, "result.over"),
        ({"board.hexes": [{"resource": "ore", "number": 6}] * 19}, "board.hexes"),
        ({"players": ["Ada"]}, "players"),
        ({"moves": lambda played: played[:-1]}, "moves"),
        ({"moves.5": ...}, "moves[5].ply"),
        ({"moves.2.seat": 0}, "moves[2].seat"),
        ({"moves.0.move.corner": 54}, "moves[0].move"),
        ({"moves.0.move": {"move": "offer", "give": {"ore": 1}, "get": {"wool": 1}}}, "moves[0].move"),
        ({"moves.0.outcome": "ore"}, "moves[0].outcome"),
        ({"moves.12.outcome": None}, "moves[12].outcome"),
        ({"moves.12.outcome": "knight"}, "moves[12].outcome"),
        ({"moves.12.outcome": [0, 7]}, "moves[12].outcome[0]"),
        ({"result.winner": None}, "result.winner"),
        ({"result.points.0": 9}, "result.points"),
    ],
)
def test_a_tampered_record_is_refused_by_field(record, changes, field):
    assert refusal(edited(record.to_json(), changes)).startswith(f"{field}: ")


def test_a_move_after_the_end_is_refused(record):
    longer = edited(record.to_json(), {"moves": lambda played: played + played[-1:]})
    assert refusal(longer) == f"moves[{len(record.events)}]: the game is already over"


def test_a_card_the_victim_did_not_hold_cannot_have_been_stolen(record):
    theft = next(event for event in record.events if isinstance(event.move, moves.Robber) and event.outcome)
    hand = record.replay(theft.ply).view(theft.move.victim).hand
    lacking = next(name for name in hand.names if name not in hand)
    spoilt = edited(record.to_json(), {f"moves.{theft.ply}.outcome": lacking})
    assert refusal(spoilt).startswith(f"moves[{theft.ply}].outcome: ")


def test_a_card_that_has_run_out_cannot_have_been_bought():
    game, bought = Game(4, 0, max_offers=0), []
    while len(bought) < 3:  # the deck has two monopolies
        options = game.view(game.to_act).decision.options
        if moves.BuyCard() in options:
            bought.append(game.ply)
        game.apply(game.to_act, options.index(moves.BuyCard()) if moves.BuyCard() in options else 0)
    spoilt = edited(game.record().to_json(), {f"moves.{ply}.outcome": "monopoly" for ply in bought})
    assert refusal(spoilt).startswith(f"moves[{bought[2]}].outcome: ")


def test_a_cut_file_and_a_view_are_refused(record):
    assert "not valid JSON" in refusal(record.to_json()[:-200])
    assert "a view, not a game record" in refusal(Game(2, 0).view(0).to_json())


@pytest.mark.slow
def test_a_mutated_record_is_refused_or_can_be_played_on():
    random = Random(0)
    original, donor = (play_on(Game(3, seed), RandomPlayer(seed), 80).record().to_json() for seed in (1, 2))
    loaded = []
    for _ in range(600):
        try:
            loaded.append(Record.from_json(mutated(original, donor, random)))
        except FormatError:
            continue
    assert 20 < len(loaded) < 300
    for record in loaded:
        longer = play_on(record.replay(seed=0), RandomPlayer(0), 20).record()
        assert longer.events[: len(record.events)] == record.events
