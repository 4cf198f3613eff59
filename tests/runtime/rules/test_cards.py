"""Rules 5 to 10: development cards, the bank, sevens and the robber."""

from collections import Counter

import pytest

from catanbot_runtime.model.cards import RESOURCES
from catanbot_runtime.model.moves import (
    BankTrade,
    BuyCard,
    Discard,
    EndTurn,
    Knight,
    Monopoly,
    Road,
    RoadBuilding,
    Robber,
    Roll,
    YearOfPlenty,
)
from tests.support.games import DEV_CARD, LOWER, UPPER, Table, cards, road

PLAYS = {"knight", "road_building", "year_of_plenty", "monopoly"}
ONE_OF_EACH_PLAY = dict.fromkeys(PLAYS, 1)
DESERT = 9


def all_but(**left):
    """A hand that leaves only these cards in the bank."""
    return {resource: 19 - left.get(resource, 0) for resource in RESOURCES}


class TestRule5LargestArmy:
    @pytest.mark.parametrize(
        ("knights", "holder"),
        [
            pytest.param({0: 1}, None, id="two are too few"),
            pytest.param({0: 2}, 0, id="three take it"),
            pytest.param({0: 3}, 0, id="a fourth adds no points"),
            pytest.param({1: 3, 0: 2}, 1, id="level is not enough"),
            pytest.param({1: 3, 0: 3}, 0, id="a larger one takes it"),
        ],
    )
    def test_after_one_more_knight(self, knights, holder):
        table = Table.arranged(knights=knights, devs={0: {"knight": 1}}).play(Knight())
        assert table.board_state.largest_army == holder
        assert table.board_state.points == tuple(2 * (seat == holder) for seat in range(4))

    def test_knights_in_hand_and_other_cards_do_not_count(self):
        table = Table.arranged(knights={0: 2}, devs={0: {"knight": 3, "monopoly": 1}}).play(Monopoly("ore"))
        assert table.board_state.largest_army is None


class TestRule6TheBank:
    @staticmethod
    def after_a_ten(ore_in_bank, **pieces):
        """Corners 0, 7 and 8 are on the ore 10, and corner 25 is on the brick 10."""
        return Table.arranged(hands={3: {"ore": 19 - ore_in_bank}}, rolled=False, dice=[10], **pieces).play(Roll())

    def test_a_settlement_collects_one_and_a_city_two(self):
        table = self.after_a_ten(3, settlements={0: [0, 25]}, cities={1: [7]})
        assert (table.hand(0), table.hand(1), table.hand(2)) == ({"ore": 1, "brick": 1}, {"ore": 2}, {})
        assert table.bank == {"lumber": 19, "brick": 18, "wool": 19, "grain": 19}

    def test_nobody_gets_a_resource_that_it_cannot_pay_in_full(self):
        table = self.after_a_ten(2, settlements={0: [0, 25]}, cities={1: [7]})
        assert (table.hand(0), table.hand(1)) == ({"brick": 1}, {})
        assert table.bank.ore == 2

    @pytest.mark.parametrize("left", [0, 1, 2])
    def test_a_sole_claimant_takes_what_is_left(self, left):
        table = self.after_a_ten(left, settlements={1: [0], 2: [25]}, cities={1: [7]})
        assert (table.hand(1), table.hand(2)) == ({"ore": left}, {"brick": 1})
        assert table.bank.ore == 0

    def test_a_seat_under_the_robber_is_no_claimant(self):
        table = Table.arranged(
            cities={0: [28], 1: [2]}, hands={3: {"grain": 18}}, robber=2, rolled=False, dice=[9]
        ).play(Roll())
        assert (table.hand(0), table.hand(1)) == ({"grain": 1}, {})

    def test_no_trade_takes_what_it_lacks(self):
        table = Table.arranged(hands={0: {"wool": 4}, 1: {"ore": 19, "brick": 19, "grain": 18}})
        assert table.options_of(BankTrade) == [
            BankTrade(cards(wool=4), cards(lumber=1)),
            BankTrade(cards(wool=4), cards(grain=1)),
        ]
        table.play(BankTrade(cards(wool=4), cards(grain=1)))
        assert (table.hand(0), table.bank) == ({"grain": 1}, {"lumber": 19, "wool": 19})

    def test_no_card_takes_what_it_lacks(self):
        table = Table.arranged(hands={1: all_but(wool=1, ore=2)}, devs={0: {"year_of_plenty": 1}})
        assert table.options_of(YearOfPlenty) == [YearOfPlenty(cards(wool=1, ore=1)), YearOfPlenty(cards(ore=2))]

    @pytest.mark.parametrize(
        ("corners", "rates"),
        [([23], (4, 4)), ([0], (3, 3)), ([15], (4, 2)), ([0, 15], (3, 2)), ([15, 0], (3, 2)), ([42, 10], (2, 2))],
    )
    def test_trades_use_the_best_rate_of_the_seat(self, corners, rates):
        table = Table.arranged(settlements={0: corners, 1: [52]}, hands={0: {"wool": 4, "ore": 4}})
        gives = {trade.give for trade in table.options_of(BankTrade)}
        assert gives == {cards(wool=rates[0]), cards(ore=rates[1])}


