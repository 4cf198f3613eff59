"""One contract for every player: options in a fixed order, an index for an answer, refusals that change nothing."""

import pytest

from catanbot.players.random_player import RandomPlayer
from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.game.game import Game
from catanbot_runtime.model.cards import RESOURCES
from catanbot_runtime.model.moves import Accept, BankTrade, Confirm, Decline, Offer
from tests.support.games import CITY, Table, played_out, random_game

TURN_ORDER = [
    "city",
    "settlement",
    "buy_card",
    "road",
    "end_turn",
    "knight",
    "road_building",
    "year_of_plenty",
    "monopoly",
    "bank_trade",
    "offer",
]


def rich_table(**settings):
    return Table.arranged(
        settlements={0: [22, 0]},
        roads={0: [(22, 17, 23, 18)]},
        hands={0: dict.fromkeys(RESOURCES, 4), 1: {"ore": 3}},
        devs={0: {"knight": 1, "road_building": 1, "year_of_plenty": 1, "monopoly": 1}},
        **settings,
    )


def spelled_out(cards):
    """Cards one by one, by their place among the resources."""
    return [place for place, resource in enumerate(RESOURCES) for _ in range(cards[resource])]


def test_the_moves_of_a_turn_come_in_a_fixed_order():
    moves = [option.move for option in rich_table().options]
    assert moves == sorted(moves, key=TURN_ORDER.index)
    assert set(moves) == set(TURN_ORDER)


def test_the_roll_comes_before_the_cards():
    assert rich_table(rolled=False).move_names == ["roll", "knight", "road_building", "year_of_plenty", "monopoly"]


@pytest.mark.parametrize(("move", "field"), [("city", "corner"), ("settlement", "corner"), ("road", "edge")])
def test_places_ascend(move, field):
    places = [getattr(option, field) for option in rich_table().options if option.move == move]
    assert len(places) > 1
    assert places == sorted(set(places))


@pytest.mark.parametrize(("kind", "count"), [(BankTrade, 5 * 4), (Offer, 5 * 4 + 5 * 4 + 10 * 3)])
def test_trades_ascend_by_what_they_give_and_then_get(kind, count):
    trades = rich_table().options_of(kind)
    assert len(set(trades)) == len(trades) == count
    assert trades == sorted(trades, key=lambda trade: (spelled_out(trade.give), spelled_out(trade.get)))


def test_listed_offers_give_one_card_or_two_for_one():
    offers = Table.arranged(hands={0: {"wool": 3, "ore": 1}}).options_of(Offer)
    gives = ({"wool": 1}, {"wool": 2}, {"wool": 1, "ore": 1}, {"ore": 1})
    assert offers == [Offer(give, {get: 1}) for give in gives for get in RESOURCES if get not in give]


def test_any_legal_offer_may_be_made_in_place_of_an_index():
    table, offer = rich_table(), Offer({"wool": 3, "grain": 1}, {"ore": 2})
    assert offer not in table.options
    table.game.apply(0, offer)
    table.play(Accept(), Decline(), Decline(), Confirm(1))
    assert table.hand(1) == {"wool": 3, "grain": 1, "ore": 1}
    assert table.counters.offers == 1


def test_there_are_no_counter_offers():
    table = rich_table().play(Offer({"wool": 1}, {"ore": 1}))
    with pytest.raises(IllegalMove, match="your own turn"):
        table.game.apply(1, Offer({"ore": 1}, {"wool": 2}))


@pytest.mark.parametrize("give", [{"sheep": 1}, {"wool": -1}, {"wool": 1.0}, {"wool": True}, {"wool": 256}, ["wool"]])
def test_an_offer_of_cards_that_cannot_be_is_refused(give):
    with pytest.raises(IllegalMove, match="give"):
        Offer(give, {"ore": 1})


@pytest.mark.parametrize(
    ("seat", "answer", "ply", "reason"),
    [
        (0, -1, None, "out of range"),
        (0, 10**6, None, "out of range"),
        (1, 0, None, "out of turn"),
        (9, 0, None, "out of turn"),
        (0, 0, 1, "stale"),
        (0, 0, -1, "stale"),
        (0, None, None, "index"),
        (0, "0", None, "index"),
        (0, 0.0, None, "index"),
        (0, True, None, "index"),
        (0, Offer({"wool": 5}, {"ore": 1}), None, "does not hold"),
    ],
)
def test_a_refusal_gives_the_reason_and_changes_nothing(seat, answer, ply, reason):
    game = rich_table(max_turns=6).game
    untouched = game.copy()
    with pytest.raises(IllegalMove, match=reason):
        game.apply(seat, answer, ply=ply)
    assert game.view(0) == untouched.view(0)
    assert played_out(game, RandomPlayer()).view(0) == played_out(untouched, RandomPlayer()).view(0)


def test_the_index_just_past_the_end_is_out_of_range():
    game = Game(4, seed=0)
    with pytest.raises(IllegalMove, match="0 to 53"):
        game.apply(0, 54)


def test_an_answer_sent_twice_is_stale_the_second_time():
    game = Game(4, seed=0)
    game.apply(0, 0, ply=0)
    with pytest.raises(IllegalMove, match="stale"):
        game.apply(0, 0, ply=0)
    assert game.ply == 1


def test_a_finished_game_takes_no_answer():
    game = random_game(2, seed=0, max_turns=1)
    with pytest.raises(IllegalMove, match="over"):
        game.apply(game.to_act, 0)


def test_only_the_seat_to_act_sees_a_decision():
    game = Game(4, seed=0)
    assert [game.view(seat).decision is not None for seat in range(4)] == [True, False, False, False]


def test_a_forced_answer_looks_like_a_free_one_to_the_others():
    forced, free = (
        Table.arranged(hands={0: {"wool": 1}, 1: {held: 1}, 2: {other: 1}}).play(Offer({"wool": 1}, {"ore": 1}))
        for held, other in (("grain", "ore"), ("ore", "grain"))
    )
    assert (len(forced.options), len(free.options)) == (1, 2)
    for _ in range(3):
        assert [forced.game.view(seat) for seat in (0, 3)] == [free.game.view(seat) for seat in (0, 3)]
        forced.play(Decline())
        free.play(Decline())


def test_a_copy_and_a_view_are_left_alone_by_later_moves():
    table = Table.arranged(settlements={0: [0]}, hands={0: CITY})
    copy, view = table.game.copy(), table.view
    table.play(table.options[0])
    assert table.hand(0) == {}
    assert Table(copy).hand(0) == CITY
    assert copy.view(0) == view != table.view


@pytest.mark.parametrize(
    "settings", [{"seats": 1}, {"seats": 7}, {"target": 2}, {"max_offers": -1}, {"max_turns": 0}, {"seed": "7"}]
)
def test_impossible_settings_are_refused_by_name(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        Game(**settings)


def test_a_rivals_face_down_hand_is_no_cards_in_an_offer():
    table = Table.arranged(2, hands={0: {"wool": 1}, 1: {"ore": 2}})
    with pytest.raises(IllegalMove, match="at least one card"):
        table.game.apply(0, Offer(table.view.seats[1].hand, {"ore": 1}))
