"""The three environments, by their libraries' checks and against the Python engine."""

import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from pettingzoo.test import api_test, seed_test

import catanbot
from catanbot import Bot, IllegalMove, Offer, PlayerError
from catanbot.env import CatanAECEnv, CatanEnv, CatanVectorEnv, encode
from catanbot_runtime.model.moves import Confirm
from tests.catanbot.env.playing import are_equal, episode, random_action, random_actions, row
from tests.catanbot.players.strangers import Crashing
from tests.support.judging import YARDSTICK

pytestmark = pytest.mark.usefixtures("checked_kernel")

SHORT = {"target": 4, "max_turns": 40}
ROLL = 0  # which is never legal in the opening


# PettingZoo advises against a dict as an observation, except in its own board games, which it lists by name.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array", "ignore:Observation space for each agent")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize(
    "settings", [{}, {"seats": 2, **SHORT}, {"seats": 6, "max_turns": 7, "reward": "cards_in_hand"}]
)
def test_pettingzoos_checks(settings):
    api_test(CatanAECEnv(**settings), num_cycles=300)
    seed_test(lambda: CatanAECEnv(**settings), num_cycles=100)


@pytest.mark.parametrize("opponents", ["random", ["house", "starter"]])
def test_gymnasiums_check(opponents):
    check_env(gymnasium.make("catanbot.env:Catanbot-v1", opponents=opponents, illegal_reward=-1).unwrapped)


def test_gymnasiums_vector_wrappers():
    env = gymnasium.make_vec("Catanbot-v1", 3, seats=2, target=3)
    assert isinstance(env, CatanVectorEnv)
    env, rng, returns = DictInfoToList(RecordEpisodeStatistics(env)), np.random.default_rng(1), []
    observation, _ = env.reset(seed=1)
    while len(returns) < 12:
        observation, *_, infos = env.step(random_actions(observation["action_mask"], rng))
        returns += [info["episode"]["r"] for info in infos if "episode" in info]
    assert observation in env.observation_space
    assert set(returns) == {-1, 1}


def test_the_win_is_paid_at_the_end_and_the_turn_cap_is_a_truncation():
    env = CatanEnv(2, opponents="novice", target=6)
    for seed, (player, reward) in enumerate((("champion", 1), ("random", -1))):
        *earlier, (observation, last, terminated, truncated, info) = episode(env, seed, catanbot.player(player).choose)
        assert (last, terminated, truncated) == (reward, True, False)
        assert (env.record().result.winner == info["seat"]) == (reward == 1)
        assert not any(step[1] for step in earlier)
        assert not observation["action_mask"].any()
    assert episode(CatanEnv(max_turns=5), 1)[-1][1:4] == (0, False, True)


def test_a_formulas_rewards_add_up_to_the_change_in_its_score():
    formula = catanbot.compile_bot(catanbot.bots()["counter"].text)
    env = CatanEnv(3, opponents="starter", reward=formula, **SHORT)
    env.reset(seed=5)
    first = formula.evaluate(env.view()).value
    assert sum(step[1] for step in episode(env, 5)) == pytest.approx(formula.evaluate(env.view()).value - first)


def test_each_game_of_a_batch_is_paid_by_its_own_board():
    formula, rng = catanbot.compile_bot(catanbot.bots()["racer"].text), np.random.default_rng(1)
    env = CatanVectorEnv(3, 3, reward=formula)

    def scores():
        games = map(env._games._game, range(3))
        return np.array([[formula.evaluate(game.view(seat)).value for seat in range(3)] for game in games])

    observation, info = env.reset(seed=1)
    paid = scores()
    for _ in range(60):
        before, movers = scores(), (range(3), info["seat"])
        observation, rewards, *_, info = env.step(random_actions(observation["action_mask"], rng))
        assert np.array_equal(info["rewards"], scores() - before)
        assert rewards == pytest.approx((scores() - paid)[movers])
        paid[movers] = scores()[movers]