class TestRule7DevelopmentCards:
    @pytest.mark.parametrize("rolled", [False, True])
    def test_one_is_played_before_or_after_the_roll(self, rolled):
        table = Table.arranged(settlements={0: [23]}, devs={0: ONE_OF_EACH_PLAY}, rolled=rolled)
        assert set(table.move_names) >= PLAYS
        table.play(Monopoly("ore"))
        assert table.options == [EndTurn() if rolled else Roll()]
        assert table.dev(0) == ONE_OF_EACH_PLAY | {"monopoly": 0}

    def test_the_roll_allows_no_second_card_but_the_next_turn_does(self):
        table = Table.arranged(devs={0: {"monopoly": 2}}, rolled=False).play(Monopoly("ore"), Roll())
        assert table.options == [EndTurn()]
        assert Monopoly("ore") in table.pass_to(0).options

    @pytest.mark.parametrize("card", sorted(PLAYS))
    def test_none_is_played_on_the_turn_it_was_bought(self, card):
        table = Table.arranged(settlements={0: [23]}, hands={0: DEV_CARD}, deck={card: 1}).play(BuyCard())
        assert table.dev(0) == {card: 1}
        assert table.options == [EndTurn()]
        assert table.pass_to(0).move_names == ["roll", card]

    def test_an_older_card_of_the_same_kind_may_be_played(self):
        table = Table.arranged(hands={0: DEV_CARD}, devs={0: {"knight": 1}}, deck={"knight": 1}).play(BuyCard())
        assert table.play(Knight()).dev(0) == {"knight": 1}

    def test_a_victory_point_counts_at_once(self):
        table = Table.arranged(cities={0: [23]}, hands={0: DEV_CARD}, deck={"victory_point": 1}, target=3)
        assert table.play(BuyCard()).game.winner == 0

    def test_a_victory_point_is_never_played_nor_shown(self):
        table = Table.arranged(devs={0: {"victory_point": 2}})
        assert table.options == [EndTurn()]
        assert table.board_state.points[0] == 0

    def test_an_empty_deck_sells_nothing(self):
        table = Table.arranged(hands={0: {"wool": 2, "grain": 2, "ore": 2}}, deck={"knight": 1})
        assert BuyCard() not in table.play(BuyCard()).options

    def test_a_monopoly_takes_one_resource_from_every_rival_and_none_from_the_bank(self):
        hands = {0: {"ore": 1}, 1: {"ore": 3, "wool": 1}, 3: {"ore": 2}}
        table = Table.arranged(hands=hands, devs={0: {"monopoly": 1}})
        assert table.options_of(Monopoly) == [Monopoly(resource) for resource in RESOURCES]
        table.play(Monopoly("ore"))
        assert [table.hand(seat) for seat in range(4)] == [{"ore": 6}, {"wool": 1}, {}, {}]
        assert table.bank.ore == 13


class TestRule8RoadBuildingAndYearOfPlenty:
    CARD = ((0, {"road_building": 1}),)

    @pytest.mark.parametrize("rolled", [False, True])
    def test_two_roads_are_free_and_the_second_may_extend_the_first(self, rolled):
        table = Table.arranged(settlements={0: [23]}, hands={0: {"brick": 1}}, devs=self.CARD, rolled=rolled)
        table.play(RoadBuilding())
        assert table.posed == (0, "road")
        assert table.options == [road(17, 23), road(18, 23), road(23, 29)]
        assert table.play(road(23, 29)).posed == (0, "road")
        assert table.play(road(29, 35)).posed == (0, "turn")
        assert table.hand(0) == {"brick": 1}
        assert table.counters.rolled == rolled

    def test_the_next_road_is_paid_for(self):
        table = Table.arranged(settlements={0: [23]}, hands={0: {"lumber": 1, "brick": 1}}, devs=self.CARD)
        assert table.play(RoadBuilding(), road(23, 29), road(29, 35), road(35, 40)).hand(0) == {}

    def test_it_needs_an_edge(self):
        table = Table.arranged(settlements={0: [0]}, roads={1: [(3, 0, 4)]}, devs=self.CARD)
        assert RoadBuilding() not in table.options

    def test_it_needs_a_piece(self):
        assert RoadBuilding() not in Table.arranged(roads={0: [UPPER, LOWER[:6]]}, devs=self.CARD).options

    def test_the_second_road_is_skipped_when_no_piece_is_left(self):
        table = Table.arranged(roads={0: [UPPER, LOWER[:5]]}, devs=self.CARD).play(RoadBuilding(), road(29, 35))
        assert table.posed == (0, "turn")

    def test_the_second_road_is_skipped_when_no_edge_is_left(self):
        table = Table.arranged(settlements={0: [0]}, roads={1: [(0, 4), (3, 7)]}, devs=self.CARD)
        assert table.play(RoadBuilding()).options == [road(0, 3)]
        assert table.play(road(0, 3)).posed == (0, "turn")
        assert table.options_of(Road) == []

    def test_year_of_plenty_takes_any_two_cards(self):
        table = Table.arranged(devs={0: {"year_of_plenty": 1}})
        pairs = [Counter((first, second)) for at, first in enumerate(RESOURCES) for second in RESOURCES[at:]]
        assert [play.get for play in table.options_of(YearOfPlenty)] == pairs
        table.play(YearOfPlenty(cards(ore=2)))
        assert (table.hand(0), table.bank.ore) == ({"ore": 2}, 17)

    @pytest.mark.parametrize(
        ("bank", "takings"),
        [({"ore": 1, "wool": 1}, [{"ore": 1, "wool": 1}]), ({"ore": 1}, [{"ore": 1}]), ({}, [])],
    )
    def test_year_of_plenty_takes_one_only_if_the_bank_holds_one_and_needs_one(self, bank, takings):
        table = Table.arranged(hands={1: all_but(**bank)}, devs={0: {"year_of_plenty": 1}})
        assert [play.get for play in table.options_of(YearOfPlenty)] == takings


