"""The guard setting."""

import pytest

import catanbot
from catanbot.game_loop import play_game
from catanbot.players.guard import Guarded
from catanbot_runtime.model.moves import Accept, Cancel, Confirm, Decline, EndTurn, Knight, Offer, Robber
from tests.support.games import CITY, ROAD, UPPER, Table

OFFER = Offer({"wool": 1}, {"ore": 1})


class Set:
    """Makes one move whenever it is listed."""

    def __init__(self, move):
        self.move = move

    def choose(self, view):
        options = view.decision.options
        return options.index(self.move) if self.move in options else 0


def guarded_move(table, wanted):
    assert wanted in table.options
    return table.options[Guarded(Set(wanted)).choose(table.view)]


@pytest.mark.parametrize(
    ("situation", "moves"),
    [
        ({"hands": {0: CITY}}, 1),
        ({"hands": {0: ROAD}, "roads": {0: [UPPER[:5]]}}, 1),
        ({"devs": {0: {"knight": 1}}, "knights": {0: 2}}, 1),
        ({"devs": {0: {"year_of_plenty": 1}}, "hands": {0: {"ore": 3}}}, 2),
        ({"hands": {0: {"ore": 3, "wool": 8}}}, 3),
        ({"devs": {0: {"road_building": 1}}, "roads": {0: [UPPER[:4]]}}, 3),
    ],
)
def test_it_takes_a_certain_win_by_the_shortest_way(situation, moves):
    game = Table.arranged(settlements={0: [1, 51]}, target=3, **situation).game
    for _ in range(moves):
        game.apply(0, Guarded(Set(EndTurn())).choose(game.view(0)))
    assert game.winner == 0


def test_it_takes_a_win_from_six_points_away():
    """A settlement that cuts the longest road, a city and a third knight."""
    game = Table.arranged(
        settlements={0: [0], 1: [21]},
        roads={1: [UPPER[:7]], 0: [(4, 0, 3, 7, 12, 17)]},
        hands={0: {"lumber": 1, "brick": 1, "wool": 1, "grain": 3, "ore": 3}},
        devs={0: {"knight": 1}},
        knights={0: 2},
        target=7,
    ).game
    for _ in range(3):
        game.apply(0, Guarded(Set(EndTurn())).choose(game.view(0)))
    assert game.winner == 0


def test_it_leaves_alone_a_move_that_only_might_lose_a_win():
    table = Table.arranged(settlements={0: [1, 51]}, hands={0: {"wool": 1, "grain": 1, "ore": 1}}, target=3)
    assert guarded_move(table, EndTurn()) == EndTurn()


def test_it_does_not_block_a_hex_that_is_its_alone():
    table = Table.arranged(settlements={0: [0, 51], 1: [8]}, devs={0: {"knight": 1}}).play(Knight())
    assert guarded_move(table, Robber(16, None)).hex in (1, 4)  # seat 1's alone
    assert guarded_move(table, Robber(0, None)) == Robber(0, None)  # shared


@pytest.mark.parametrize(("target", "answer", "closing"), [(3, Decline(), Cancel()), (4, Accept(), Confirm(1))])
def test_it_does_not_trade_with_a_rival_one_point_from_winning(target, answer, closing):
    hands = {0: {"wool": 1}, 1: {"ore": 1}}
    table = Table.arranged(2, settlements={0: [0, 51], 1: [2, 53]}, hands=hands, target=target).play(OFFER)
    assert guarded_move(table, Accept()) == answer
    assert guarded_move(table.play(Accept()), Confirm(1)) == closing


def test_an_illegal_answer_is_still_the_players_fault():
    players = [catanbot.player("tests.catanbot.players.strangers:OutOfRange", guard=True)] * 2
    with pytest.raises(catanbot.PlayerError, match="OutOfRange"):
        play_game(catanbot.Game(2, 0), players)


@pytest.mark.parametrize("name", catanbot.bots())
def test_any_player_takes_it_and_none_has_it_by_default(name):
    guarded, plain = catanbot.player(f"{name}:guard=true"), catanbot.player(name)
    assert isinstance(guarded, Guarded) or guarded.guard
    assert not isinstance(plain, Guarded)
    assert not getattr(plain, "guard", False)


def test_a_bot_of_any_text_takes_it_and_explains_it():
    view = Table.arranged(2, settlements={0: [0]}, devs={0: {"knight": 1}}).play(Knight()).view
    bot, own_hex = catanbot.Bot("1; robber: and(hex.number == 10, hex.resource == ore)", guard=True), Robber(0, None)
    assert view.decision.options[catanbot.Bot(bot.compiled).choose(view)] == own_hex
    assert view.decision.options[bot.choose(view)] != own_hex
    explanation = bot.explain(view)
    assert (explanation.choice, explanation.overruled) == (bot.decide(view), True)
    assert [each.index for each in explanation.options[:2]] == [bot.choose(view), view.decision.options.index(own_hex)]
    assert "The guard overruled" in str(explanation)


@pytest.mark.parametrize("seats", [2, 5])
def test_guarded_games_finish_and_a_bots_steps_still_count(seats):
    game = catanbot.Game(seats, seed=1, target=6)
    players = [catanbot.player(name, guard=True) for name in ["novice"] + ["random"] * (seats - 1)]
    assert play_game(game, players)[0].steps > 0
    assert game.winner is not None
