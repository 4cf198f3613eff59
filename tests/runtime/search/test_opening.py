import pytest

from catanbot import Bot, Game
from catanbot_runtime.search.opening import FOLLOWED_SITES
from tests.support.judging import margin, real_choices, searched

INCOME = "me.income.total + min(me.income.ore, me.income.grain) + me.likely.brick / 4"


def settling_games(seats):
    return [game for game in real_choices(seats) if game.view(game.to_act).decision.kind == "settle"]


@pytest.mark.parametrize("seats", [2, 3, 6])
def test_a_sites_value_is_the_margin_after_the_real_opening_that_it_expects(seats):
    for game in settling_games(seats)[:-1]:
        seat = game.to_act
        _, search = searched(INCOME, game.view(seat), depth=2)
        assert len(search.openings) == FOLLOWED_SITES
        for index, line in search.openings.items():
            played = game.copy()
            for position in line:
                options = played.view(played.to_act).decision.options
                (site,) = (at for at, move in enumerate(options) if position.board_state.occupied >> move.corner & 1)
                played.apply(played.to_act, site)
                played.apply(played.to_act, 0)
            assert played.view(seat).turn == 1
            assert search.ranks[index][0] == margin(INCOME, played.view(seat))


def test_it_plays_the_best_of_the_sites_that_it_followed():
    changed = 0
    for seed in range(12):
        view = Game(2, seed).view(0)
        (choice, search), (first_choice, first_look) = (searched(INCOME, view, depth=depth) for depth in (4, 1))
        assert (choice.depth, choice.fallback) == (2, None)
        assert search.ranks[choice.index] == max(search.ranks[index] for index in search.openings)
        others = first_look.ranks.keys() - search.openings.keys()
        assert min(map(first_look.ranks.get, search.openings)) >= max(map(first_look.ranks.get, others))
        changed += first_look.ranks[choice.index] < first_look.ranks[first_choice.index]
    assert changed


def test_the_last_settlement_is_judged_with_its_road():
    game = settling_games(2)[-1]
    explanation = Bot(INCOME, depth=2).explain(game.view(0))
    assert [step.split()[0] for step in explanation.options[0].line] == ["road"]


def test_out_of_steps_it_keeps_the_first_look():
    view = Game(4, 1).view(0)
    first_choice, first_look = searched(INCOME, view)
    choice, search = searched(INCOME, view, depth=2, limit=2 * first_choice.steps)
    assert (choice.depth, choice.fallback, search.openings) == (1, "shallower", {})
    assert first_look.ranks[choice.index] == first_look.ranks[first_choice.index]


def test_a_bot_that_likes_all_sites_alike_favours_none():
    view = Game(2, 1).view(0)
    assert len({Bot("me.points", seed, 2).choose(view) for seed in range(40)}) > 2 * FOLLOWED_SITES


def test_why_names_the_seat_of_each_expected_settlement():
    explanation = Bot(INCOME, depth=2).explain(Game(2, 1).view(0))
    assert [step.partition(" on ")[0] for step in explanation.options[0].line] == [
        "seat 1's settlement",
        "seat 1's settlement",
        "settlement",
    ]
    assert ["dropped after the first look" in each.words for each in explanation.options] == [False] * 8 + [True] * 46
