"""Rules 1 to 4 and 11: the opening, roads, the longest road and pieces."""

from collections import Counter

import pytest

from catanbot_runtime.game.game import Game
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.moves import BuyCard, City, EndTurn, Road, Roll, Settlement
from tests.support.games import BOTTOM, CITY, DEV_CARD, LOWER, ROAD, SETTLEMENT, TOP, UPPER, Table, road

PLENTY = {"lumber": 5, "brick": 5, "wool": 5, "grain": 5, "ore": 5}
RING = (0, 4, 8, 12, 7, 3, 0)


class TestRule1TheOpening:
    @pytest.mark.parametrize("seats", range(2, 7))
    def test_it_snakes_and_then_the_first_seat_rolls(self, seats):
        table = Table(Game(seats, seed=1))
        for seat in [*range(seats), *reversed(range(seats))]:
            for kind in ("settle", "road"):
                assert table.posed == (seat, kind)
                assert table.counters.turn == 0
                table.play(table.options[-1])
        assert table.posed == (0, "turn")
        assert table.move_names == ["roll"]
        assert table.counters.turn == 1

    def test_its_road_touches_the_settlement_just_placed(self):
        table = Table(Game(2, seed=1)).play(Settlement(0), road(0, 3), Settlement(23))
        assert table.options == [road(17, 23), road(18, 23), road(23, 29)]
        table.play(road(23, 29), Settlement(40))
        assert table.options == [road(35, 40), road(40, 44), road(40, 45)]

    def test_a_settlement_needs_no_road_but_keeps_its_distance(self):
        table = Table(Game(2, seed=1)).play(Settlement(23), road(23, 29))
        assert table.options == [Settlement(corner) for corner in range(54) if corner not in (17, 18, 23, 29)]

    @pytest.mark.parametrize("seed", range(6))
    def test_only_the_second_settlement_collects(self, seed):
        table = Table(Game(2, seed)).play(Settlement(12), road(12, 17), Settlement(40), road(40, 44))
        assert table.hand(0) == table.hand(1) == {}
        table.play(Settlement(24), road(24, 30), Settlement(0), road(0, 3))
        names = ["lumber", "brick", "wool", "grain", "ore", "desert"]
        for seat, hexes in ((1, (5, 9, 10)), (0, (0,))):
            beside = Counter(names[table.board_state.board.hex_resources[hex_]] for hex_ in hexes)
            del beside["desert"]
            assert table.hand(seat) == beside


class TestRule2RivalBuildings:
    def test_no_road_connects_through_one(self):
        table = Table.arranged(settlements={0: [17], 1: [18]}, roads={0: [(17, 23, 18)]}, hands={0: ROAD})
        assert table.options_of(Road) == [road(12, 17), road(17, 22), road(23, 29)]

    def test_a_road_connects_through_a_building_of_its_own(self):
        table = Table.arranged(settlements={0: [23]}, roads={0: [(17, 23)]}, hands={0: ROAD})
        assert table.options_of(Road) == [road(12, 17), road(17, 22), road(18, 23), road(23, 29)]

    def test_a_new_one_closes_a_way_that_was_open(self):
        table = Table.arranged(roads={0: [(24, 18)], 1: [(17, 23, 18)]}, hands={0: SETTLEMENT, 1: ROAD}, dice=[2])
        table.play(Settlement(18), EndTurn(), Roll())
        assert table.options_of(Road) == [road(12, 17), road(17, 22), road(23, 29)]

    @pytest.mark.parametrize("rivals", [[21], [18], [21, 18]])
    def test_a_chain_may_end_at_one_and_that_piece_counts(self, rivals):
        table = Table.arranged(settlements={1: rivals}, roads={0: [UPPER[:6]]})
        assert table.board_state.road_lengths[0] == 5
        assert table.board_state.longest_road == 0

    def test_a_chain_does_not_pass_one(self):
        table = Table.arranged(settlements={1: [23]}, roads={0: [UPPER[:8]]})
        assert table.board_state.road_lengths[0] == 4


class TestRule3Chains:
    @pytest.mark.parametrize(
        ("paths", "rivals", "length"),
        [
            pytest.param([RING], [], 6, id="a ring"),
            pytest.param([RING], [8], 6, id="a ring with one rival building"),
            pytest.param([RING], [0, 8], 4, id="a ring with two"),
            pytest.param([RING, (12, 17, 22)], [], 8, id="a ring with a tail repeats a corner"),
            pytest.param([RING, (12, 17), (4, 1)], [], 7, id="a ring with two tails uses one"),
            pytest.param([RING, (4, 1, 5, 9, 13, 8)], [], 11, id="two rings"),
            pytest.param([(22, 17, 23, 18, 24), (23, 29)], [], 4, id="a fork repeats no edge"),
            pytest.param([TOP[:4], BOTTOM[:5]], [], 4, id="separate chains do not add up"),
            pytest.param([UPPER[:3], UPPER[3:7], UPPER[2:4]], [], 6, id="a piece joins two chains"),
        ],
    )
    def test_length(self, paths, rivals, length):
        table = Table.arranged(settlements={1: rivals}, roads={0: paths})
        assert table.board_state.road_lengths[0] == length

    def test_a_ring_still_counts_six_when_the_rival_comes_later(self):
        table = Table.arranged(roads={1: [RING], 0: [(13, 8)]}, hands={0: SETTLEMENT}).play(Settlement(8))
        assert table.board_state.road_lengths[1] == 6


