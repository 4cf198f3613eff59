import pytest

from catanbot import Bot, Game, Offer
from catanbot_runtime.model import moves
from tests.support.games import Table, played_out
from tests.support.judging import YARDSTICK, chosen, values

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


def test_discard_steers_and_throws_the_highest():
    view = Table.arranged(hands={0: {"ore": 5, "wool": 3}}, rolled=False, dice=[7]).play(moves.Roll()).view
    assert chosen("me.hand.ore", view) == moves.Discard("wool")
    assert chosen("me.hand.ore; discard: me.hand[card]", view) == moves.Discard("ore")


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
    for parts in [*([part] for part in PARTS), PARTS]:
        assert record(score + "".join(f";{part}: default" for part in parts)) == plain, parts
    if score == YARDSTICK:
        assert {"offer", "accept", "confirm", "robber", "discard"} <= {event.move.move for event in plain.events}
