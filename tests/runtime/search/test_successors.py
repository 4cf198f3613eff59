"""Imagined moves against the real rules."""

from collections import Counter

import pytest
from msgspec.structs import replace

from catanbot import Game, Offer, player
from catanbot_runtime.model import moves
from catanbot_runtime.model.view_data import counted_position
from catanbot_runtime.search.principal_variation import variation_of_trade
from catanbot_runtime.search.root import trade_terms
from catanbot_runtime.search.successors import traded
from catanbot_runtime.search.tree import SUCCESSORS, Node, moves_at, root_belief, root_node
from tests.support.games import Table, decisions
from tests.support.judging import YARDSTICK, real_choices, searched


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
        root = replace(root_node(view), position=counted_position(view))
        successors = SUCCESSORS[type(move)](root, move, root_belief(view, 7))
        nodes = [successors] if isinstance(successors, Node) else [node for _, node in successors.nodes()]
        after = real.view(view.seat)
        if isinstance(move, moves.Monopoly):  # who loses the cards is dealt
            assert without_counts(nodes[0].position) == without_counts(after.position)
            if nodes[0].position.rival_cards == after.position.rival_cards:
                assert nodes[0].position == counted_position(after)
        else:
            (node,) = (node for node in nodes if node.position == counted_position(after))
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
    chances = SUCCESSORS[type(move)](root_node(view), move, root_belief(view, 0)).nodes()
    counts = Counter(drawn(Table(view.deal(seed)).play(move).view.position) for seed in range(3000))
    for ways, node in chances:
        odds = ways / sum(ways for ways, _ in chances)
        assert counts[drawn(node.position)] / 3000 == pytest.approx(odds, abs=4 * (odds * (1 - odds) / 3000) ** 0.5)
    assert len(counts) == len(chances)


def test_offers_are_no_part_of_a_line():
    view = Table.arranged(hands={0: {"ore": 2}}).view
    assert any(isinstance(option, Offer) for option in view.decision.options)
    assert moves_at(root_node(view)) == (moves.EndTurn(),)


def closed(game, partner):
    """A copy of the game after the open offer's trade, which only `partner` has accepted."""
    table = Table(game.copy())
    while table.posed[1] == "answer":
        table.play(moves.Accept() if table.game.to_act == partner else moves.Decline())
    return table.play(moves.Confirm(partner)).game


@pytest.mark.parametrize("seats", [2, 4, 6])
def test_an_imagined_trade_is_the_real_one_from_both_sides(seats):
    game, seen = Game(seats, seats, max_turns=40), Counter()
    for view in decisions(game, player("random", seats)):
        for move in view.decision.options:
            if isinstance(move, moves.Accept | moves.Confirm):
                real = closed(game, view.seat if isinstance(move, moves.Accept) else move.partner)
                imagined = traded(counted_position(view), *trade_terms(view, move))
                assert imagined == counted_position(real.view(view.seat))
                seen[move.move, view.offer.give.total] += 1
    assert set(seen) == {("accept", 1), ("accept", 2), ("confirm", 1), ("confirm", 2)}


def test_an_imagined_offer_changes_the_hand_as_the_real_trade_does_and_nothing_else():
    table = Table.arranged(3, hands={0: {"wool": 3}, 2: {"ore": 2}})
    before, offer = table.view.position, Offer({"wool": 3}, {"ore": 2})
    imagined = traded(before, *trade_terms(table.view, offer))
    table.game.apply(0, offer)
    assert imagined == replace(before, hand=closed(table.game, 2).view(0).position.hand)


def test_the_purchases_imagined_after_a_trade_can_really_be_made():
    bought = set()
    for game in real_choices(3, seed=1) + real_choices(4):
        view = game.view(game.to_act)
        if view.decision.kind != "confirm":
            continue
        move, search = view.decision.options[0], searched(YARDSTICK, view)[1]
        table = Table(game.copy())
        for step in variation_of_trade(search, move).line:
            assert table.view.position == step.before
            table.play(step.move)
            bought.add(step.move.move)
            if step.by_chance:
                break
            assert table.game.view(view.seat).position == step.after
    assert bought == {"confirm", "road", "settlement", "city", "buy_card"}
