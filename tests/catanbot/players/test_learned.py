"""`mcts` with a learned evaluator in its formula's place."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import catanbot
from catanbot.env import ACTIONS, FEATURES, action_of
from catanbot.players import registry
from catanbot.players.entry import Entry
from catanbot.players.spec import PlayerSpec
from catanbot.tournaments.store.reader import open_reader
from catanbot_runtime.model import moves
from catanbot_runtime.native.learning import lockstep
from tests.catanbot.hosting.server.serving import served
from tests.catanbot.players import evaluators
from tests.catanbot.players.evaluators import lead
from tests.catanbot.tournaments.running import short_tournament
from tests.support.cli import run_json
from tests.support.games import Table, decisions, played_out

pytestmark = pytest.mark.usefixtures("checked_kernel")

WRITTEN = f"mcts:evaluator={evaluators.__name__}:lead,simulations=16"


def searcher(evaluator=lead, seed=0, **settings):
    return catanbot.player("mcts", seed, evaluator=evaluator, **{"simulations": 32} | settings)


def move_of(player, table):
    return table.options[player.choose(table.view)]


def behind(batch):
    return 1 - lead(batch)


@pytest.fixture(scope="module")
def views():
    played = decisions(catanbot.Game(3, seed=3, max_turns=30), catanbot.player("house"))
    return [view for view in played if len(view.decision.options) > 1][::3]


def test_it_plays_by_its_evaluator():
    def wins(evaluator):
        games = (catanbot.Game(2, seed, target=5, max_offers=0, max_turns=150) for seed in range(4))
        return [
            played_out(game, searcher(evaluator, simulations=1), catanbot.player("random")).winner for game in games
        ]

    assert wins(lead) == [0] * 4
    assert 0 not in wins(behind)


def test_a_choice_depends_on_the_seed_and_the_view_alone(views):
    chosen, player = [searcher(seed=1).choose(view) for view in views], searcher(seed=1)
    assert chosen[::-1] == [player.choose(catanbot.View.from_json(view.to_json())) for view in reversed(views)]
    assert any(chosen != [searcher(seed=seed).choose(view) for view in views] for seed in range(2, 8))


def test_it_asks_in_batches_that_fit():
    sizes = []

    def counting(batch):
        sizes.append(len(batch["observation"]))
        return lead(batch)[:, None].astype(np.float32)

    searcher(counting, simulations=1).choose(catanbot.Game(4, 1).view(0))
    assert lockstep.ROWS / 2 < max(sizes) <= lockstep.ROWS
    assert sum(sizes) > 100 * len(sizes)


def test_it_takes_a_certain_win_whatever_the_priors_say():
    table = Table.arranged(2, settlements={0: [0, 51]}, hands={0: {"grain": 2, "ore": 3}}, target=3)
    player = searcher(lambda batch: (lead(batch), batch["action_mask"] * np.arange(582)), simulations=1)
    assert move_of(player, table).move == "city"


def test_it_trades_to_win_whatever_the_values_say():
    table = Table.arranged(2, settlements={0: [0, 51]}, hands={0: {"grain": 2, "ore": 2, "brick": 4}}, target=3)
    trade = move_of(searcher(behind, simulations=1), table)
    assert (trade.give, trade.get) == ({"brick": 3}, {"ore": 1})


def test_it_refuses_a_trade_that_loses_the_game_and_takes_a_gift():
    def answer(target):
        hands = {0: {"grain": 2, "ore": 2, "wool": 2}, 1: {"ore": 1}}
        table = Table.arranged(2, settlements={0: [0, 51], 1: [12]}, hands=hands, target=target)
        table.play(moves.Offer({"wool": 2}, {"ore": 1}))
        return move_of(searcher(greed, simulations=1), table)

    def greed(batch):
        """Seat 0 wants ore, and seat 1 wool."""
        seat, ore, wool = (batch["observation"][:, FEATURES.index(each)] for each in ("seat", "hand.ore", "hand.wool"))
        return 0.5 + np.where(seat, wool, ore) / 20

    assert (answer(3), answer(10)) == (moves.Decline(), moves.Accept())


def test_priors_narrow_the_options_and_play_the_play_outs():
    view, masks = catanbot.Game(2, 1).view(0), []

    def with_priors(batch):
        masks.append(batch["action_mask"].any(axis=1))
        return lead(batch), np.where(batch["action_mask"], np.arange(len(ACTIONS)), -np.inf)

    assert searcher(with_priors, simulations=1).choose(view) == len(view.decision.options) - 1
    assert len(masks) == 1
    chosen = view.decision.options[searcher(with_priors).choose(view)]
    assert (
        action_of(view.decision.options[-8], view)
        <= action_of(chosen, view)
        < action_of(view.decision.options[-1], view)
    )
    assert masks[2].tolist() == [True] * 8


def test_past_its_deadline_it_only_screens(views):
    assert [searcher(deadline=0).choose(view) for view in views] == [
        searcher(simulations=1).choose(view) for view in views
    ]


@pytest.mark.parametrize(
    ("evaluator", "message"),
    [
        (lambda batch: 0.5, r"values of shape \(\), where \(1,\)"),
        (lambda batch: [0.5], r"values of shape \(1,\), where \(\d+,\)"),
        (lambda batch: lead(batch) - 2, "a value is a chance to win"),
        (lambda batch: lead(batch) * np.nan, "the value nan"),
        (lambda batch: (lead(batch), np.ones((1, 5))), r"priors of shape \(1, 5\), where \(1, 582\)"),
        (lambda batch: (lead(batch), batch["action_mask"] * np.nan), "a prior of NaN"),
        (lambda batch: lead(batch) if batch["action_mask"][1:].size else ([0.5], batch["action_mask"]), "or for none"),
    ],
)
def test_a_wrong_result_is_explained(evaluator, message):
    with pytest.raises(ValueError, match=message):
        searcher(evaluator).choose(catanbot.Game(2, 1).view(0))


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (f"{WRITTEN},formula=starter", "give one of the two"),
        ("mcts:evaluator=lead", "write evaluator=module:function"),
        ("mcts:evaluator=no_such_module:lead", "there is no module no_such_module"),
    ],
)
def test_a_wrong_setting_is_explained(written, message):
    with pytest.raises(ValueError, match=message):
        PlayerSpec.parse(written)


def test_its_fingerprint_is_its_evaluators():
    class Versioned:
        __call__, fingerprint = staticmethod(lead), "weights 2"

    assert searcher(Versioned()).fingerprint == f"{searcher(behind).fingerprint} weights 2"
    assert searcher(partial(lead)).fingerprint == searcher(lead).fingerprint
    assert searcher(lead).fingerprint == PlayerSpec.parse(WRITTEN).fingerprint != searcher(behind).fingerprint


@pytest.mark.slow
def test_it_plays_in_a_tournament_whose_file_cannot_import_it(tmp_path):
    results = short_tournament(tmp_path / "games.db", [WRITTEN, "random"], games=2, workers=2)
    assert {game.players[game.winner] for game in results.games()} == {WRITTEN}
    with open_reader(results.file) as stored, pytest.raises(ValueError, match="only a command or a tournament imports"):
        stored.player(0).spec()
    with pytest.raises(ValueError, match="only a command or a tournament imports"):
        catanbot.player(WRITTEN)


@pytest.mark.slow
def test_it_plays_in_the_arena():
    assert run_json("arena", WRITTEN, "--games", 2, "--seed", 1, "--workers", 1)["win_rate"]["wins"] == 2


@pytest.mark.slow
def test_it_plays_at_the_server(tmp_path):
    registry.register(Entry(name="learned", label="Learned", description="", factory=f"{evaluators.__name__}:player"))
    try:
        with served(tmp_path) as api:
            view = catanbot.Game(2, 1).view(0)
            reply = api.post("/bots/learned/choose", json={"seed": 4, "view": json.loads(view.to_json())})
            assert reply.json()["index"] == evaluators.player(4).choose(view)
    finally:
        registry.unregister("learned")


@pytest.mark.long
def test_the_worked_example_runs(tmp_path):
    example = Path(__file__).parents[3] / "docs" / "value_network.py"
    done = subprocess.run([sys.executable, example, "400", "2"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "mcts:evaluator=value_network:evaluate" in done.stdout
