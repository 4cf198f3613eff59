import pytest

from catanbot import Bot, Offer
from catanbot_runtime.model import moves
from tests.support.games import Table
from tests.support.judging import chosen, searched, values

WOOL_FOR_ORE = Offer({"wool": 1}, {"ore": 1})
ONE_ORE_SHORT = {"grain": 2, "ore": 2, "wool": 1}


def short_of_a_city(seats=2, rival_hand=(("ore", 1),), **settings):
    hands = {0: ONE_ORE_SHORT, 1: dict(rival_hand)}
    return Table.arranged(seats, settlements={0: [0, 46]}, hands=hands, **{"deck": {}, **settings})


def offered(table, offer):
    table.game.apply(table.game.to_act, offer)
    return table


def test_a_trade_is_worth_the_purchases_it_pays_for():
    view = short_of_a_city().view
    assert values("100 * me.points", view)[WOOL_FOR_ORE] == 100
    assert chosen("100 * me.points", view) == WOOL_FOR_ORE


def test_a_purchase_is_made_on_its_best_site_and_only_if_it_helps():
    view = short_of_a_city().view
    assert values("36 * cards_per_roll", view)[WOOL_FOR_ORE] == pytest.approx(4 + 2)
    assert values("-me.points", view)[WOOL_FOR_ORE] == 0


def test_purchases_go_on_while_the_hand_pays():
    hands = {0: {"grain": 4, "ore": 5, "wool": 1}, 1: {"ore": 1}}
    view = Table.arranged(2, settlements={0: [0, 46]}, hands=hands, deck={}).view
    assert values("me.cities * me.cities", view)[WOOL_FOR_ORE] == 4 - 1


def test_a_card_that_a_trade_pays_for_is_weighed_by_its_odds():
    view = Table.arranged(2, hands={0: {"wool": 2, "grain": 1}, 1: {"ore": 1}}).view
    assert values("victory_points", view)[WOOL_FOR_ORE] == pytest.approx(5 / 25)


def test_what_no_rival_holds_has_a_default_of_zero_but_still_a_gain():
    view = short_of_a_city(rival_hand={"brick": 1}).view
    assert values("100 * me.points", view)[WOOL_FOR_ORE] == 0
    assert values("100 * me.points; offer: gain", view)[WOOL_FOR_ORE] == 100


def test_of_equal_offers_the_one_that_gives_less_is_made():
    view = Table.arranged(2, hands={0: {"wool": 3, "brick": 1}, 1: {"ore": 1}}).view
    offers = {chosen("me.hand.ore", view, seed=seed) for seed in range(20)}
    assert offers == {WOOL_FOR_ORE, Offer({"brick": 1}, {"ore": 1})}


def test_at_most_two_offers_a_turn_whatever_the_table_allows():
    table, made = short_of_a_city(max_offers=9), 0
    while isinstance(move := chosen("1; offer: 1", table.view), Offer):
        table.play(move, moves.Decline())
        made += 1
    assert made == 2


@pytest.mark.parametrize(
    ("hand", "settings", "paid"),
    [
        (ONE_ORE_SHORT, {}, {"city"}),
        (ONE_ORE_SHORT, {"settlements": {}}, set()),
        ({"grain": 2, "ore": 3, "wool": 1}, {}, set()),
        ({"grain": 1, "wool": 2}, {}, {"dev"}),
        ({"grain": 1, "wool": 2}, {"deck": {}}, set()),
    ],
)
def test_pays_is_what_the_hand_newly_covers_and_has_a_place_for(hand, settings, paid):
    view = Table.arranged(2, hands={0: hand, 1: {"ore": 1}}, **{"settlements": {0: [0]}, **settings}).view
    names = ("road", "settlement", "city", "dev")
    assert {name for name in names if values(f"1; offer: pays.{name}", view)[WOOL_FOR_ORE]} == paid


def test_an_answer_buys_as_if_on_turn_and_accepts_only_above_zero():
    table = offered(short_of_a_city(current=1), Offer({"ore": 1}, {"wool": 1}))
    assert chosen("me.points", table.view) == moves.Accept()
    assert {chosen("1", table.view, seed=seed) for seed in range(9)} == {moves.Decline()}


def test_an_answer_sees_the_partners_count_change_but_an_offer_does_not():
    table = short_of_a_city(current=1, rival_hand={"ore": 2})
    two_for_one = Offer({"ore": 2}, {"wool": 1})
    assert values("me.hand.total", table.view)[two_for_one] == -1
    view = offered(table, two_for_one).view
    assert values("me.hand.total", view) == {moves.Accept(): 2}
    assert values("me.hand.total; answer: gain", view) == {moves.Accept(): 1}


def test_a_bot_confirms_with_the_best_partner_or_cancels():
    table = Table.arranged(3, hands={0: {"wool": 2}, 1: {"ore": 5}, 2: {"ore": 1}})
    view = offered(table, Offer({"wool": 2}, {"ore": 1})).play(moves.Accept(), moves.Accept()).view
    assert chosen("me.hand.total + 2.5 * me.hand.ore", view) == moves.Confirm(2)
    assert chosen("me.hand.total", view) == moves.Cancel()


def test_rivals_are_scored_again_only_where_they_differ():
    view = Table.arranged(4, hands={0: {"wool": 1}, 1: {"ore": 1, "grain": 1}}).view
    own_positions, tables_of_rivals = 4, 2  # the end of the turn, no trade, and the two trades that could be had
    assert Bot("me.hand.ore").decide(view).steps == (own_positions + 3 * tables_of_rivals) * 251
    assert Bot("game.current.hand.ore").decide(view).steps == own_positions * 4 * 251


def test_a_formula_that_reads_the_deciders_hand_for_rivals_sees_the_trade():
    view = Table.arranged(2, hands={0: {"wool": 1}, 1: {"ore": 1}}).view
    _, search = searched("-sum(s in rivals: s.hand.ore)", view)
    assert search.offer_ranks[view.decision.options.index(WOOL_FOR_ORE)][0] == 1
