"""Rules 12 to 16: winning, offers, special building, the turn limit and seeds."""

import secrets
from collections import Counter

import pytest

from catanbot.players.house import HousePlayer
from catanbot.players.random_player import RandomPlayer
from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.game.game import Game
from catanbot_runtime.model.cards import DevCards
from catanbot_runtime.model.geometry import LARGE
from catanbot_runtime.model.moves import (
    Accept,
    BankTrade,
    BuyCard,
    Cancel,
    City,
    Confirm,
    Decline,
    EndTurn,
    Knight,
    Offer,
    RoadBuilding,
    Roll,
    Settlement,
)
from catanbot_runtime.rng import word_for
from catanbot_runtime.rules.chance import SeededChance
from tests.support.games import (
    CITY,
    DEV_CARD,
    ROAD,
    SETTLEMENT,
    TOP,
    UPPER,
    Table,
    cards,
    decisions,
    random_game,
    road,
)

WOOL_FOR_ORE = Offer({"wool": 1}, {"ore": 1})


class TestRule12Winning:
    @pytest.mark.parametrize(
        ("arrangement", "played"),
        [
            pytest.param({"hands": {0: SETTLEMENT}}, [Settlement(23)], id="settlement"),
            pytest.param({"hands": {0: CITY}}, [City(21)], id="city"),
            pytest.param({"hands": {0: DEV_CARD}, "deck": {"victory_point": 1}}, [BuyCard()], id="card"),
            pytest.param({"hands": {0: ROAD}}, [road(23, 18)], id="longest road, above the target"),
            pytest.param({"devs": {0: {"road_building": 1}}}, [RoadBuilding(), road(23, 18)], id="first free road"),
            pytest.param({"devs": {0: {"knight": 1}}, "knights": {0: 2}, "rolled": False}, [Knight()], id="army"),
        ],
    )
    def test_the_seat_wins_as_soon_as_it_has_the_target(self, arrangement, played):
        table = Table.arranged(settlements={0: [21, 51]}, roads={0: [UPPER[:5]]}, target=3, **arrangement)
        game = table.play(*played).game
        assert (game.over, game.winner) == (True, 0)
        assert [game.view(seat).decision for seat in range(4)] == [None] * 4

    def test_one_point_short_does_not_win(self):
        table = Table.arranged(settlements={0: [21, 51]}, hands={0: CITY}, target=4).play(City(21))
        assert (table.game.over, table.game.winner) == (False, None)

    def test_a_seat_that_reaches_it_off_turn_wins_at_the_start_of_its_own(self):
        table = Table.arranged(
            settlements={2: [3]}, roads={1: [UPPER[:9]], 2: [TOP[:6]], 0: [(29, 23)]}, hands={0: SETTLEMENT}, target=3
        )
        assert table.play(Settlement(23)).board_state.points[2] == 3
        assert not table.play(EndTurn(), Roll()).game.over
        assert table.play(EndTurn()).game.winner == 2
        assert not table.counters.rolled

    def test_points_lost_before_its_turn_do_not_win(self):
        table = Table.arranged(settlements={2: [2]}, roads={2: [TOP[:6]], 0: [(8, 4)]}, hands={0: SETTLEMENT}, target=3)
        assert table.board_state.points[2] == 3
        assert table.play(Settlement(4)).pass_to(3).game.winner is None