def test_self_play_starts_a_new_game_on_the_step_after_the_last():
    env, rng, boards = CatanVectorEnv(4, 3, target=3, max_turns=30), np.random.default_rng(0), set()
    (observation, info), ended, endings = env.reset(seed=0), np.zeros(4, bool), set()
    while len(boards) < 12:
        actions = np.where(ended, -5, random_actions(observation["action_mask"], rng))
        observation, rewards, terminated, truncated, info = env.step(actions)
        for index in range(4):
            view = env.view(index)
            assert are_equal(row(observation, index), encode(view))
            assert (view.seat, view.ply == 0, view.over) == (
                info["seat"][index],
                ended[index],
                (terminated | truncated)[index],
            )
            expected = [0 if view.winner is None else 1 if seat == view.winner else -1 for seat in range(3)]
            assert info["rewards"][index].tolist() == expected
            if view.over:
                boards.add(env.record(index).board)
                endings.add((terminated[index], truncated[index], rewards[index] == expected[view.seat]))
        ended = terminated | truncated
    assert endings == {(True, False, True), (False, True, True)}


@pytest.mark.parametrize("texts", [[catanbot.bots()["racer"].text, YARDSTICK], [catanbot.bots()["counter"].text] * 2])
def test_formulas_play_in_a_batch_as_they_do_alone(texts):
    bots = [Bot(text, seed=place, depth=1 + place) for place, text in enumerate(texts)]
    env, rng, records = CatanVectorEnv(3, opponents=bots, seat=1, target=5, max_turns=24), np.random.default_rng(2), []
    observation, _ = env.reset(seed=2)
    while len(records) < 4:
        observation, _, terminated, truncated, _ = env.step(random_actions(observation["action_mask"], rng))
        records += map(env.record, np.flatnonzero(terminated | truncated))
    for record in records:
        for event, game in zip(record.events, record.steps(), strict=False):
            if event.seat != 1:
                view = game.view(event.seat)
                assert view.decision.options[bots[(event.seat - 2) % 3].choose(view)] == event.move


class Haggler:
    """Makes an offer that no decision lists, when it can."""

    def choose(self, view):
        resource = max(view.hand, key=view.hand.get, default=None)
        if view.decision.kind == "turn" and view.rolled and resource and not view.offers_made:
            return Offer({resource: 1}, {"wool" if resource == "ore" else "ore": 2})
        return 0


def test_python_players_and_formulas_share_a_table():
    env = CatanEnv(opponents=[Haggler(), "house", "starter:guard=true", "novice"], max_turns=60)
    observation = episode(env, 3)[-1][0]
    record = catanbot.Record.from_json(env.record().to_json())
    assert are_equal(observation, encode(record.replay().view(env.view().seat)))
    assert any(isinstance(event.move, Offer) and event.move.get.total == 2 for event in record.events)
    assert any(isinstance(event.move, Confirm) for event in record.events)


@pytest.mark.slow
def test_a_game_longer_than_the_kernel_holds_answers_for():
    env = CatanEnv(target=99, max_turns=700)
    observation = episode(env, 1)[-1][0]
    assert env.view().ply > 4096
    assert are_equal(observation, encode(env.view()))


def test_an_opponent_that_fails_leaves_an_environment_to_reset():
    env = CatanEnv(2, opponents=Crashing(), seat=0)
    with pytest.raises(PlayerError, match="Crashing, in seat 1 at ply 2, failed"):
        episode(env, 1)
    with pytest.raises(ResetNeeded):
        env.step(ROLL)
    assert env.reset()[1] == {"seat": 0}


def test_a_seed_decides_every_episode_and_neighbouring_seeds_share_none():
    def boards(env, **seed):
        return [env.reset(**seed)[0]["observation"].tobytes(), env.reset()[0]["observation"].tobytes()]

    assert (
        boards(CatanEnv(seed=1)) == boards(CatanEnv(), seed=1) == boards(pickle.loads(pickle.dumps(CatanEnv(seed=1))))
    )
    assert len({*boards(CatanEnv(seed=1)), *boards(CatanEnv()), *boards(CatanEnv())}) == 6
    rows = [CatanVectorEnv(3, opponents="random").reset(seed=seed)[0]["observation"] for seed in (1, 2)]
    assert len(np.unique(np.concatenate(rows), axis=0)) == 6
    assert rows[0][0].tobytes() == boards(CatanEnv(seed=1))[0]
    assert set(CatanVectorEnv(40, opponents="random").reset(seed=1)[1]["seat"]) == {0, 1, 2, 3}


