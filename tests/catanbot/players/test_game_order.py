"""A host lists its own options, in its own order, and gets back an index into its list."""

import json
from random import Random

import pytest

import catanbot
from catanbot import Bot, Offer, View, player
from tests.runtime.formats.test_typed_positions import THIRD_SEAT, TYPED, typed
from tests.support.views import SITUATIONS, game_in

PLAYERS = ("random", "house", "steward", "starter", "random:guard=true", "starter:guard=true", "mcts:formula=novice")
GIVE_ORE = {"move": "offer", "give": {"ore": 1}, "get": {"wool": 1}}


def listing(view, options):
    return json.loads(view.to_json()) | {"decision": {"options": [option.to_dict() for option in options]}}


def moves_chosen(choose, view, options):
    orders = options, options[::-1], Random(0).sample(options, len(options))
    return {order[choose(listing(view, order))] for order in orders}


def posed(situation):
    game = game_in(situation)
    return game.view(game.to_act)


@pytest.mark.slow
@pytest.mark.parametrize("name", PLAYERS)
def test_the_order_never_changes_the_move(name):
    chooser = player(name, seed=2, **({"simulations": 2} if "mcts" in name else {}))
    for view in [typed(), *map(posed, SITUATIONS[1:-2])]:
        options = view.decision.options
        assert moves_chosen(chooser.choose, view, options) == {options[chooser.choose(view)]}


def test_ties_fall_the_same_way_in_any_order():
    view = posed("settle")
    assert len(moves_chosen(Bot("1").choose, view, view.decision.options)) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", catanbot.bots())
def test_every_shipped_player_takes_a_dict_with_any_subset(name):
    chooser = player(name, **({"simulations": 2} if name == "mcts" else {}))
    turn, confirm = typed({"seats.1.cards": {"wool": 1}}), two_partners()
    offers = turn.decision.options[2:5]
    for view, options in (turn, offers), (turn, (turn.decision.options[0], *offers)), (confirm, partners(confirm)):
        assert len(moves_chosen(chooser.choose, view, options)) == 1


def two_partners():
    hands = {"seats.1.cards": {"wool": 1}, "seats.2.cards": {"wool": 2}}
    return typed({**THIRD_SEAT, **hands, "offer": GIVE_ORE, "accepted": [1, 2]})


def partners(view):
    return view.decision.options[:-1]


@pytest.mark.parametrize(("part", "partner"), [("-5 - partner.hand.total", 1), ("-5 + partner.hand.total", 2)])
def test_a_bot_that_may_not_cancel_takes_the_least_bad_partner(part, partner):
    view, bot = two_partners(), Bot(f"score: 1; confirm: {part};")
    assert view.decision.options[bot.choose(view)].move == "cancel"
    assert [move.partner for move in moves_chosen(bot.choose, view, partners(view))] == [partner]


def test_a_bot_that_must_offer_makes_its_least_bad_offer():
    view, bot = typed(), Bot("score: 1; offer: get.wool - give.total - 9;")
    offers = [Offer({"ore": 3}, {"wool": 2}), Offer({"ore": 1}, {"wool": 1}), Offer({"ore": 1}, {"brick": 1})]
    assert moves_chosen(bot.choose, view, offers) == {offers[1]}
    assert len(moves_chosen(bot.choose, typed({"offers": 2, "max_offers": 5}), offers)) == 1


@pytest.mark.parametrize("first", [0, 2])
def test_an_explanation_indexes_the_hosts_list_and_adds_nothing_to_it(first):
    options = typed().decision.options[first:][::-1]
    form, bot = listing(typed(), options), player("starter")
    explanation = bot.explain(form)
    assert sorted((each.index, each.option) for each in explanation.options) == list(enumerate(options))
    assert explanation.choice.index == explanation.options[0].index == bot.choose(form)


def test_the_guard_wins_in_any_order():
    view = typed({"target": 3, "dev": {"victory_point": 1}, "hand": {"ore": 2, "grain": 2, "wool": 4}})
    for guarded in player("random", guard=True), Bot("cards_in_hand", guard=True):
        assert set(map(str, moves_chosen(guarded.choose, view, view.decision.options))) == {
            "trade 3 wool for 1 ore with the bank"
        }


def test_a_hint_takes_a_typed_position():
    winnable = TYPED | {"target": 3, "dev": {"victory_point": 1}}
    assert View.from_json(winnable).decision.options[catanbot.hint(winnable)].move == "city"


@pytest.mark.parametrize("answer", [None, -1, 99, Offer({"ore": 1}, {"wool": 1})], ids=str)
def test_an_answer_that_is_no_index_passes_through(answer):
    choose = catanbot.in_game_order(lambda self, view: answer)
    assert choose(None, listing(typed(), typed().decision.options[::-1])) == answer
