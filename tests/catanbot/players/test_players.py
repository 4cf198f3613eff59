"""Players by name and by spec, and games between them."""

import pickle
from collections import Counter

import pytest

from catanbot.game_loop import play_game
from catanbot.players.random_player import RandomPlayer
from catanbot.players.registry import bots
from catanbot.players.shipped.entries import example_bots
from catanbot.players.spec import PlayerSpec, player, split_settings
from catanbot.support.files import BadFile
from catanbot.tournaments.series import Series, Tally
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.tally import SearchStats
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.rng import derive_seed, word_for
from tests.support.games import decisions, played_out


def series_of(*names, **settings):
    return Series(tuple(map(PlayerSpec.parse, names)), seed=1, rules=Ruleset(len(names), **settings))


def test_random_takes_the_option_that_its_word_points_at():
    for view in decisions(Game(3, seed=0, max_turns=10), RandomPlayer(5)):
        assert RandomPlayer(5).choose(view) == word_for(5, view.seat, view.ply) % len(view.decision.options)


@pytest.mark.parametrize("name", bots())
def test_a_player_answers_only_its_own_decisions(name):
    game = Game(2, seed=0)
    assert player(name).choose(game.view(0)) in range(54)
    assert player(name).choose(game.view(1)) is None


@pytest.mark.parametrize("name", bots())
def test_a_seed_is_a_whole_number(name):
    with pytest.raises(ValueError, match="seed"):
        player(name, seed="1")


def test_an_unknown_name_is_answered_with_the_known_ones():
    with pytest.raises(ValueError, match=r"did you mean 'house'.*random, novice, starter, counter, racer, house"):
        player("Hause")


@pytest.mark.parametrize("name", example_bots())
@pytest.mark.slow
def test_each_example_bot_beats_random(name):
    assert [played_out(Game(2, seed), player(name), player("random")).winner for seed in range(3)] == [0] * 3


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("house", ("house", "")),
        ("mine.bot:depth=2,think_longer=true", ("mine.bot", "depth=2,think_longer=true")),
        (r"C:\bots\mine.bot", (r"C:\bots\mine.bot", "")),
        (r"C:\bots\mine.bot:depth=2", (r"C:\bots\mine.bot", "depth=2")),
        ("C:MINE.BOT", ("C:MINE.BOT", "")),
        ("runs/12:30/a=b.bot", ("runs/12:30/a=b.bot", "")),
    ],
)
def test_settings_follow_the_last_colon_unless_it_is_part_of_the_path(written, parts):
    assert split_settings(written) == parts


def test_a_spec_outlives_its_file_and_travels(tmp_path):
    path = tmp_path / "mine.bot"
    path.write_text("cards_per_roll")
    spec = PlayerSpec.parse(f"{path}:depth=1, think_longer=True")
    path.unlink()
    assert (spec.text, spec.depth, spec.think_longer) == ("cards_per_roll", 1, True)
    view = Game(2, seed=0).view(0)
    assert pickle.loads(pickle.dumps(spec)).build(seed=1).choose(view) == spec.build(seed=1).choose(view)


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("starter:depth=0", "depth"),
        ("starter:depth=5", "depth"),
        ("starter:depth=two", "not a setting"),
        ("starter:2", "not a setting"),
        ("starter:think_longer=maybe", "not a setting"),
        ("starter:depth=1,depth=1", "twice"),
        ("house:depth=1", "depth is not a setting of house"),
        ("mine", "by its path"),
        ("mine.bot:depth=2:guard=true", "commas between them"),
        ("mcts:deadline=0.5:guard=true", "commas between them"),
        ("mcts:formula=mine.bot:simulations=32", "commas between them"),
        ("mine.py", "not its file: mine:Class,"),
        ("mine.py:Timid:guard=true", "not its file: mine:Timid,"),
        ("players/mine.py:Timid", "not its file: mine:"),
        ("", "no player named"),
    ],
)
def test_a_wrong_name_or_setting_is_explained(written, complaint):
    with pytest.raises(ValueError, match=complaint):
        PlayerSpec.parse(written)


def test_a_missing_bot_is_a_bad_file(tmp_path):
    with pytest.raises(BadFile, match="no such file"):
        PlayerSpec.parse(str(tmp_path / "gone.bot"))


def test_effort_adds_up_what_a_bot_reports():
    bot, game = player("starter"), Game(2, seed=0, max_turns=8)
    views = [view for view in decisions(game.copy(), bot) if view.seat == 1 and len(view.decision.options) > 1]
    assert play_game(game, [bot, bot])[1] == SearchStats(len(views), sum(bot.decide(view).steps for view in views), 0)


def test_over_a_round_everyone_has_every_seat():
    series = series_of("house", "random", "random", max_turns=1)
    seatings = Counter(
        (seat, each.player) for number in range(3) for seat, each in enumerate(series.play(number).outcome.seats)
    )
    assert seatings == {(seat, entrant): 1 for seat in range(3) for entrant in range(3)}


def test_a_game_of_a_series_depends_only_on_its_number():
    series = series_of("house", "random", max_turns=20)
    forwards = [series.play(number).replayed().record() for number in (0, 1, 2)]
    assert [series.play(number).replayed().record() for number in (2, 1, 0)] == forwards[::-1]
    assert len({record.board for record in forwards}) == 3


def test_no_player_is_handed_the_seed_of_its_game_or_series(monkeypatch):
    handed, series = [], series_of("random", "random", max_turns=1)
    monkeypatch.setattr(PlayerSpec, "build", lambda spec, seed, engine: handed.append(seed) or RandomPlayer(seed))
    played = series.play(0)
    game_seed = derive_seed(1, "game", 0)
    assert played.replayed().record().board == Game(2, game_seed).record().board
    assert len({*handed, game_seed, 1}) == 4


def test_a_tally_follows_players_as_they_change_seats():
    series = series_of("random", "house")
    tally, records = Tally(series), []
    for played in map(series.play, range(4)):
        tally.add(played)
        records.append(played.replayed().record())
    assert [record.result.winner for record in records] == [1, 0, 1, 0]
    assert [totals.wins for totals in tally.players] == [0, 4]
    assert tally.players[1].points == sum(max(record.result.points) for record in records)
