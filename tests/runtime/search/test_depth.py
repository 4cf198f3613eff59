import pytest

from catanbot import Bot, Game, Offer
from catanbot_runtime.model import moves
from tests.support.games import Table, cards
from tests.support.judging import YARDSTICK, chosen, margin, real_choices, searched, values


def plain_value(game, seat, move, further):
    """The same search by the real rules, for lines without chance or cards."""
    after = Table(game.copy()).play(move).game
    view = after.view(seat)
    if not further or view.decision is None or view.turn != game.view(seat).turn:
        return margin(YARDSTICK, view)
    return max(
        plain_value(after, seat, each, further - 1) for each in view.decision.options if not isinstance(each, Offer)
    )


@pytest.mark.parametrize("depth", [2, 3, 4])
@pytest.mark.parametrize("seats", [2, 5])
def test_values_are_those_of_a_plain_search_by_the_real_rules(seats, depth):
    hand = {"lumber": 2, "brick": 1, "wool": 1, "grain": 2, "ore": 4}
    game = Table.arranged(seats, settlements={0: [0]}, roads={0: [[0, 4]]}, hands={0: hand}, deck={}, max_offers=0).game
    for move, value in values(YARDSTICK, game.view(0), depth=depth).items():
        assert value == plain_value(game, 0, move, depth - 1)


@pytest.mark.parametrize("trades", [1, 2, 3])
def test_each_depth_sees_one_more_bank_trade_toward_a_city(trades):
    hand = {"wool": 4 * trades, "grain": 2, "ore": 3 - trades}
    view = Table.arranged(2, settlements={0: [18]}, hands={0: hand}, deck={}, max_offers=0).view
    text = "100 * me.points + me.hand.total"
    assert chosen(text, view, depth=trades) == moves.EndTurn()
    assert chosen(text, view, depth=trades + 1) == moves.BankTrade(cards(wool=4), cards(ore=1))


def test_a_card_and_what_it_forces_count_as_one_move():
    hands, devs = {0: {"lumber": 1, "brick": 1, "wool": 1, "grain": 1}}, {0: {"road_building": 1, "knight": 1}}
    view = Table.arranged(2, settlements={0: [0]}, hands=hands, devs=devs, max_offers=0).view
    assert values("me.points", view, depth=2)[moves.RoadBuilding()] == 2
    assert values("me.knights + me.roads", view, depth=2)[moves.Knight()] == 2


def test_a_card_bought_in_a_line_cannot_be_played_in_it():
    view = Table.arranged(2, hands={0: {"wool": 1, "grain": 1, "ore": 1}}, max_offers=0).view
    assert values("me.played.total", view, depth=4)[moves.BuyCard()] == 0


def test_of_first_moves_that_tie_the_one_better_sooner_wins():
    view = Table.arranged(2, settlements={0: [18]}, hands={0: {"grain": 2, "ore": 3, "wool": 4}}, max_offers=0).view
    ranked = values("me.points", view, depth=2)
    assert ranked[moves.City(18)] == ranked[moves.BankTrade(cards(wool=4), cards(ore=1))]
    assert {chosen("me.points", view, depth=2, seed=seed) for seed in range(20)} == {moves.City(18)}


def test_the_last_seats_first_road_looks_on_through_its_second_settlement():
    game = Table(Game(2, 0)).play(moves.Settlement(0), moves.Road(0), moves.Settlement(20)).game
    text = "me.settlements + me.roads"
    bests = [max(values(text, game.view(1), depth=depth, limit=10**8).values()) for depth in (1, 2, 3)]
    assert bests == [0, 1, 2]


def test_before_the_roll_and_for_robber_and_discard_it_looks_one_move_ahead():
    kinds = set()
    for game in real_choices(4):
        view = game.view(game.to_act)
        if view.decision.kind in ("robber", "discard") or (view.turn and not view.rolled):
            assert Bot(YARDSTICK, depth=4).decide(view) == Bot(YARDSTICK).decide(view)
            kinds.add(view.decision.kind)
    assert kinds >= {"robber", "discard", "turn"}


def test_a_position_of_a_shallower_look_or_another_order_is_not_charged_again():
    view = Table.arranged(2, settlements={0: [0, 10]}, hands={0: {"grain": 4, "ore": 6}}, deck={}, max_offers=0).view
    choice, search = searched("1", view, depth=4)
    assert choice.steps == len(set(search.evaluator.cache.judged)) * 2 * 251
    assert sum(position.board_state.all_cities.bit_count() == 2 for position in search.evaluator.cache.judged) == 2


@pytest.mark.parametrize("depth", [0, 5, 1.0, True, "2"])
def test_other_depths_are_refused(depth):
    with pytest.raises(ValueError, match="depth must be"):
        Bot("1", depth=depth)
