"""The player that searches by play-outs."""

import pickle
from itertools import count

import pytest
from msgspec.structs import replace

import catanbot
from catanbot.engines import choice
from catanbot.players import mcts
from catanbot.players.spec import PlayerSpec
from catanbot.search import best_move
from catanbot.tournaments.store.reader import open_reader
from catanbot_runtime.model.moves import Accept, Decline, Offer
from catanbot_runtime.model.turn_state import Decision
from catanbot_runtime.native.simulator import Simulator
from tests.catanbot.tournaments.running import short_tournament
from tests.support.games import Table, decisions

STARTER = catanbot.bots()["starter"].text


def searcher(seed=0, **settings):
    return catanbot.player("mcts", seed, **{"formula": "starter", "simulations": 128} | settings)


def choices(player, views):
    return [player.choose(view) for view in views]


@pytest.fixture(scope="module")
def views():
    played = decisions(catanbot.Game(3, seed=3, max_turns=45), catanbot.player("house"))
    return [view for view in played if len(view.decision.options) > 1][::4]


@pytest.fixture
def simulations(monkeypatch):
    """The world's seed, the option and the length of each play-out that goes past the turn."""
    searcher()  # measures the formula's scale
    seen, seeds, deal, play_out = [], [], Simulator.deal, Simulator.play_out

    def dealing(simulator, seed):
        seeds.append(seed)
        deal(simulator, seed)

    def playing(simulator, index, turns):
        seen.extend([(seeds[-1], index, turns)] if turns else [])
        return play_out(simulator, index, turns)

    monkeypatch.setattr(Simulator, "deal", dealing)
    monkeypatch.setattr(Simulator, "play_out", playing)
    return seen


def test_a_choice_depends_on_the_seed_and_the_view_alone(views):
    copies = [catanbot.View.from_json(view.to_json()) for view in reversed(views)]
    chosen = choices(searcher(1), views)
    assert chosen[::-1] == choices(pickle.loads(pickle.dumps(searcher(1))), copies)
    assert chosen != choices(searcher(2), views)


@pytest.mark.parametrize("budget", [16, 50, 150])
def test_it_keeps_its_budget_and_plays_rival_moves_on_the_same_worlds(budget, views, simulations):
    most = 0
    for view in views:
        simulations.clear()
        searcher(simulations=budget).choose(view)
        assert len(set(simulations)) == len(simulations) <= budget
        assert {turns for _, _, turns in simulations} <= {4 if view.turn else 24}
        seeds = [seed for seed, _, _ in simulations]
        assert all(seeds.count(seed) > 1 for seed in seeds)
        most = max(most, len(simulations) * (view.turn > 0))
    assert most > budget / 2


def test_with_too_few_simulations_it_plays_as_its_formula(views):
    assert choices(searcher(simulations=15), views) == choices(catanbot.Bot(STARTER, depth=2), views)


@pytest.mark.parametrize("text", ["victory_points + cards_per_roll", "100 * victory_points + knights_played"])
def test_a_formulas_units_do_not_matter(text, views):
    small, large = f"({text}) / 1024", f"({text}) * 1024"
    chosen = choices(searcher(formula=catanbot.compile_bot(small)), views)
    assert chosen == choices(searcher(formula=catanbot.compile_bot(large)), views)
    assert chosen != choices(catanbot.Bot(small, depth=2), views)


def test_it_refuses_a_trade_that_its_formula_takes_and_that_loses_the_game():
    hands = {0: {"grain": 2, "ore": 2, "wool": 2}, 1: {"ore": 1, "lumber": 1, "brick": 1, "grain": 1}}
    table = Table.arranged(2, settlements={0: [0, 51], 1: [12]}, roads={1: [(12, 17, 23)]}, hands=hands, target=3)
    table.play(Offer({"wool": 2}, {"ore": 1}))
    assert table.options[catanbot.player("starter", depth=2).choose(table.view)] == Accept()
    assert table.options[searcher().choose(table.view)] == Decline()