class TestRule4LongestRoad:
    def test_it_needs_five_and_is_worth_two_points(self):
        table = Table.arranged(roads={0: [UPPER[:5]]}, hands={0: PLENTY})
        assert (table.board_state.longest_road, table.board_state.points[0]) == (None, 0)
        table.play(road(23, 18))
        assert (table.board_state.longest_road, table.board_state.points[0]) == (0, 2)
        table.play(road(18, 24))
        assert (table.board_state.longest_road, table.board_state.points[0]) == (0, 2)

    def test_it_passes_only_to_a_strictly_longer_one(self):
        table = Table.arranged(roads={1: [TOP[:6]], 0: [UPPER[:5]]}, hands={0: PLENTY})
        assert table.play(road(23, 18)).board_state.longest_road == 1
        assert table.play(road(18, 24)).board_state.longest_road == 0
        assert table.board_state.points == (2, 0, 0, 0)

    @pytest.mark.parametrize(
        ("cut_at", "left", "others", "holder"),
        [
            pytest.param(24, 6, (5, 5), 1, id="the holder is still the best"),
            pytest.param(24, 6, (6, 6), 1, id="the holder is level with the best"),
            pytest.param(24, 6, (7, 6), 2, id="a sole best takes it"),
            pytest.param(24, 6, (7, 7), None, id="two others are level"),
            pytest.param(23, 4, (5, 4), 2, id="a sole best with just five"),
            pytest.param(23, 4, (4, 4), None, id="the holder is level below five"),
            pytest.param(23, 4, (3, 3), None, id="the holder is the best below five"),
        ],
    )
    def test_when_a_settlement_cuts_it(self, cut_at, left, others, holder):
        table = Table.arranged(
            roads={1: [UPPER[:9]], 2: [TOP[: others[0] + 1]], 3: [BOTTOM[: others[1] + 1]], 0: [(cut_at + 6, cut_at)]},
            hands={0: SETTLEMENT},
        )
        assert table.board_state.longest_road == 1
        table.play(Settlement(cut_at))
        assert table.board_state.road_lengths == (1, left, *others)
        assert table.board_state.longest_road == holder
        assert table.board_state.points == (1, *(2 * (seat == holder) for seat in (1, 2, 3)))

    def test_after_a_tie_the_first_to_pull_ahead_takes_it(self):
        table = Table.arranged(
            roads={1: [UPPER[:9]], 2: [TOP[:6]], 0: [BOTTOM[:6], (29, 23)]},
            hands={0: PLENTY},
        )
        assert table.play(Settlement(23)).board_state.longest_road is None
        assert table.play(road(49, 53)).board_state.longest_road == 0

    def test_a_settlement_of_its_own_does_not_cut_it(self):
        table = Table.arranged(roads={0: [UPPER[:7]]}, hands={0: SETTLEMENT}).play(Settlement(17))
        assert (table.board_state.road_lengths[0], table.board_state.longest_road) == (6, 0)


class TestRule11Pieces:
    def test_a_city_returns_its_settlement_to_supply(self):
        table = Table.arranged(settlements={0: [0, 1, 2, 51, 52]}, roads={0: [(17, 23)]}, hands={0: PLENTY})
        assert table.options_of(Settlement) == []
        table.play(City(0))
        assert table.options_of(Settlement) == [Settlement(17), Settlement(23)]
        assert table.board_state.points[0] == 6

    def test_there_is_no_fifth_city(self):
        table = Table.arranged(settlements={0: [52, 53]}, cities={0: [0, 1, 2]}, hands={0: {"grain": 4, "ore": 6}})
        assert table.play(City(52)).options_of(City) == []

    def test_there_is_no_sixteenth_road(self):
        table = Table.arranged(roads={0: [UPPER, LOWER[:5]]}, hands={0: PLENTY})
        assert table.play(road(29, 35)).options_of(Road) == []


class TestPurchases:
    PURCHASES = ((road(18, 24), ROAD), (Settlement(18), SETTLEMENT), (City(17), CITY), (BuyCard(), DEV_CARD))

    @staticmethod
    def holding(hand):
        return Table.arranged(settlements={0: [17]}, roads={0: [(17, 23, 18)]}, hands={0: hand}, max_offers=0)

    @pytest.mark.parametrize(("move", "cost"), PURCHASES)
    def test_the_cost_goes_to_the_bank(self, move, cost):
        table = self.holding(cost).play(move)
        assert table.hand(0) == {}
        assert table.bank.total == 5 * 19
        assert table.options == [EndTurn()]

    @pytest.mark.parametrize(("move", "cost"), PURCHASES)
    def test_every_card_of_the_cost_is_needed(self, move, cost):
        for resource, count in cost.items():
            assert move not in self.holding(PLENTY | {resource: count - 1}).options

    def test_a_settlement_needs_a_road_of_its_own_and_no_neighbour(self):
        table = Table.arranged(
            settlements={0: [22], 1: [19]}, roads={0: [UPPER[2:7]], 1: [(19, 25, 31)]}, hands={0: SETTLEMENT}
        )
        assert table.options_of(Settlement) == [Settlement(18), Settlement(23)]

    def test_a_city_replaces_a_settlement_of_its_own(self):
        table = Table.arranged(settlements={0: [22], 1: [19]}, cities={0: [0]}, hands={0: CITY})
        assert table.options_of(City) == [City(22)]
        assert indices(table.play(City(22)).board_state.cities[0]) == (0, 22)

    def test_an_edge_holds_one_road(self):
        table = Table.arranged(settlements={0: [23]}, roads={1: [(23, 29)]}, hands={0: ROAD})
        assert table.options_of(Road) == [road(17, 23), road(18, 23)]