class TestRule13Offers:
    @staticmethod
    def trading(**settings):
        hands = {1: {"wool": 3}, 0: {"ore": 1}, 2: {"ore": 2}, 3: {"grain": 1}}
        return Table.arranged(hands=hands, current=1, **settings)

    def test_trading_and_building_mix_freely(self):
        hands = {0: {"lumber": 6, "brick": 1, "wool": 1}, 1: {"brick": 1}}
        table = Table.arranged(2, settlements={0: [23]}, hands=hands)
        table.play(road(23, 29), BankTrade(cards(lumber=4), cards(grain=1)))
        table.play(Offer({"wool": 1}, {"brick": 1}), Accept(), Confirm(1), road(29, 35))
        assert table.hand(0) == {"grain": 1}

    def test_nothing_is_traded_or_built_before_the_roll(self):
        table = Table.arranged(settlements={0: [23]}, hands={0: {"wool": 4} | ROAD | CITY}, rolled=False)
        assert table.options == [Roll()]
        with pytest.raises(IllegalMove, match="after the roll"):
            table.game.apply(0, WOOL_FOR_ORE)

    @pytest.mark.parametrize(
        ("give", "get", "reason"),
        [
            ({}, {"ore": 1}, "at least one card"),
            ({"wool": 1}, {"ore": 0}, "at least one card"),
            ({"wool": 2}, {"wool": 1, "ore": 1}, "both sides"),
            ({"wool": 4}, {"ore": 1}, "does not hold"),
            ({"wool": 1, "brick": 1}, {"ore": 1}, "does not hold"),
        ],
    )
    def test_an_offer_is_a_real_exchange_covered_by_the_hand(self, give, get, reason):
        with pytest.raises(IllegalMove, match=reason):
            self.trading().game.apply(1, Offer(give, get))

    def test_every_rival_answers_and_only_a_hand_that_covers_it_may_accept(self):
        table = self.trading().play(WOOL_FOR_ORE)
        for seat, options in ((2, [Accept(), Decline()]), (3, [Decline()]), (0, [Accept(), Decline()])):
            assert (table.posed, table.options) == ((seat, "answer"), options)
            table.play(options[0])
        assert (table.posed, table.options) == ((1, "confirm"), [Confirm(0), Confirm(2), Cancel()])

    def test_the_answers_are_shown_together(self):
        accepted, declined = (self.trading().play(WOOL_FOR_ORE, first) for first in (Accept(), Decline()))
        for _ in ("seat 3", "seat 0"):
            for seat in (0, 1, 3):
                assert accepted.game.view(seat) == declined.game.view(seat)
            accepted.play(Decline())
            declined.play(Decline())
        assert [accepted.game.view(seat).turn_state.accepted for seat in range(4)] == [(2,)] * 4

    def test_confirming_trades_with_that_seat_alone(self):
        table = self.trading().play(Offer({"wool": 2}, {"ore": 1}), Accept(), Decline(), Accept(), Confirm(2))
        assert [table.hand(seat) for seat in range(3)] == [{"ore": 1}, {"wool": 1, "ore": 1}, {"wool": 2, "ore": 1}]
        assert table.posed == (1, "turn")

    def test_cancelling_trades_nothing(self):
        table = self.trading().play(WOOL_FOR_ORE, Accept(), Decline(), Accept(), Cancel())
        assert [table.hand(seat) for seat in range(3)] == [{"ore": 1}, {"wool": 3}, {"ore": 2}]
        assert table.posed == (1, "turn")

    def test_with_no_acceptance_the_turn_goes_on_and_the_offer_is_not_made_twice(self):
        table = self.trading().play(WOOL_FOR_ORE, *[Decline()] * 3)
        assert table.posed == (1, "turn")
        assert WOOL_FOR_ORE not in table.options
        with pytest.raises(IllegalMove, match="already"):
            table.game.apply(1, WOOL_FOR_ORE)
        assert WOOL_FOR_ORE in table.pass_to(1).play(Roll()).options

    def test_an_acceptance_does_not_carry_over_to_the_next_offer(self):
        table = self.trading().play(WOOL_FOR_ORE, Accept(), Decline(), Decline(), Cancel())
        assert table.play(Offer({"wool": 2}, {"ore": 1}), *[Decline()] * 3).posed == (1, "turn")

    @pytest.mark.parametrize("allowed", [0, 1, 2, 5])
    def test_the_table_limits_the_offers_of_a_turn(self, allowed):
        table = self.trading(max_offers=allowed)
        for _ in range(allowed):
            table.play(table.options_of(Offer)[0], *[Decline()] * 3)
        assert table.options == [EndTurn()]
        with pytest.raises(IllegalMove):
            table.game.apply(1, Offer({"wool": 3}, {"ore": 1}))
        assert bool(table.pass_to(1).play(Roll()).options_of(Offer)) == bool(allowed)

    def test_the_default_is_two(self):
        assert Game(seed=0).view(0).max_offers == 2


