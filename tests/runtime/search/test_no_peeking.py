import pytest

from catanbot import Bot, View
from catanbot_runtime.model import moves
from tests.support.games import Table
from tests.support.judging import YARDSTICK, real_choices

# It would profit from any leak: it reads every seat's cards, and has a say in every decision.
NOSY = f"""{YARDSTICK} + sum(s in seats, r in resources: s.order * s.hand[r]) / 9 + sum(s in rivals: s.dev.knight);
    fn ore_of(s: seat) = s.hand.ore; fn secret_points(s: seat) = s.dev.victory_point;
    answer: default + ore_of(partner); robber: default + ore_of(victim) + secret_points(victim)"""


def secrets_of(game):
    return [(game.view(seat).hand, game.view(seat).dev) for seat in range(game.seats)]


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_monopoly_steals_and_bought_cards_give_nothing_away(depth):
    def table(first, second, first_dev, second_dev):
        hands = {0: {"wool": 1, "grain": 2, "ore": 1}, 1: first, 2: second}
        devs = {0: {"monopoly": 1, "knight": 1}, 1: first_dev, 2: second_dev}
        return Table.arranged(3, settlements={0: [0], 1: [10], 2: [46]}, hands=hands, devs=devs)

    one = table({"ore": 3}, {"brick": 3}, {"victory_point": 3}, {"victory_point": 2})
    other = table({"brick": 3}, {"ore": 3}, {"knight": 3}, {"road_building": 2})
    bot = Bot(NOSY, depth=depth)
    assert {"monopoly", "knight", "buy_card"} <= set(one.move_names)
    for _ in range(2):
        assert one.view == other.view
        assert bot.decide(one.view) == bot.decide(other.view)
        if moves.Knight() in one.options:
            one.play(moves.Knight()), other.play(moves.Knight())
    assert secrets_of(one.game) != secrets_of(other.game)


@pytest.mark.parametrize(("seats", "depth"), [(3, 1), (4, 2), (3, 3), (4, 4), (6, 1)])
@pytest.mark.slow
def test_games_that_differ_only_in_secrets_give_equal_views_and_choices(seats, depth):
    bot, differing = Bot(NOSY, seed=5, depth=depth), 0
    for game in real_choices(seats)[:: 4 * depth]:
        view = game.view(game.to_act)
        twin = view.deal(game.ply)
        twin._cached_view = None  # so that its view is made from its own secrets
        differing += secrets_of(twin) != secrets_of(game)
        assert twin.view(view.seat) == view
        assert bot.decide(twin.view(view.seat)) == bot.decide(view) == bot.decide(View.from_json(view.to_json()))
    assert differing > 10