class TestRule9Sevens:
    @staticmethod
    def discarders(table):
        seats = []
        while table.posed[1] == "discard":
            seats.append(table.game.to_act)
            table.play(table.options[0])
        return seats

    @pytest.mark.parametrize(("held", "thrown"), [(0, 0), (7, 0), (8, 4), (9, 4), (11, 5), (19, 9)])
    def test_eight_or_more_throw_half_rounded_down_once(self, held, thrown):
        table = Table.arranged(hands={2: {"ore": held}}, devs={2: {"knight": 2}}, rolled=False, dice=[7]).play(Roll())
        assert self.discarders(table) == [2] * thrown
        assert (table.hand(2).total, table.bank.ore) == (held - thrown, 19 - held + thrown)
        assert table.posed == (0, "robber")

    def test_seats_throw_from_the_roller_on(self):
        hands = {0: {"ore": 8}, 1: {"wool": 10}, 2: {"grain": 8}, 3: {"brick": 7}}
        table = Table.arranged(hands=hands, current=2, rolled=False, dice=[7]).play(Roll())
        assert self.discarders(table) == [2] * 4 + [0] * 4 + [1] * 5
        assert table.posed == (2, "robber")

    def test_cards_are_thrown_one_at_a_time_from_those_held(self):
        table = Table.arranged(hands={1: {"brick": 1, "ore": 7}}, rolled=False, dice=[7]).play(Roll())
        assert table.options == [Discard("brick"), Discard("ore")]
        assert table.play(Discard("brick")).options == [Discard("ore")]


class TestRule10TheRobber:
    @staticmethod
    def after_a_seven(**arrangement):
        return Table.arranged(rolled=False, dice=[7], **arrangement).play(Roll())

    @pytest.mark.parametrize("robber", [0, DESERT, 18])
    def test_it_must_move_to_any_other_land_hex(self, robber):
        table = self.after_a_seven(robber=robber)
        assert table.options == [Robber(hex_, None) for hex_ in range(19) if hex_ != robber]
        assert table.play(Robber(4, None)).posed == (0, "turn")
        assert table.view.position.robber == 4
        assert Roll() not in table.options

    def test_it_blocks_its_own_hex_alone(self):
        table = Table.arranged(settlements={1: [12, 25]}, robber=0, rolled=False, dice=[10, 6]).play(Roll())
        assert table.hand(1) == {"brick": 1}, "the other 10 pays"
        assert table.play(EndTurn(), Roll()).hand(1) == {"brick": 2}, "and so does the hex next to it"

    def test_victims_are_rivals_with_a_building_there_and_a_card(self):
        table = self.after_a_seven(
            settlements={0: [8], 1: [17], 2: [18, 51]},
            cities={3: [29]},
            roads={3: [(8, 12)]},
            hands={0: {"ore": 1}, 2: {"ore": 1}, 3: {"wool": 1}},
            devs={1: {"knight": 1}},
            robber=18,
        )
        victims = {hex_: [move.victim for move in table.options if move.hex == hex_] for hex_ in (0, 3, 4, DESERT)}
        assert victims == {0: [None], 3: [None], 4: [2], DESERT: [2, 3]}

    def test_one_card_is_stolen(self):
        table = self.after_a_seven(settlements={1: [0, 8]}, hands={1: {"wool": 3}})
        assert [move for move in table.options if move.hex == 0] == [Robber(0, 1)]
        table.play(Robber(0, 1))
        assert (table.hand(0), table.hand(1)) == ({"wool": 1}, {"wool": 2})

    @pytest.mark.parametrize("rolled", [False, True])
    def test_a_knight_moves_it_and_causes_no_discards(self, rolled):
        table = Table.arranged(hands={0: {"ore": 9}, 1: {"wool": 9}}, devs={0: {"knight": 1}}, rolled=rolled)
        assert table.play(Knight()).posed == (0, "robber")
        assert table.play(Robber(0, None)).posed == (0, "turn")
        assert (table.hand(0).total, table.hand(1).total) == (9, 9)
        assert (Roll() in table.options) != rolled