def test_past_its_deadline_it_plays_the_best_move_so_far(views, simulations, monkeypatch):
    unhurried, usual = choices(searcher(), views), choices(catanbot.Bot(STARTER, depth=2), views)
    assert usual != unhurried
    clock = count().__next__  # a second passes at each look
    monkeypatch.setattr(mcts, "monotonic", clock)
    monkeypatch.setattr(best_move, "monotonic", clock)
    assert choices(searcher(deadline=0), views) == usual
    assert choices(searcher(deadline=10**9), views) == unhurried
    simulations.clear()
    searcher(deadline=5).choose(views[0])
    assert len({seed for seed, _, _ in simulations}) == 3


def test_a_deadline_is_refused_in_measured_games():
    with pytest.raises(ValueError, match="deadline is not allowed in measured games"):
        catanbot.tournament(["mcts:deadline=0.5", "house"], workers=1)


@pytest.mark.parametrize("setting", ["simulations=0", "simulations=1.5", "deadline=-1", "deadline=on", "formula=house"])
def test_a_wrong_setting_is_explained(setting):
    with pytest.raises(ValueError, match=f"{setting.partition('=')[0]} must be"):
        catanbot.player(f"mcts:{setting}")


@pytest.mark.parametrize("written", ["mcts:formula={},simulations=128", "mcts:simulations=128, Formula={}"])
def test_a_command_may_name_a_file_as_the_formula(written, views, tmp_path):
    path = tmp_path / "mine.bot"
    path.write_text(STARTER)
    spec = PlayerSpec.parse(written.format(path))
    with pytest.raises(ValueError, match="formula must be"):  # it reads no file for a name that may be a stranger's
        catanbot.player(written.format(path))
    path.unlink()
    assert choices(spec.build(0), views) == choices(searcher(), views)
    assert spec.fingerprint == searcher().fingerprint
    with pytest.raises(catanbot.BadFile, match=r"mine\.bot"):
        PlayerSpec.parse(written.format(path))


def test_a_run_keeps_the_text_of_that_file(tmp_path):
    path, out = tmp_path / "mine.bot", tmp_path / "games.db"
    players = [f"mcts:formula={path},simulations=1", "random"]
    path.write_text(STARTER)
    short_tournament(out, players, games=2, max_turns=1)
    with open_reader(out) as stored:
        assert stored.player(0).text == STARTER
    path.write_text("victory_points")
    with pytest.raises(catanbot.BadFile, match=r"the text of mcts:formula=.* has changed"):
        short_tournament(out, players, games=4, max_turns=1)


def test_it_still_searches_where_a_host_adds_an_offer(views):
    added, player, compared = Offer({"ore": 1}, {"grain": 2}), searcher(), 0
    for view in views:
        if isinstance(view.decision.options[-1], Offer) and view.me.hand.ore:
            wider = replace(view, decision=Decision("turn", (*view.decision.options, added)))
            usual = catanbot.Bot(STARTER, depth=2).choose(wider)
            if usual == catanbot.Bot(STARTER, depth=2).choose(view):
                assert player.choose(wider) == player.choose(view)
                compared += player.choose(view) != usual
    assert compared


def test_it_says_when_there_is_no_native_engine(monkeypatch):
    monkeypatch.setattr(choice, "kernel_for", lambda engine: None)
    with pytest.raises(catanbot.PlayerError, match="mcts cannot be built: it needs the native engine"):
        searcher()


def test_its_formula_decides_what_the_kernel_cannot_hold():
    view = catanbot.Game(2, seed=1, target=2**40).view(0)
    assert searcher().choose(view) == catanbot.Bot(STARTER, depth=2).choose(view)


@pytest.mark.parametrize(("seats", "text"), [(2, "0"), (6, STARTER)], ids=["no opinion", "six seats"])
def test_it_plays_at_any_table_with_any_formula(seats, text):
    game = catanbot.Game(seats, seed=0, max_turns=2 * seats)
    players = [searcher(simulations=16, formula=catanbot.compile_bot(text)), *[catanbot.player("house")] * (seats - 1)]
    while not game.over:
        game.apply(game.to_act, players[game.to_act].choose(game.view(game.to_act)))
    assert len(game.view(0).me.settlements) >= 2
