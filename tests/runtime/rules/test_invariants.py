"""Whole games, checked after every move against plain recomputation from the pieces on the board."""

from collections import Counter

import pytest

from catanbot.players.house import HousePlayer
from catanbot.players.random_player import RandomPlayer
from catanbot_runtime.game.game import Game
from catanbot_runtime.model.cards import RESOURCES, Cards, DevCards
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.packing import unpack
from tests.support.games import CITY, DEV_CARD, ROAD, SETTLEMENT


class Pieces:
    """The board as sets, with every rule about it written the slow and obvious way."""

    def __init__(self, board_state):
        self.board, self.ends = board_state.board, board_state.board.layout.edge_ends
        self.seats = range(len(board_state.roads))
        self.roads = [set(indices(roads)) for roads in board_state.roads]
        self.cities = [set(indices(cities)) for cities in board_state.cities]
        self.buildings = [set(indices(buildings)) for buildings in board_state.buildings]
        self.occupied = set().union(*self.buildings)
        self.crowded = {end for ends in self.ends if self.occupied.intersection(ends) for end in ends}

    def road_ends(self, seat):
        return {end for edge in self.roads[seat] for end in self.ends[edge]}

    def road_length(self, seat):
        rivals = self.occupied - self.buildings[seat]

        def walk(corner, unused):
            steps = [(edge, sum(self.ends[edge]) - corner) for edge in unused if corner in self.ends[edge]]
            return max((1 if far in rivals else 1 + walk(far, unused - {edge}) for edge, far in steps), default=0)

        return max((walk(corner, self.roads[seat]) for corner in self.road_ends(seat)), default=0)

    def road_sites(self, seat):
        anchors = self.buildings[seat] | (self.road_ends(seat) - self.occupied)
        sites = {edge for edge, ends in enumerate(self.ends) if anchors.intersection(ends)}
        return sites.difference(*self.roads) if len(self.roads[seat]) < 15 else set()

    def settlement_sites(self, seat):
        return self.road_ends(seat) - self.crowded if len(self.buildings[seat] - self.cities[seat]) < 5 else set()

    def city_sites(self, seat):
        return self.buildings[seat] - self.cities[seat] if len(self.cities[seat]) < 4 else set()

    def ratios(self, seat):
        harbours = zip(self.board.harbour_corners, self.board.harbour_resources, strict=True)
        used = {resource for corners, resource in harbours if self.buildings[seat].intersection(corners)}
        return tuple(2 if resource in used else 3 if len(RESOURCES) in used else 4 for resource in range(5))

    def claims(self, total, robber):
        """For each seat, the cards that a roll earns."""
        claims = [Counter() for _ in self.seats]
        for hex_, corners in enumerate(self.board.layout.hex_corners):
            if self.board.hex_numbers[hex_] == total and hex_ != robber:
                for seat in self.seats:
                    shares = len(self.buildings[seat] & set(corners)) + len(self.cities[seat] & set(corners))
                    claims[seat][RESOURCES[self.board.hex_resources[hex_]]] += shares
        return claims


def next_holder(holder, measures, least):
    best = [seat for seat, measure in enumerate(measures) if measure == max(measures) >= least]
    return holder if holder in best else best[0] if len(best) == 1 else None


def check_tableau(board_state, before):
    pieces = Pieces(board_state)
    assert sum(map(len, pieces.buildings)) == len(pieces.occupied)
    assert sum(map(len, pieces.roads)) == len(set().union(*pieces.roads))
    assert not any(pieces.occupied.issuperset(ends) for ends in pieces.ends)
    assert set(indices(board_state.open_corners)) == set(board_state.board.layout.corners) - pieces.crowded

    lengths = tuple(pieces.road_length(seat) for seat in pieces.seats)
    assert board_state.road_lengths == lengths
    assert board_state.longest_road == next_holder(before.longest_road, lengths, 5)
    assert board_state.largest_army == next_holder(
        before.largest_army, [DevCards(p).knight for p in board_state.played], 3
    )

    for seat in pieces.seats:
        buildings, cities, roads = pieces.buildings[seat], pieces.cities[seat], pieces.roads[seat]
        assert cities <= buildings
        assert (len(buildings - cities) <= 5, len(cities) <= 4, len(roads) <= 15) == (True, True, True)
        awards = (board_state.longest_road, board_state.largest_army).count(seat)
        assert board_state.points[seat] == len(buildings) + len(cities) + 2 * awards
        assert set(indices(board_state.road_sites(seat))) == pieces.road_sites(seat)
        assert set(indices(board_state.settlement_sites(seat))) == pieces.settlement_sites(seat)
        assert set(indices(board_state.city_sites(seat))) == pieces.city_sites(seat)
        assert unpack(board_state.ratios[seat]) == pieces.ratios(seat)
        assert {corner for corner, owner in enumerate(board_state.corner_owners) if owner == seat} == buildings
        assert {edge for edge, owner in enumerate(board_state.edge_owners) if owner == seat} == roads
    return pieces


