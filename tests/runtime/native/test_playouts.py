"""A play-out in the kernel ends where the Python engine ends, in the game that `View.deal` gives."""

from contextlib import ExitStack

import pytest
from msgspec.structs import replace

import catanbot
from catanbot_runtime.model.moves import Cancel, Offer
from catanbot_runtime.model.turn_state import Decision
from catanbot_runtime.native.simulator import Leaf, Simulator
from tests.support.games import decisions

FORMULA = catanbot.compile_bot(catanbot.bots()["counter"].text)


def played_in_python(view, seed, index, turns, faithful):
    world, bots = view.deal(seed), {depth: catanbot.Bot(FORMULA, depth=depth) for depth in (1, 2)}
    if index is not None:
        world.apply(view.seat, index)
    is_binding = index is not None and isinstance(view.decision.options[index], Offer)
    while not world.over and (seen := world.view(world.to_act)).turn <= view.turn + turns:
        may_offer = faithful and seen.turn > view.turn
        options = tuple(option for option in seen.decision.options if may_offer or not isinstance(option, Offer))
        is_first_turn = seen.turn == view.turn and (seen.seat == view.seat or not view.turn)
        chosen = bots[1 + (is_first_turn or faithful)].choose(
            replace(seen, decision=Decision(seen.decision.kind, options))
        )
        world.apply(seen.seat, chosen - bool(options[chosen] == Cancel() and is_binding and seen.turn == view.turn))
    return Leaf(
        tuple(FORMULA.evaluate(world.view(seat)).value for seat in range(world.seats)), world.winner, world.over
    )


@pytest.mark.parametrize(("seats", "faithful"), [(2, False), (4, False), (6, False), (2, True), (3, True)])
def test_play_outs_equal_the_python_engines(seats, faithful, checked_kernel):
    bot, sample = catanbot.Bot(FORMULA, depth=2), {}
    for view in decisions(catanbot.Game(seats, seed=seats, target=8), catanbot.player("house")):
        for index, option in enumerate(view.decision.options):
            sample[view.decision.kind, option.move, view.turn > 0] = view, index
        sample[view.decision.kind] = view, None
    assert len(sample) > 12
    for view, index in sample.values():
        with ExitStack() as stack:
            simulator = Simulator(checked_kernel, bot._native_player(), view, stack, faithful=faithful)
            for seed, turns in (1, 0), (2, 0), (3, 3):  # the later ones replay what the first has found
                simulator.deal(seed)
                assert simulator.play_out(index, turns) == played_in_python(view, seed, index, turns, faithful)