class TestRule14SpecialBuilding:
    @pytest.mark.parametrize("seats", [5, 6])
    def test_every_other_seat_is_asked_in_order_while_the_turn_stands(self, seats):
        table = Table.arranged(seats, current=3).play(EndTurn())
        for seat in [*range(4, seats), 0, 1, 2]:
            assert (table.posed, table.options) == ((seat, "build"), [EndTurn()])
            assert (table.counters.turn, table.counters.current) == (1, 3)
            table.play(EndTurn())
        assert (table.posed, table.options) == ((4, "turn"), [Roll()])
        assert (table.counters.turn, table.counters.current) == (2, 4)

    @pytest.mark.parametrize("seats", [2, 3, 4])
    def test_smaller_tables_have_none(self, seats):
        assert Table.arranged(seats).play(EndTurn()).posed == (1, "turn")

    def test_a_seat_may_build_and_buy_but_not_trade_or_play_a_card(self):
        hand = dict.fromkeys(("lumber", "brick", "wool", "grain", "ore"), 6)
        table = Table.arranged(
            5, settlements={1: [0]}, roads={1: [(0, 4, 1)]}, hands={1: hand}, devs={1: {"knight": 1}}
        )
        table.play(EndTurn())
        assert table.move_names == ["city", "settlement", "buy_card", "road", "end_turn"]
        with pytest.raises(IllegalMove):
            table.game.apply(1, WOOL_FOR_ORE)
        table.play(City(0), Settlement(1), BuyCard(), road(1, 5, LARGE))
        assert table.posed == (1, "build")
        assert table.hand(1) == {"lumber": 4, "brick": 4, "wool": 4, "grain": 2, "ore": 2}

    def test_a_seat_cannot_win_until_its_own_turn(self):
        table = Table.arranged(5, settlements={1: [0, 1]}, hands={1: CITY}, target=3).play(EndTurn(), City(0))
        assert not table.play(*[EndTurn()] * 3).game.over
        assert table.play(EndTurn()).game.winner == 1

    def test_a_card_bought_meanwhile_may_be_played_on_the_next_turn(self):
        table = Table.arranged(5, hands={1: DEV_CARD}, deck={"knight": 1}).play(EndTurn(), BuyCard())
        assert table.pass_to(1).options == [Roll(), Knight()]


class TestRule15Limits:
    @pytest.mark.parametrize("seats", [2, 5])
    def test_a_game_still_going_after_max_turns_ends_unfinished(self, seats):
        game = random_game(seats, seed=1, max_turns=7)
        counters = game.view(0).position.counters
        assert (game.over, game.winner) == (True, None)
        assert counters.turn == sum(counters.rolls) == 7

    def test_the_last_turn_can_still_be_won(self):
        table = Table.arranged(settlements={0: [0, 1]}, hands={0: CITY}, target=3, max_turns=1)
        assert table.play(City(0)).game.winner == 0

    def test_the_defaults(self):
        view = Game(seed=0).view(0)
        assert (view.max_turns, view.position.rules.target) == (1000, 10)


class TestRule16Seeds:
    @staticmethod
    def board_of(game):
        return game.view(0).position.board_state.board

    @staticmethod
    def rolls_by_turn(game, player):
        all_counters = (view.position.counters for view in decisions(game, player))
        return {counters.turn: counters.dice for counters in all_counters if counters.rolled}

    def test_zero_is_a_seed(self):
        first, second = (random_game(4, seed=0, max_turns=30) for _ in range(2))
        assert first.view(0) == second.view(0)

    def test_each_seed_is_its_own_game(self):
        assert len({self.board_of(Game(4, seed)) for seed in (0, 1, 5, -5, 2**64, 2**64 + 1)}) == 6

    def test_games_on_one_seed_share_their_dice_however_they_are_played(self):
        house = self.rolls_by_turn(Game(4, 3, max_turns=40), HousePlayer())
        assert len(house) == 40
        assert house == self.rolls_by_turn(Game(3, 3, max_turns=40), RandomPlayer())
        assert house != self.rolls_by_turn(Game(4, 4, max_turns=40), HousePlayer())

    def test_dice_and_steals_do_not_disturb_the_deck(self):
        deck, hand = DevCards.of({"knight": 3, "monopoly": 3, "victory_point": 3}).packed, cards(ore=2, wool=2).packed
        for seed in range(20):
            fresh, used = SeededChance(seed), SeededChance(seed)
            used.roll(1, 0)
            used.steal(hand, 0)
            assert used.draw(deck) == fresh.draw(deck)

    def test_dice_cards_and_steals_come_by_their_odds(self):
        lucks, pile = [SeededChance(seed) for seed in range(3600)], cards(lumber=1, wool=3).packed
        faces = Counter(lucks[0].roll(turn, 0) for turn in range(3600))
        assert set(faces) == {(first, second) for first in range(1, 7) for second in range(1, 7)}
        assert all(65 < count < 135 for count in faces.values())
        for drawn in (Counter(luck.draw(pile) for luck in lucks), Counter(luck.steal(pile, 0) for luck in lucks)):
            assert set(drawn) == {0, 2}
            assert 810 < drawn[0] < 990

    def test_a_game_given_no_seed_takes_a_secret_of_128_bits(self, monkeypatch):
        monkeypatch.setattr(secrets, "randbits", lambda bits: bits)
        assert self.board_of(Game(4)) == self.board_of(Game(4, seed=128))

    def test_a_players_word_is_the_start_of_a_sha_256(self):
        assert word_for(7, 2, 31) == 0xECFE88AA  # printf 7:2:31 | sha256sum
