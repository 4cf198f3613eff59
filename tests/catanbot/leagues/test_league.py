import json
import shutil
from collections import Counter
from itertools import islice
from math import log10
from pathlib import Path
from random import Random

import numpy as np
import pytest

import catanbot
from catanbot.leagues import roster
from catanbot.leagues.matchmaking import Knowledge, fixtures
from catanbot.leagues.store import LeagueFile
from catanbot.stats.ratings import RatingTally
from catanbot_runtime.search import JUDGEMENT_VERSION
from tests.catanbot.test_samples import holds
from tests.catanbot.tournaments.running import OPTIONS, sql, stored_games, wait_until
from tests.catanbot.tournaments.test_samples import SAMPLES, set_the_judgement
from tests.support.cli import run, run_json, start

TEXT = "100 * victory_points + {} * cards_per_roll"
RESULT = {"id": "a", "players": ["alice", {"person": "Bea"}], "winner": 1}


def bot(weight, note=""):
    return catanbot.compile_bot(note + TEXT.format(weight))


@pytest.fixture
def league(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    league = catanbot.League("league.db")
    league.add({"alice": bot(120), "bob": bot(10), "random": "random"}, seats=2, seed=1, **OPTIONS)
    return league


def standings(league, **options):
    return {each.label: each for each in league.table(**options).players}


def changes(league, bots):
    return [(each.label, each.change) for each in league.add(bots).bots]


def test_versions(league):
    league.run(24, workers=1)
    games = standings(league)["alice@1"].games
    assert changes(league, {"alice": bot(120, "# better\n"), "carol": bot(5)}) == [
        ("alice@1", "unchanged"),
        ("carol@1", "joined"),
    ]
    assert changes(league, {"alice": bot(121)}) == [("alice@2", "new version")]
    assert changes(league, {"alice": catanbot.Bot(bot(121), depth=2)}) == [("alice@3", "new version")]
    assert league.retire("bob") == ("bob@1",)
    before = standings(league)
    league.run(24, workers=1)
    played = {label for label, each in standings(league).items() if each.games > before[label].games}
    assert {"alice@3", "carol@1"} <= played <= {"alice@3", "carol@1", "random@1", "house"}
    assert changes(league, {"alice": bot(120)}) == [("alice@1", "returned")]
    assert (standings(league)["alice@1"].games, standings(league)["alice@3"].status) == (games, "retired")


def test_a_files_name_is_its_own_whatever_comes_with_it(league):
    Path("sent").mkdir()
    for name in "alice", "house", "bob@2":
        Path(f"sent/{name}.bot").write_text(TEXT.format(7))
    added = league.add(["sent", "sent/alice.bot", "general:depth=1"], skip_refused=True)
    assert [each.label for each in added.bots] == ["alice@2", "alice@2", "general:depth=1@1"]
    assert [each.name for each in added.left_out] == ["bob@2.bot", "house.bot"]
    assert changes(league, "sent/alice.bot:depth=2") == [("alice@3", "new version")]


def test_a_copy_of_another_bot_is_pointed_out(league):
    assert league.add({"eve": bot(120, "# mine\n")}).copies == (("alice@1", "eve@1"),)


def test_the_table_counts_the_stored_games_and_house_is_at_zero(league):
    assert league.run(39, workers=1) == 40
    table = league.table()
    assert (table.games, sum(each.games for each in table.players)) == (40, 80)
    assert standings(league)["house"].rating.value == 0
    for each in table.players:
        listed = run_json("games", "league.db", each.label)["games"]
        assert len(listed) == each.games
        assert (
            0
            <= each.wins - sum(game["result"] == "won" for game in listed)
            <= sum(game["result"] == "unfinished" for game in listed)
        )
    game = run_json("games", "league.db", "alice@1")["games"][0]
    assert "the same move" in run("why", "alice", "league.db", "--game", game["game"], "--ply", 2 * game["seat"]).stdout


@pytest.mark.slow
def test_the_workers_do_not_change_the_games(league):
    other = catanbot.League(shutil.copyfile(league.path, "other.db"))
    league.run(70, workers=1)
    other.run(70, workers=2)
    assert league.table() == other.table()


def test_a_bot_that_joins_during_a_run_plays_in_it(league):
    def join(progress):
        if progress.games == 2:
            league.add({"late": bot(50)})
            league.post(RESULT)

    league.run(80, workers=1, progress=join)
    assert (standings(league)["late@1"].games > 8, league.table().games) == (True, 81)


def test_a_second_run_does_not_store_the_same_games_again(league):
    with pytest.raises(catanbot.BadFile, match="another `league run`"):
        league.run(8, workers=1, progress=lambda progress: progress.games or league.run(4, workers=1))
    assert league.table().games == 4


@pytest.mark.slow
def test_a_killed_run_loses_no_stored_game(league):
    with start("league", "run", "league.db", "--games", 10**6, "--workers", 1) as process:
        try:
            wait_until(lambda: stored_games(league.path) > 10)
            stored = sql(league.path, "SELECT * FROM games")
        finally:
            process.kill()
    games = league.table().games
    league.run(4, workers=1)
    assert sql(league.path, "SELECT * FROM games")[: len(stored)] == stored
    assert league.table().games == stored_games(league.path) == games + 4


def test_ctrl_c_keeps_the_finished_games(league):
    def interrupt(progress):
        if progress.games == 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        league.run(100, workers=1, progress=interrupt)
    assert league.table().games == 10


def test_ctrl_c_in_a_save_loses_nothing(league, monkeypatch):
    add_rotation, interrupted = LeagueFile.add_rotation, []

    def add_or_interrupt(file, recorded):
        if recorded.rotation.index == 3 and not interrupted:
            interrupted.append(True)
            raise KeyboardInterrupt
        add_rotation(file, recorded)

    monkeypatch.setattr(LeagueFile, "add_rotation", add_or_interrupt)
    with pytest.raises(KeyboardInterrupt):
        league.run(8, workers=1)
    assert league.table().games == 8


def test_a_result_counts_once_even_after_its_bot_has_a_new_version(league):
    assert league.post([RESULT, RESULT]).counted == ("a",)
    league.add({"alice": bot(1)})
    assert (league.post(json.dumps(RESULT).encode("utf-16")).repeated, league.table().posted) == (("a",), 1)
    league.post([RESULT | {"id": 2, "winner": 0}, RESULT | {"id": 3, "players": ["alice@1", "house"]}])
    found = {label: (each.games, each.wins) for label, each in standings(league).items() if each.games}
    assert found == {"Bea": (2, 1), "alice@1": (2, 0), "alice@2": (1, 1), "house": (1, 1)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"id": "first", "winner": 0}, "that id was posted with other players, another winner"),
        ({"id": "first", "judgement": 1}, "another judgement"),
        ({"players": ["alise", "bob"]}, "no bot 'alise'"),
        ({"players": ["alice@2", "bob"]}, "no bot 'alice@2'"),
        ({"players": ["Bea", "bob"]}, "Bea is a person"),
        ({"players": [{"person": "bob"}, "alice"]}, "bob is a bot"),
        ({"players": [{"person": " "}, "alice"]}, "cannot be a name"),
        ({"players": ["bob", "bob@1"]}, "one player in every seat"),
        ({"players": ["alice", "bob", "house"]}, "have 2 seats"),
        ({"winner": 2}, "winner is a seat"),
        ({"winner": "alice"}, "$[1].winner"),
        ({"judgement": 99}, "$[1].judgement"),
        ({"victor": 1}, "unknown field"),
    ],
)
def test_a_bad_result_refuses_all_that_came_with_it(league, change, message):
    before = league.path.read_bytes()
    results = json.dumps([RESULT | {"id": "first"}, RESULT | change])
    assert message in run("league", "post", "league.db", "-", stdin=results, status=1).stderr
    assert league.path.read_bytes() == before


