import numpy as np
import pytest

from catanbot import FormatError, Game, Offer, compile_bot
from catanbot.players.spec import PlayerSpec
from catanbot.tournaments import worker
from catanbot.tournaments.fixtures import Fixture
from catanbot.tournaments.game_codec import pack_answers, play_answers
from catanbot.tournaments.rotation import Job, play_rotation
from catanbot_runtime.game.game import new_game
from catanbot_runtime.model.ruleset import Ruleset

JOB = Job(
    7, Fixture((4, 0, 2), seed=11), tuple(map(PlayerSpec.parse, ["starter", "house", "random"])), Ruleset(3, target=7)
)


@pytest.fixture(scope="module")
def recorded():
    return play_rotation(JOB)


@pytest.fixture(scope="module")
def games(recorded):
    games = [new_game(JOB.rules, recorded.seed) for _ in recorded.answers]
    for game, answers in zip(games, recorded.answers, strict=True):
        play_answers(game, answers)
    return games


def test_everyone_has_every_seat_on_one_board_with_the_same_dice(recorded, games):
    seatings = [[seat.player for seat in game.seats] for game in recorded.rotation.games]
    assert seatings == [[4, 0, 2], [0, 2, 4], [2, 4, 0]]
    assert (recorded.rotation.index, recorded.fixture) == (7, JOB.fixture)
    assert len({game.record().board.hex_numbers for game in games}) == 1
    dice = [[event.outcome for event in game.events(None) if event.move.move == "roll"] for game in games]
    assert {len(set(rolls)) for rolls in zip(*dice, strict=False)} == {1}


def test_outcomes_agree_with_what_the_games_show(recorded, games):
    for outcome, game in zip(recorded.rotation.games, games, strict=True):
        assert (outcome.winner, outcome.turns) == (game.winner, game.view(0).turn)
        for seat, counted in enumerate(outcome.seats):
            view = game.view(seat)
            assert counted.points == view.me.points + view.dev.victory_point
            assert counted.roads + 2 == sum(edge.owner == seat for edge in view.edges)
            assert counted.settlements + 2 == sum(corner.owner == seat for corner in view.corners)
            assert counted.decisions > 0
            assert (counted.steps > 0) == (counted.player == 4)
        assert sum(seat.cards_bought for seat in outcome.seats) == 25 - game.view(0).deck
        closed = sum(event.move.move == "confirm" for event in game.events(None))
        assert sum(seat.player_trades for seat in outcome.seats) == 2 * closed > 0


def test_players_are_made_afresh_for_each_game_and_never_given_its_seed(monkeypatch):
    seeds, build = [], PlayerSpec.build
    monkeypatch.setattr(PlayerSpec, "build", lambda spec, seed, *_: seeds.append(seed) or build(spec, seed))
    play_rotation(Job(0, JOB.fixture, JOB.specs, Ruleset(3, max_turns=1)))
    assert (len(seeds), len(set(seeds))) == (9, 3)
    assert JOB.fixture.seed not in seeds


def test_free_offers_and_foreign_integers_are_stored_too():
    game, answers = Game(2, seed=1), []
    while not (game.view(game.to_act).decision.kind == "turn" and game.view(game.to_act).rolled):
        answers.append(np.int64(0))
        game.apply(game.to_act, answers[-1])
    held = next(iter(game.view(game.to_act).hand))
    answers.append(Offer({held: 1}, {"wool" if held == "ore" else "ore": 3}))
    game.apply(game.to_act, answers[-1])
    again = Game(2, seed=1)
    play_answers(again, pack_answers(answers))
    assert again.record() == game.record()


@pytest.mark.parametrize("packed", [b"junk", pack_answers([999]), pack_answers(["roll"])])
def test_answers_that_do_not_replay_are_refused(packed):
    with pytest.raises(FormatError, match="do not replay"):
        play_answers(Game(2, seed=1), packed)


def test_a_worker_compiles_each_of_hundreds_of_bots_once(monkeypatch):
    compiled = []
    monkeypatch.setattr(worker, "compile_with", lambda text, _: compiled.append(text) or compile_bot("1"))
    monkeypatch.setattr(
        worker, "play_rotation", lambda job, compiler: [compiler(spec.text, None) for spec in job.specs]
    )
    specs = tuple(PlayerSpec("bot", f"{number} # of a large field") for number in range(400))
    for _ in range(2):
        worker.portable(Job(0, JOB.fixture, specs, JOB.rules))()
    assert compiled == [spec.text for spec in specs]


def test_a_worker_keeps_no_memos_between_rotations():
    worker.portable(Job(0, JOB.fixture, JOB.specs, Ruleset(3, max_turns=2)))()
    memos = worker._compiled(JOB.specs[0].text, None)._formula.memos
    assert {memo.cache_info().currsize for memo in memos} == {0}


def test_a_worker_refuses_another_releases_job_without_opening_it():
    with pytest.raises(worker.WorkerError, match=r"needs catanbot 0\.0\.1 with judgement 1"):
        worker.work("catanbot 0.0.1 with judgement 1", b"in a form that this version does not know")
