"""Checks the native engine against the Python one."""

import random
from collections import Counter

from catanbot import Bot, Game
from catanbot.engines.choice import kernel_for
from catanbot.game_loop import play_in_kernel
from catanbot_compiler.pipeline import translate_native
from catanbot_runtime.formats.board_line import write_board_line
from catanbot_runtime.game.tally import SearchStats
from catanbot_runtime.model.board import shuffled_board
from catanbot_runtime.model.geometry import layout_for
from catanbot_runtime.search.evaluator import position_for
from tests.support.agreement import encoded, reference_of
from tests.support.random_bots import random_values


def random_rules(rng, seats):
    return {
        "target": rng.choice([4, 7, 10, 10, 13]),
        "max_offers": rng.choice([0, 1, 2, 2, 5]),
        "discard_limit": rng.choice([3, 7, 7, 9]),
        "friendly_robber": rng.random() < 0.5,
        "balanced_dice": rng.random() < 0.5,
        "board": rng.choice([None, write_board_line(shuffled_board(layout_for(seats), rng.getrandbits(32)))]),
    }


def random_table(seed, seats, **rules):
    """A game under random rule options. Seeds vary in length, which changes how SHA-256 pads them."""
    rng = random.Random(seed)
    return Game(seats, rng.getrandbits(rng.choice([8, 64, 128, 170, 400])), **random_rules(rng, seats) | rules)


def assert_same_game(start, players):
    """The kernel's whole game has the Python engine's answers and steps. So has each decision from a view alone."""
    game, answers, totals, kernel = start.copy(), [], [SearchStats() for _ in players], kernel_for("native")
    needs_house = False
    while not game.over:
        view = game.view(game.to_act)
        player, counts = players[view.seat], len(view.decision.options) > 1
        if isinstance(player, Bot) and counts:
            choice = player.decide(view)
            needs_house |= choice.fallback == "house"
            expected = None if choice.fallback == "house" else choice
            assert kernel.decide(player._native_player(), view) == expected, view.to_json()
            totals[view.seat] += SearchStats(1, choice.steps, choice.fallback is not None)
            answers.append(choice.index)
        else:
            totals[view.seat].decisions += counts
            answers.append(player.choose(view))
        game.apply(view.seat, answers[-1])
    played = play_in_kernel(start, players, "native")
    assert (played is None) == needs_house
    if played:
        table, indexes = played
        assert indexes == answers
        assert table.efforts() == totals
        assert (table.winner, table.turn) == (game.winner, game.view(0).turn)
        assert [each._replace(made=+Counter(each.made)) for each in table.tallies()] == game._tallies()
    return totals


def assert_same_values(compiled, views, rng, *, optimised=True):
    """Every entry of a bot's machine code gives its closure's value and steps. False if it is too large to compile."""
    kernel, formula = kernel_for("native"), compiled._formula
    if not (native := compiled._native if optimised else translate_native(compiled._analysis, optimised=False)):
        return False
    for view in views:
        position = position_for(formula, view)
        for seat in range(position.rules.seats):
            assert repr(kernel.evaluate(native, position, seat)) == repr(formula.score(position, seat)), compiled.text
        for part, closure in formula.parts.items():
            drawn = random_values(rng, part, reference_of(view)[0])
            values = {name: encoded(name, value) for name, value in drawn.items()}
            expected = closure(position, view.seat, *values.values())
            assert repr(kernel.evaluate(native, position, view.seat, part, **values)) == repr(expected), compiled.text
    return True
