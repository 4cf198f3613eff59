"""Listing a move's outcomes, and choosing one."""

import pytest

from catanbot import Game, IllegalMove, Record, player
from catanbot_runtime.model import moves
from tests.support.games import Table, decisions


def test_a_roll_has_the_totals_of_two_dice():
    table = Table.arranged(2, rolled=False)
    assert table.game.outcomes(0) == {total: (6 - abs(total - 7)) / 36 for total in range(2, 13)}


def test_a_bought_card_and_a_stolen_one_have_the_odds_of_their_piles():
    hands = {0: {"wool": 1, "grain": 1, "ore": 1}, 1: {"brick": 3, "ore": 1}}
    table = Table.arranged(2, settlements={1: [12]}, hands=hands, devs={0: {"knight": 1}})
    game, buy = table.game, table.options.index(moves.BuyCard())
    assert game.outcomes(buy) == {
        "knight": 13 / 24,
        "victory_point": 5 / 24,
        **dict.fromkeys(["road_building", "year_of_plenty", "monopoly"], 2 / 24),
    }
    game.apply(0, buy, outcome="monopoly")
    table.play(moves.Knight())
    rob = table.options.index(moves.Robber(3, 1))
    assert game.outcomes(rob) == {"brick": 0.75, "ore": 0.25}
    assert game.outcomes(table.options.index(moves.Robber(18, None))) == {None: 1}
    for wrong in "wool", "knight", 1, ["ore"]:
        with pytest.raises(IllegalMove, match="it can have 'brick', 'ore'"):
            game.apply(0, rob, outcome=wrong)
    game.apply(0, rob, outcome="ore")
    assert (game.view(0).hand, game.view(0).dev) == ({"ore": 1}, {"monopoly": 1})


@pytest.mark.parametrize("balanced", [False, True])
def test_every_listed_outcome_can_be_chosen_and_recorded(balanced):
    game, kinds = Game(3, 4, max_turns=60, balanced_dice=balanced), set()
    rival = player("house")
    while not game.over:
        seat = game.to_act
        odds = game.outcomes(answer := rival.choose(game.view(seat)))
        assert sum(odds.values()) == pytest.approx(1)
        for outcome in odds:
            (child := game.copy()).apply(seat, answer, outcome=outcome)
            got = child._history[-1][2] if outcome is None else child.record().events[-1].outcome
            assert outcome == (sum(got) if isinstance(got, tuple) else got)
        game.apply(seat, answer, outcome=list(odds)[game.ply % len(odds)])
        kinds |= set(map(type, odds))
    assert kinds == {int, str, type(None)}
    assert Record.from_json(game.record().to_json()) == game.record()
    with pytest.raises(IllegalMove, match="the game is over"):
        game.outcomes(0)


def test_balanced_dice_lose_the_rolls_that_are_drawn():
    game = Game(2, 1, balanced_dice=True)
    views = decisions(game, player("house"))
    next(view for view in views if view.turn == 1)
    for wrong in 13, (0, 7), (1, 1, 1), "7", True:
        with pytest.raises(IllegalMove, match="cannot have the outcome"):
            game.apply(0, 0, outcome=wrong)
    game.apply(0, 0, outcome=(6, 6))
    game.apply(0, game.view(0).decision.options.index(moves.EndTurn()))
    assert 12 not in game.outcomes(0)
    assert game.outcomes(0)[7] == 6 / 35
    with pytest.raises(IllegalMove, match="cannot have the outcome 12"):
        game.apply(1, 0, outcome=12)


def test_a_chosen_roll_leaves_the_later_dice_as_they_were():
    def later_rolls(outcome):
        game = Game(2, 1, max_turns=6)
        views = decisions(game, player("house"))
        next(view for view in views if view.turn == 1)
        game.apply(0, 0, outcome=outcome)
        list(decisions(game, player("house")))
        return [event.outcome for event in game.record().events if event.move == moves.Roll()][1:]

    assert later_rolls(2) == later_rolls(None)


def test_a_move_without_chance_takes_no_outcome():
    with pytest.raises(IllegalMove, match="it has no chance in it"):
        Game(2, 1).apply(0, 0, outcome=7)
