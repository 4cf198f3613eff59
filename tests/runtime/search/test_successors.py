"""Imagined moves against the real rules."""

from collections import Counter

import pytest

from catanbot import Game, Offer, player
from catanbot_runtime.model import moves
from catanbot_runtime.search.tree import SUCCESSORS, Node, moves_at, root
from tests.support.games import Table, decisions


def without_counts(position):
    return position.hand, position.dev, position.board_state, position.bank, sum(position.rival_cards)


@pytest.mark.parametrize("seats", [2, 3, 4, 5, 6])
def test_what_really_happens_was_imagined(seats):
    game, chooser, seen = Game(seats, seats, max_offers=0), player("random", seats), set()
    for view in decisions(game, chooser):
        index = chooser.choose(view)
        move, real = view.decision.options[index], game.copy()
        real.apply(view.seat, index)
        if real.over and real.winner is None:
            break
        successors = SUCCESSORS[type(move)](root(view), move, 7)
        nodes = [successors] if isinstance(successors, Node) else [node for _, node in successors.nodes()]
        after = real.view(view.seat)
        if isinstance(move, moves.Monopoly):  # who loses the cards is dealt
            assert without_counts(nodes[0].position) == without_counts(after.position)
        else:
            (node,) = (node for node in nodes if node.position == after.position)
            if node.stage != "stop":
                assert moves_at(node) == (after.decision.options if after.decision else ())
        seen.add(type(move))
    assert len(seen) >= 11


@pytest.mark.parametrize(
    ("move", "drawn"),
    [(moves.BuyCard(), lambda position: position.dev), (moves.Robber(0, 1), lambda position: position.hand)],
)
def test_chances_are_those_of_the_dealt_worlds(move, drawn):
    table = Table.arranged(
        3,
        settlements={1: [0]},
        hands={0: {"wool": 1, "grain": 1, "ore": 1}, 1: {"ore": 2}, 2: {"brick": 5, "wool": 1}},
        devs={0: {"knight": 1}, 1: {"monopoly": 2, "knight": 3}},
    )
    view = (table.play(moves.Knight()) if isinstance(move, moves.Robber) else table).view
    chances = SUCCESSORS[type(move)](root(view), move, 0).nodes()
    counts = Counter(drawn(Table(view.deal(seed)).play(move).view.position) for seed in range(3000))
    for ways, node in chances:
        odds = ways / sum(ways for ways, _ in chances)
        assert counts[drawn(node.position)] / 3000 == pytest.approx(odds, abs=4 * (odds * (1 - odds) / 3000) ** 0.5)
    assert len(counts) == len(chances)


def test_offers_are_no_part_of_a_line():
    view = Table.arranged(hands={0: {"ore": 2}}).view
    assert any(isinstance(option, Offer) for option in view.decision.options)
    assert moves_at(root(view)) == (moves.EndTurn(),)
