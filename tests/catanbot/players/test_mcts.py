"""The tree search."""

import ast
import re
from itertools import count
from pathlib import Path

import pytest

import catanbot
from catanbot.players import mcts
from catanbot_runtime.model.moves import Accept, Decline, Offer
from tests.support.games import Table, decisions

SOURCE = ast.parse(Path(mcts.__file__).read_text("utf-8"))
DOCS = Path(__file__).parents[3] / "docs"


@pytest.fixture(scope="module")
def views():
    played = decisions(catanbot.Game(2, seed=3, max_turns=30), catanbot.player("house"))
    return [view for view in played if len(view.decision.options) > 1][::8]


@pytest.fixture
def worlds(monkeypatch):
    """The seed and the game of each simulation."""
    seeds, seen, deal, simulate = {}, [], catanbot.View.deal, mcts._Search._simulate

    def dealing(view, seed):
        world = deal(view, seed)
        seeds[id(world)] = seed
        return world

    def simulating(search, world, index):
        seen.append((seeds[id(world)], index, world))
        return simulate(search, world, index)

    monkeypatch.setattr(catanbot.View, "deal", dealing)
    monkeypatch.setattr(mcts._Search, "_simulate", simulating)
    return seen


def nodes(kind):
    return [node for node in ast.walk(SOURCE) if isinstance(node, kind)]


def test_it_imports_only_catanbot_and_exact_arithmetic():
    assert [alias.name for node in nodes(ast.Import) for alias in node.names] == ["catanbot"]
    imported = {node.module: {alias.name for alias in node.names} for node in nodes(ast.ImportFrom)}
    assert imported.keys() <= {"collections.abc", "dataclasses", "math", "time", "typing"}
    assert imported["math"] <= {"fsum", "inf", "sqrt"}
    assert not nodes(ast.Pow)
    assert not {"pow", "sum", "getattr"} & {node.id for node in nodes(ast.Name)}


def test_it_reads_only_what_the_docs_name():
    pages = "".join((DOCS / page).read_text("utf-8") for page in ("python.md", "views.md", "players.md"))
    documented = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", pages))))
    own = {node.name for node in nodes(ast.FunctionDef)}
    own |= {node.attr for node in nodes(ast.Attribute) if isinstance(node.ctx, ast.Store)}
    own |= {node.target.id for node in nodes(ast.AnnAssign) if isinstance(node.target, ast.Name)}
    allowed = {*own, *documented, *catanbot.__all__, *dir(list), *dir(dict), *dir(str)}
    assert {node.attr for node in nodes(ast.Attribute)} - allowed == set()
    of_catanbot = {node.attr for node in nodes(ast.Attribute) if getattr(node.value, "id", None) == "catanbot"}
    assert of_catanbot <= set(catanbot.__all__)


def test_a_choice_depends_on_the_seed_and_the_view_alone(views):
    player = catanbot.player("mcts", 1)
    copies = [catanbot.View.from_json(view.to_json()) for view in views]
    assert [player.choose(view) for view in views] == [catanbot.player("mcts", 1).choose(view) for view in copies]


def test_each_simulation_has_a_fresh_world_and_plays_through_the_rivals_turn(views, worlds):
    simulated = 0
    for view in views:
        worlds.clear()
        catanbot.player("mcts", simulations=9, formula="starter").choose(view)
        assert len({(seed, index) for seed, index, _ in worlds}) == len(worlds) <= 9
        assert all(world.over or world.view(0).turn == view.turn + 2 for _, _, world in worlds)
        simulated += len(worlds)
    assert simulated > len(views)


def test_a_node_that_is_often_reached_tries_other_moves():
    view = catanbot.Game(2, seed=0).view(0)
    search = mcts._Search(mcts._Evaluator(catanbot.player("starter").compiled, 0, "python"), view, 0, float("inf"))
    for seed in range(20):
        search._simulate(view.deal(seed), 20)
    assert max(sum(bool(edge.values) for edge in node.edges) for node in search._tree.values()) > 1


def test_it_refuses_a_trade_that_its_formula_takes_and_that_loses_the_game():
    hands = {0: {"grain": 2, "ore": 2, "wool": 2}, 1: {"ore": 1, "lumber": 1, "brick": 1, "grain": 1}}
    table = Table.arranged(2, settlements={0: [0, 51], 1: [12]}, roads={1: [(12, 17, 23)]}, hands=hands, target=3)
    table.play(Offer({"wool": 2}, {"ore": 1}))
    assert table.options[catanbot.player("starter", depth=2).choose(table.view)] == Accept()
    assert table.options[catanbot.player("mcts", formula="starter").choose(table.view)] == Decline()


def test_past_its_deadline_it_plays_the_houses_move(views, monkeypatch):
    unhurried = [catanbot.player("mcts", 2).choose(view) for view in views]
    house = [catanbot.player("house", 2).choose(view) for view in views]
    assert house != unhurried
    monkeypatch.setattr(mcts, "monotonic", count().__next__)  # a second passes at each look at the clock
    assert [catanbot.player("mcts", 2, deadline=2).choose(view) for view in views] == house
    assert [catanbot.player("mcts", 2, deadline=10**9).choose(view) for view in views] == unhurried


def test_a_deadline_is_refused_in_measured_games():
    with pytest.raises(ValueError, match="deadline is not allowed in measured games"):
        catanbot.tournament(["mcts:deadline=0.5", "house"], workers=1)


@pytest.mark.parametrize("setting", ["simulations=0", "simulations=1.5", "deadline=-1", "deadline=on", "formula=house"])
def test_a_wrong_setting_is_explained(setting):
    with pytest.raises(ValueError, match=f"{setting.partition('=')[0]} must be"):
        catanbot.player(f"mcts:{setting}")


@pytest.mark.parametrize(("seats", "simulations"), [(2, 1), (6, 3)])
@pytest.mark.slow
def test_it_plays_at_any_table_on_any_budget(seats, simulations):
    game = catanbot.Game(seats, seed=0, max_turns=seats)
    players = [catanbot.player("mcts", simulations=simulations), *[catanbot.player("house")] * (seats - 1)]
    while not game.over:
        game.apply(game.to_act, players[game.to_act].choose(game.view(game.to_act)))
    assert len(game.view(0).me.settlements) >= 2