def check_cards(positions):
    """`positions` are those of every seat at one moment."""
    first, large = positions[0], len(positions) > 4
    piles = [first.bank, *(position.hand for position in positions)]
    assert [sum(counts) for counts in zip(*map(unpack, piles), strict=True)] == [24 if large else 19] * 5
    assert all(sum(unpack(pile)) == Cards(pile).total for pile in piles)

    drawn = [*first.board_state.played, *(position.dev for position in positions)]
    box = (20, 5, 3, 3, 3) if large else (14, 5, 2, 2, 2)
    in_deck = [whole - sum(counts) for whole, *counts in zip(box, *map(unpack, drawn), strict=True)]
    assert min(in_deck) >= 0
    assert sum(in_deck) == first.deck

    assert first.rival_cards[1:] == tuple(Cards(position.hand).total for position in positions[1:])
    assert first.rival_dev_cards[1:] == tuple(DevCards(position.dev).total for position in positions[1:])


def check_purchases(view, pieces):
    hand, seat, options = Cards(view.position.hand), view.seat, view.decision.options

    def pays_for(cost):
        return all(hand[resource] >= count for resource, count in cost.items())

    for move, field, cost, sites in (
        ("city", "corner", CITY, pieces.city_sites),
        ("settlement", "corner", SETTLEMENT, pieces.settlement_sites),
        ("road", "edge", ROAD, pieces.road_sites),
    ):
        listed = [getattr(option, field) for option in options if option.move == move]
        assert listed == (sorted(sites(seat)) if pays_for(cost) else [])
    assert any(option.move == "buy_card" for option in options) == (pays_for(DEV_CARD) and view.position.deck > 0)


def check_payout(before, after, pieces):
    claims, bank = pieces.claims(after[0].counters.dice, before[0].robber), Cards(before[0].bank)
    for resource in RESOURCES:
        owed = [claim[resource] for claim in claims]
        if sum(owed) > bank[resource]:
            owed = [bank[resource] if claim == sum(owed) else 0 for claim in owed]
        paid = [Cards(new.hand)[resource] - Cards(old.hand)[resource] for old, new in zip(before, after, strict=True)]
        assert paid == owed


def check_winner(game, positions):
    position = positions[positions[0].counters.current]
    has_target = position.board_state.points[position.seat] + DevCards(position.dev).victory_point >= 10
    between_turns = not game.over and game.view(game.to_act).decision.kind == "build"
    assert game.winner == (position.seat if has_target and not between_turns else None)


# Random players wander into odd corners of the rules; house players reach crowded boards and empty decks.
@pytest.mark.parametrize("player", [RandomPlayer, HousePlayer])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("seats", range(2, 7))
def test_every_move_keeps_the_invariants(seats, seed, player):
    game, chooser = Game(seats, seed, max_offers=int(seed == 0), max_turns=300), player(seed)
    after = [game.view(seat).position for seat in range(seats)]
    pieces = Pieces(after[0].board_state)
    while not game.over:
        view = game.view(game.to_act)
        assert len(set(view.decision.options)) == len(view.decision.options) > 0
        if view.decision.kind in ("turn", "build") and view.position.counters.rolled:
            check_purchases(view, pieces)
        answer = chooser.choose(view)
        game.apply(view.seat, answer)

        before, after = after, [game.view(seat).position for seat in range(seats)]
        if view.decision.options[answer].move == "roll":
            check_payout(before, after, pieces)
        if after[0].board_state is not before[0].board_state:
            pieces = check_tableau(after[0].board_state, before[0].board_state)
        check_cards(after)
        check_winner(game, after)