def test_judgement_versions_are_never_pooled(league, monkeypatch):
    league.run(20, workers=1)
    before = league.table()
    with monkeypatch.context() as patch:
        set_the_judgement(patch, JUDGEMENT_VERSION + 1)
        assert league.table() == before
        league.run(6, workers=1)
        assert (league.table().games, league.table().other_judgements) == (6, (JUDGEMENT_VERSION,))
        assert league.table(JUDGEMENT_VERSION).players == before.players
    with pytest.raises(catanbot.BadFile, match="upgrade catanbot"):
        league.run(2, workers=1)


def test_a_bot_that_a_later_release_refuses_sits_out(league, monkeypatch, caplog):
    compile_bot = catanbot.compile_bot
    monkeypatch.setattr("catanbot.players.spec.compile_bot", lambda text, names: compile_bot(text.replace("10 *", "?")))
    league.run(12, workers=1)
    assert (standings(league)["bob@1"].games, league.table().games) == (0, 12)
    assert "'bob@1' cannot play until it has a new version" in caplog.text


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("league add league.db general --seats 3 --target 9", 1, "seats and target cannot change"),
        ("league add league.db house.bot", 1, "house is the name of the league's anchor"),
        ("league add new.db house.bot", 1, "house is the name of the league's anchor"),
        ("league add league.db general general.bot", 1, "is called general too"),
        ("league add league.db random.bot", 1, "the name of a shipped player"),
        ("league add league.db general broken.bot", 1, "--skip-refused"),
        ("league add league.db catanbot.players.house:HousePlayer", 2, "a league cannot keep it"),
        ("league add house.bot general", 2, "the league's file comes first"),
        ("league add games.db general", 1, "is no league"),
        ("league retire league.db alice house", 1, "cannot retire"),
        ("league retire gone.db alice", 1, "no such file"),
        ("league run gone.db", 1, "no such file"),
        ("league show league.db --judgement 1", 1, "no games of judgement version 1"),
        ("league show league.db --site .", 1, "would publish the bots' text"),
        ("report league.db", 1, "`catanbot league show`"),
    ],
)
def test_refusals_change_nothing(league, command, status, message):
    for name in "house", "general", "random":
        Path(f"{name}.bot").write_text("victory_points")
    Path("broken.bot").write_text("?")
    shutil.copyfile(SAMPLES / "format1-two-seats.db", "games.db")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in " ".join(run(*command.split(), status=status).stderr.split())
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(("limit", "most"), [("MOST_ENTRANTS", 4), ("MOST_MEMBERS", 5)])
def test_limits(league, monkeypatch, limit, most):
    monkeypatch.setattr(roster, limit, most)
    league.add({"carol": bot(1)})
    with pytest.raises(catanbot.BadFile, match="at most"):
        league.add({"dan": bot(2)})