@pytest.mark.parametrize("action", [ROLL, -1, 582, 2**70, 1.5, None, "a", [81]])
def test_an_illegal_action_raises_and_changes_nothing(action):
    env, other = CatanEnv(seed=1), CatanEnv(seed=1)
    legal = random_action(env.reset()[0], np.random.default_rng(1))
    other.reset()
    with pytest.raises(IllegalMove, match="action"):
        env.step(action)
    assert env.action_masks()[legal]
    assert are_equal(env.step(legal)[0], other.step(legal)[0])


def test_one_illegal_action_stops_the_whole_batch():
    env = CatanVectorEnv(3, seed=1)
    actions = random_actions(env.reset()[0]["action_mask"], np.random.default_rng(1))
    with pytest.raises(IllegalMove, match=r"in game 2, action 0 \(roll\) is not legal for seat 0 now"):
        env.step([*actions[:2], ROLL])
    for wrong in actions[:2], actions.astype(float), actions[None], None:
        with pytest.raises(IllegalMove, match="actions must be 3 whole numbers"):
            env.step(wrong)
    assert [env.view(index).ply for index in range(3)] == [0, 0, 0]


def test_with_a_penalty_an_illegal_action_ends_its_episode():
    env = CatanVectorEnv(2, seed=1, illegal_reward=-3)
    legal = random_actions(env.reset()[0]["action_mask"], np.random.default_rng(1))[0]
    observation, rewards, terminated, truncated, _ = env.step([legal, ROLL])
    assert (rewards.tolist(), terminated.tolist(), truncated.any()) == ([0, -3], [False, True], False)
    assert observation["action_mask"].any(axis=1).tolist() == [True, False]
    assert env.record(1).result.reason == "abandoned"
    observation, rewards, terminated, *_ = env.step([ROLL, ROLL])
    assert (rewards.tolist(), terminated.tolist(), env.view(1).ply) == ([-3, 0], [True, False], 0)
    agents = CatanAECEnv(2, illegal_reward=-3)
    agents.reset()
    agents.step(ROLL)
    assert (agents.rewards, all(agents.terminations.values())) == ({"player_0": -3, "player_1": 0}, True)


def test_no_step_before_a_reset_or_after_the_end_and_no_record_before_it():
    env, agents = CatanEnv(max_turns=1), CatanAECEnv()
    for early in lambda: env.step(ROLL), env.view, env.action_masks, lambda: agents.step(ROLL), agents.record:
        with pytest.raises(ResetNeeded):
            early()
    env.reset()
    with pytest.raises(ValueError, match="only once the episode has ended"):
        env.record()
    episode(env, 1)
    with pytest.raises(ResetNeeded):
        env.step(ROLL)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"seats": 7}, "seats must be"),
        ({"num_envs": 10**6}, "num_envs must be"),
        ({"seats": 4, "opponents": ["house"]}, "4 seats need a list of 3"),
        ({"opponents": []}, "4 seats need a list of 3"),
        ({"opponents": "hose"}, "did you mean 'house'"),
        ({"opponents": 3}, "a player is a name"),
        ({"opponents": "house", "seat": 4}, "there is no seat 4"),
        ({"seat": 0}, "in self-play"),
        ({"reward": "victory_pionts"}, "victory_points"),
        ({"reward": len}, "reward is 'win'"),
        ({"illegal_reward": "yes"}, "illegal_reward must be a number"),
        ({"target": 2**40}, "so large a target"),
        ({"seed": 1.5}, "a seed must be"),
        ({"traget": 5}, "traget"),
    ],
)
def test_a_wrong_argument_is_explained(settings, message):
    with pytest.raises((ValueError, TypeError, catanbot.BotError), match=message):
        CatanVectorEnv(**settings)


def test_the_duel_preset_sets_the_seats_and_the_rules():
    env = CatanEnv(rules="duel", render_mode="svg")
    env.reset()
    assert (len(env.view().seats), env.view().target) == (2, 15)
    assert env.render().startswith("<svg")


def test_without_the_extra_the_import_says_what_to_install():
    code = "import sys; sys.modules['gymnasium'] = None; import catanbot.env"
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "catanbot.env needs gymnasium: pip install -e '.[research]'" in error
