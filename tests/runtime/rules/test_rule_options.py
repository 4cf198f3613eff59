import json
from collections import Counter
from itertools import pairwise

import pytest

from catanbot import FormatError, Game, Record, View, player
from catanbot_runtime.model import moves
from catanbot_runtime.model.geometry import STANDARD
from tests.support.games import Table, decisions, random_game

RANKED = {"discard_limit": 9, "friendly_robber": True, "balanced_dice": True}


@pytest.mark.parametrize(("limit", "owed"), [(7, (0, 4, 4, 5)), (9, (0, 0, 0, 5)), (1, (3, 4, 4, 5))])
def test_only_a_hand_above_the_limit_discards(limit, owed):
    hands = {0: {"ore": 7}, 1: {"wool": 8}, 2: {"brick": 9}, 3: {"grain": 10}}
    table = Table.arranged(hands=hands, rolled=False, dice=[7], discard_limit=limit).play(moves.Roll())
    assert table.view.discards_left == owed


def test_the_lowest_limit_never_asks_for_a_last_card():
    table = Table.arranged(2, hands={0: {"ore": 1}, 1: {"ore": 2}}, rolled=False, dice=[7], discard_limit=1)
    assert table.play(moves.Roll()).view.discards_left == (0, 1)


def robber_hexes(seats=3, **pieces):
    table = Table.arranged(seats, rolled=False, dice=[7], friendly_robber=True, **pieces).play(moves.Roll())
    return {move.hex for move in table.options}


def test_the_friendly_robber_spares_rivals_with_two_points_but_not_its_mover():
    hexes = robber_hexes(settlements={0: [2], 1: [0, 53], 2: [21, 26, 51]})
    assert hexes == set(range(19)) - {9, 0, 18}


def test_a_hex_that_a_spared_seat_shares_is_spared():
    assert 0 not in robber_hexes(settlements={1: [0], 2: [12, 26, 51]}, hands={2: {"ore": 1}})


def test_awards_count_as_public_points_and_victory_cards_do_not():
    assert 0 in robber_hexes(settlements={1: [0]}, knights={1: 3})
    assert 0 not in robber_hexes(settlements={1: [0]}, devs={1: {"victory_point": 4}})


def test_the_friendly_robber_goes_anywhere_if_that_leaves_no_hex():
    settlements = {1: [8, 14], 2: [22, 31], 3: [39, 45]}
    touched = {hex_ for corners in settlements.values() for c in corners for hex_ in STANDARD.corner_hexes[c]}
    free = set(range(19)) - touched
    assert robber_hexes(4, settlements=settlements, robber=0) == free == {9}
    assert robber_hexes(4, settlements=settlements, robber=9) == touched


def test_a_knight_is_friendly_too():
    table = Table.arranged(2, settlements={1: [0]}, devs={0: {"knight": 1}}, friendly_robber=True)
    assert 0 not in {move.hex for move in table.play(moves.Knight()).options}


def rolls_of(game):
    return [event.outcome for event in game.events(None) if event.move == moves.Roll()]


def test_balanced_dice_repeat_no_outcome_between_shuffles():
    rolls = rolls_of(random_game(2, 1, balanced_dice=True, target=99, max_turns=480, max_offers=0))
    decks = [rolls[start : start + 24] for start in range(0, 480, 24)]
    assert [len(set(deck)) for deck in decks] == [24] * 20
    assert len(Counter(rolls)) == 36
    assert any(first[-1] in second for first, second in pairwise(decks))


def test_a_dealt_game_goes_on_with_the_deck_of_dice():
    game = Game(2, 3, balanced_dice=True, max_turns=24, target=99)
    view = next(view for view in decisions(game, player("random")) if view.turn == 20)
    dealt = View.from_json(view.to_json()).deal(1)
    list(decisions(dealt, player("random")))
    assert len({*rolls_of(game), *rolls_of(dealt)}) == 24


@pytest.mark.parametrize("rules", [RANKED, {"discard_limit": 1}])
def test_views_and_records_keep_the_options(rules):
    game = Game(3, 2, max_turns=40, **rules)
    for view in decisions(game, player("random")):
        assert View.from_json(view.to_json()) == view
    record = Record.from_json(game.record().to_json())
    assert record.replay().view(0) == game.view(0)
    assert all(getattr(record.settings, name) == getattr(game.view(0), name) == rules[name] for name in rules)


def test_a_record_of_the_usual_rules_does_not_name_the_options():
    assert list(json.loads(Game(2, 1).record().to_json())["settings"]) == ["seats", "target", "max_offers", "max_turns"]


@pytest.mark.parametrize("rule", [{"discard_limit": 0}, {"discard_limit": True}, {"friendly_robber": "no"}])
def test_a_bad_option_is_refused(rule):
    with pytest.raises(ValueError, match=next(iter(rule))):
        Game(2, 1, **rule)


@pytest.mark.parametrize(
    "fields",
    [{"dice_drawn": [[1, 2]]}, {"balanced_dice": True, "dice_drawn": [[1, 2], [1, 2]]}, {"dice_drawn": [[0, 7]]}],
)
def test_an_impossible_deck_of_dice_is_refused(fields):
    with pytest.raises(FormatError, match="dice_drawn"):
        View.from_json(json.dumps(json.loads(Game(2, 1).view(0).to_json()) | fields))