@pytest.mark.parametrize(
    "damage",
    ["UPDATE scores SET wins = '[9,9]'", "DELETE FROM scores WHERE score = 1", "UPDATE members SET name = 'x'"],
)
def test_an_edited_file_is_damaged(league, damage):
    league.run(4, workers=1)
    sql(league.path, damage)
    with pytest.raises(catanbot.BadFile, match="damaged"):
        league.table()


def test_its_site_has_the_active_bots_and_the_people(league):
    league.run(8, workers=1)
    league.post(RESULT)
    league.retire("bob")
    run("league", "show", "league.db", "--site", "site")
    index = Path("site/index.html").read_text()
    assert [name in index for name in ("alice@1", "Bea", "bob@1", "seed")] == [True, True, False, False]
    assert list(Path("site/games").iterdir())


def test_the_sample_is_shown_as_it_was_and_plays_on(tmp_path):
    sample = Path(__file__).with_name("samples") / "format4.db"
    path = shutil.copyfile(sample, tmp_path / "league.db")
    then = json.loads(sample.with_suffix(".json").read_text())
    assert holds(run_json("league", "show", path), then)
    run("league", "run", path, "--games", 2, "--workers", 1)
    assert run_json("replay", path, "--game", 1)["players"]


def planned(information, strengths=None, games=None, seats=2, rotations=200):
    count = len(information)
    so_far = Knowledge(
        *(np.array(each, float) for each in (strengths or [1] * count, information, games or [0] * count))
    )
    return [each.players for each in islice(fixtures(list(range(count)), so_far, seats, 1, 0), rotations)]


def test_a_bot_that_always_loses_does_not_take_the_newcomers_games():
    tables = planned([200, 100, 100, 0.5, 0], [1, 1, 1, 0.001, 1], [800, 400, 400, 400, 0], rotations=80)
    assert all(4 in table for table in tables)


def test_a_newcomer_sits_at_every_table_until_it_has_caught_up():
    tables = planned([1000, *[50] * 8, 0])
    assert all(9 in table for table in tables[:95])
    assert not all(9 in table for table in tables[150:])


def test_close_rivals_meet_more_often_and_the_anchor_plays_most():
    met = Counter(player for table in planned([1e4, 1e4, 1e4, 0], [1, 1, 30, 1]) for player in table)
    assert met[1] > 2 * met[2] > 0
    games = Counter(player for table in planned([0] * 26, rotations=1000) for player in table)
    assert games[0] > 2 * max(games[player] for player in range(1, 26))


def test_few_bots_share_a_large_table_evenly():
    assert {tuple(sorted(Counter(table).values())) for table in planned([0, 0], seats=5)} == {(2, 3)}


def test_anchored_intervals_hold_the_true_ratings():
    strengths, random, inside = [1, 0.5, 2, 4], Random(1), 0
    for _ in range(60):
        tally = RatingTally(4)
        for _ in range(150):
            table = random.sample(range(4), 2)
            tally.add(table, Counter(random.choices(table, [strengths[each] for each in table], k=2)))
        ratings = tally.anchored_ratings(0)
        inside += sum(ratings[each].low < 400 * log10(strengths[each]) < ratings[each].high for each in (1, 2, 3))
    assert 0.9 < inside / 180 < 0.995


def test_a_player_that_never_lost_has_no_upper_bound_and_a_stranger_has_no_rating():
    tally = RatingTally(5)
    for table, wins in ([0, 1], {1: 2}), ([0, 2], {0: 2}), ([3, 4], {3: 1, 4: 1}):
        tally.add(table, wins)
    bounds = {
        player: (each.low is not None, each.high is not None) for player, each in tally.anchored_ratings(0).items()
    }
    assert bounds == {0: (True, True), 1: (True, False), 2: (False, True)}
