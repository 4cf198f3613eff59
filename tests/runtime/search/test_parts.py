import pytest

from catanbot import Bot, Game, Offer
from catanbot_runtime.model import moves
from tests.support.games import Table, played_out
from tests.support.judging import YARDSTICK, chosen, real_views, values

PARTS = ("offer", "answer", "confirm", "robber", "discard")


def trading():
    return Table.arranged(3, hands={0: {"wool": 2, "brick": 1}, 1: {"ore": 1}, 2: {"ore": 1}})


def test_offer_steers():
    assert chosen("1", trading().view) == moves.EndTurn()
    assert chosen("1; offer: give.wool * get.grain - give.brick", trading().view) == Offer({"wool": 2}, {"grain": 1})


def test_answer_steers():
    view = trading().play(Offer({"wool": 2}, {"ore": 1})).view
    assert chosen("1; answer: and(get.wool == 2, give.ore == 1, partner.order == 1)", view) == moves.Accept()
    assert chosen("me.hand.total", view) == moves.Accept()
    assert chosen("me.hand.total; answer: 0", view) == moves.Decline()


def test_confirm_steers():
    view = trading().play(Offer({"wool": 2}, {"ore": 1}), moves.Accept(), moves.Accept()).view
    assert chosen("1", view) == moves.Cancel()
    assert chosen("1; confirm: partner.order", view) == moves.Confirm(2)
    assert chosen("1; confirm: 3 - partner.order", view) == moves.Confirm(1)


def test_robber_steers_and_reads_the_position_before_the_choice():
    hands, devs = {1: {"ore": 1}, 2: {"ore": 1}}, {0: {"knight": 1}}
    view = Table.arranged(3, settlements={1: [0], 2: [7]}, hands=hands, devs=devs).play(moves.Knight()).view
    assert chosen("1; robber: hex.number * (victim.order == 3)", view) == moves.Robber(3, 2)
    assert chosen("1; robber: and(victim == nobody, hex.number == 2)", view) == moves.Robber(1, None)
    assert set(values("1; robber: game.robber.desert + me.hand.total", view).values()) == {1}


def test_a_discard_part_says_what_to_keep():
    view = Table.arranged(hands={0: {"ore": 5, "wool": 3}}, rolled=False, dice=[7]).play(moves.Roll()).view
    assert chosen("me.hand.ore", view) == moves.Discard("wool")
    assert chosen("me.hand.ore; discard: default + 3 * (card == wool)", view) == moves.Discard("ore")
    assert chosen("me.hand.ore; discard: default + 0.5 * (card == wool)", view) == moves.Discard("wool")


def test_a_discards_default_is_the_margin_that_throwing_the_card_loses():
    view = Table.arranged(hands={0: {"ore": 5, "wool": 3}}, rolled=False, dice=[7]).play(moves.Roll()).view
    options = Bot("100 + 7 * me.hand.ore + 2 * me.hand.wool; discard: 2 * default").explain(view).options
    assert [(each.option.resource, each.default, each.value) for each in options] == [("wool", 2, 4), ("ore", 7, 14)]


def test_equal_offers_fall_at_random_with_a_part_and_give_fewest_cards_without():
    hands = {0: {"grain": 2, "ore": 2, "wool": 2}, 1: {"ore": 1}}
    view = Table.arranged(2, settlements={0: [0]}, hands=hands, deck={}).view
    assert {chosen("me.points", view, seed=seed).give.total for seed in range(30)} == {1}
    assert {chosen("me.points; offer: default", view, seed=seed).give.total for seed in range(30)} == {1, 2}
    assert {chosen("1; offer: 1", view, seed=seed).give.total for seed in range(30)} == {1, 2}


def test_a_part_costs_its_own_steps_for_each_choice():
    view = Table.arranged(hands={0: {"ore": 5, "wool": 3}}, rolled=False, dice=[7]).play(moves.Roll()).view
    assert Bot("1; discard: default + 1").decide(view).steps == Bot("1").decide(view).steps + 2 * 3


@pytest.mark.parametrize(
    "score", [YARDSTICK, "victory_points", f"(me.hand.total - 3) * {10**101}"], ids=["rich", "ties", "huge"]
)
@pytest.mark.slow
def test_a_part_that_says_default_plays_as_no_part_does(score):
    def record(text):
        return played_out(Game(3, 11, max_turns=90), Bot(text, seed=2)).record()

    plain = record(score)
    others = [part for part in PARTS if part != "offer"]  # which orders equal offers differently
    for parts in [*([part] for part in others), others]:
        assert record(score + "".join(f";{part}: default" for part in parts)) == plain, parts
    if score == YARDSTICK:
        assert {"offer", "accept", "confirm", "robber", "discard"} <= {event.move.move for event in plain.events}


def test_an_offer_part_that_says_default_gives_the_usual_values():
    views = [view for view in real_views(3) if isinstance(view.decision.options[-1], Offer)][::4]
    assert len(views) > 10
    for view in views:
        assert values(f"{YARDSTICK}; offer: default", view) == values(YARDSTICK, view)
