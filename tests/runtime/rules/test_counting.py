"""Counted cards, against a plain ledger that sees only what the seat sees."""

import json

import pytest

from catanbot import FormatError, Game, Offer, View, player
from catanbot_runtime.model import moves
from catanbot_runtime.model.cards import RESOURCES
from tests.support.games import Table, decisions
from tests.support.judging import values


def counts(cards):
    return [cards[resource] for resource in RESOURCES]


class PlainLedger:
    """The ledger of docs/judgement.md, in lists."""

    def __init__(self, seats, viewer):
        self.viewer, self.known = viewer, [[0] * 5 for _ in range(seats)]

    def follow(self, event, before, after, view):
        """`before` and `after` are the true hands. Only their differences are read, and only for public moves."""
        move = event.move
        if isinstance(move, moves.Robber) and move.victim is not None and event.outcome is None:
            held = self.known[move.victim]
            if max(held) == sum(before[move.victim]):
                self.known[event.seat][held.index(max(held))] += 1
            self.known[move.victim] = [max(0, count - 1) for count in held]
        else:
            for seat, held in enumerate(self.known):
                self.known[seat] = [max(0, held[r] + after[seat][r] - before[seat][r]) for r in range(5)]
        if view.offer is not None:
            for seat, cards in {view.current: view.offer.give, **dict.fromkeys(view.accepted, view.offer.get)}.items():
                self.known[seat] = list(map(max, self.known[seat], counts(cards)))
        self.known[self.viewer] = counts(view.hand)
        made = 19 if len(self.known) <= 4 else 24
        pool = [made - counts(view.bank)[r] - sum(held[r] for held in self.known) for r in range(5)]
        for seat, held in zip(view.seats, self.known, strict=True):
            room_elsewhere = sum(pool) - (seat.hand.total - sum(held))
            held[:] = [held[r] + max(0, pool[r] - room_elsewhere) for r in range(5)]


def hands_in(game):
    return [counts(game.view(seat).hand) for seat in range(game.seats)]


@pytest.mark.parametrize(("seats", "name"), [(3, "house"), (4, "random"), (4, "house"), (5, "random"), (6, "house")])
def test_the_counts_follow_from_what_the_seat_saw(seats, name):
    game, viewer, chooser = Game(seats, seats, max_turns=70), 1, player(name, seats)
    ledger, hands, uncertain = PlainLedger(seats, viewer), hands_in(game), 0
    while not game.over:
        seat = game.to_act
        index = chooser.choose(game.view(seat))
        move = game.view(seat).decision.options[index]
        game.apply(seat, index)
        before, hands, view = hands, hands_in(game), game.view(viewer)
        seen = game.events(viewer, game.ply - 1)
        if not isinstance(move, moves.Accept | moves.Decline) or seen:
            ledger.follow(seen[-1], before, hands, view)
        assert [counts(each.known) for each in view.seats] == ledger.known
        for each, hand in zip(view.seats, hands, strict=True):
            assert all(each.known[r] <= min(held, each.likely[r]) for r, held in zip(RESOURCES, hand, strict=True))
            assert sum(counts(each.likely)) == pytest.approx(sum(hand)) == each.likely.total
        for place, resource in enumerate(RESOURCES):
            assert sum(each.likely[resource] for each in view.seats) == pytest.approx(sum(h[place] for h in hands))
        uncertain += ledger.known != hands
    assert uncertain > 10


def test_with_two_seats_every_card_is_known():
    game = Game(2, 1, max_turns=80)
    for view in decisions(game, player("house")):
        assert [counts(seat.known) for seat in view.seats] == hands_in(game)
        assert [counts(seat.likely) for seat in view.seats] == hands_in(game)


def after_offers():
    """Seat 1 has shown its two ore, and seat 2 one of its three cards."""
    hands = {0: {"grain": 1}, 1: {"ore": 2}, 2: {"wool": 2, "brick": 1}, 3: {"lumber": 1, "wool": 1}}
    pieces = {"settlements": {1: [0], 2: [46]}, "roads": {1: [(0, 3)], 2: [(46, 50)]}}
    table = Table.arranged(**pieces, hands=hands, devs={0: {"knight": 1, "monopoly": 1}})
    for get, accepter in ({"ore": 2}, 1), ({"wool": 1}, 2):
        table.game.apply(0, Offer({"grain": 1}, get))
        table.play(*(moves.Accept() if seat == accepter else moves.Decline() for seat in (1, 2, 3)), moves.Cancel())
    return table


def test_an_answer_shows_nothing_while_it_is_sealed():
    table = Table.arranged(hands={0: {"grain": 1}, 1: {"ore": 1}, 2: {"wool": 2}, 3: {"brick": 2}})
    table.play(Offer({"grain": 1}, {"ore": 1}), moves.Accept(), moves.Decline())
    assert table.game.view(0).seats[1].known == {}
    assert table.play(moves.Decline()).view.seats[1].known == {"ore": 1}


def test_the_odds_of_a_steal_are_the_likely_cards():
    view = after_offers().play(moves.Knight()).view
    assert values("me.hand.ore", view)[moves.Robber(0, 1)] == 1
    assert view.seats[2].likely.wool == 2
    assert values("me.hand.wool", view)[moves.Robber(18, 2)] == pytest.approx(2 / 3)


def test_a_monopoly_is_imagined_to_take_known_cards_from_their_holder():
    view = after_offers().view
    text = "if(me.order == 1, -sum(s in rivals where s.order == 2: s.hand.total), -100)"
    assert {values(text, view, seed=seed)[moves.Monopoly("ore")] for seed in range(20)} == {100}


def test_a_dealt_game_holds_the_known_cards():
    view = after_offers().view
    worlds = [view.deal(seed) for seed in range(50)]
    assert all(world.view(1).hand == {"ore": 2} and world.view(2).hand.wool for world in worlds)
    assert len({world.view(2).hand for world in worlds}) > 2


def test_a_view_without_counts_knows_what_the_bank_gives_away():
    document = json.loads(after_offers().view.to_json())
    del document["known"]
    view = View.from_json(json.dumps(document))
    assert [seat.known for seat in view.seats] == [{"grain": 1}, {}, {}, {}]
    assert view.seats[1].likely.ore == 2 * 2 / 7
    lopsided = Table.arranged(3, hands={1: {"ore": 4}, 2: {"wool": 1}}).view
    assert [seat.known for seat in lopsided.seats] == [{}, {"ore": 3}, {}]


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ([{}, {"grain": 1}, {}, {}], r"known\[1\]: seat 1 cannot be holding 1 grain"),
        ([{}, {"wool": 3}, {}, {}], r"known\[1\]: seat 1 cannot be holding 3 wool"),
        ([{}, {"ore": 2}, {"ore": 1}, {}], r"known\[2\]"),
        ([{"ore": 1}, {}, {}, {}], r"known\[0\]"),
        ([{}], "each of the 4 seats"),
    ],
)
def test_impossible_counts_are_refused(known, message):
    with pytest.raises(FormatError, match=message):
        View.from_json(json.dumps(json.loads(after_offers().view.to_json()) | {"known": known}))
