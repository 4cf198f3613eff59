import pytest
from msgspec.structs import replace

from catanbot import Bot, Game, Offer, player
from catanbot_runtime.model import moves
from catanbot_runtime.model.turn_state import Decision
from tests.support import conformance
from tests.support.games import Table
from tests.support.judging import YARDSTICK, real_views, searched

WITH_PARTS = conformance.bots()["decisions_first_builder"]
HEAVY = "count(a in edges, b in edges) + count(a in corners, b in corners) + me.points"


def test_a_sweep_of_limits_gives_the_same_choices_every_time_and_is_never_passed():
    reached = set()
    for view in real_views(3)[::9]:
        for text, depth in (YARDSTICK, 3), (WITH_PARTS, 1):
            free, _ = searched(text, view, depth=depth, limit=150_000)
            for limit in 0, 900, 2_500, 7_000, 30_000, free.steps - 1, free.steps:
                choice, _ = searched(text, view, depth=depth, limit=limit)
                assert choice == searched(text, view, depth=depth, limit=limit, optimise=limit > 7_000)[0]
                assert choice.steps <= limit
                assert (choice.fallback is None) == (free.fallback is None and limit >= free.steps)
                assert not (choice.fallback and isinstance(view.decision.options[choice.index], Offer))
                reached.add((choice.fallback, choice.depth))
    assert reached >= {("house", 0), ("partial", 0), ("partial", 1), ("shallower", 1), ("shallower", 2), (None, 3)}


def test_before_one_move_is_judged_the_house_plays_but_makes_no_offer():
    offers_withheld = 0
    for view in real_views(3):
        listed = tuple(option for option in view.decision.options if not isinstance(option, Offer))
        choice, search = searched(YARDSTICK, view, limit=249)
        assert (choice.fallback, choice.steps, choice.depth) == (None if search.wins else "house", 0, 0)
        assert choice.index == player("house").choose(replace(view, decision=Decision(view.decision.kind, listed)))
        offers_withheld += player("house").choose(view) >= len(listed)
    assert offers_withheld


def test_in_the_first_look_it_plays_the_best_of_those_judged_in_the_games_order():
    view = Game(2, 0).view(0)
    text = "sum(c in corners where c.owner == me: spot(c))"
    _, whole = searched(text, view)
    choice, cut = searched(text, view, limit=8_000)
    assert choice.fallback == "partial"
    assert list(cut.ranks.items()) == list(whole.ranks.items())[: len(cut.ranks)]
    assert cut.ranks[choice.index] == max(cut.ranks.values()) < max(whole.ranks.values())


def test_among_a_parts_choices_it_plays_the_best_of_those_judged():
    view = Table.arranged(2, devs={0: {"knight": 1}}).play(moves.Knight()).view
    choice, _ = searched("1; robber: hex.number", view, limit=3 * (2 * 251 + 1))
    assert (view.decision.options[choice.index], choice.fallback) == (moves.Robber(0, None), "partial")


@pytest.mark.parametrize("depth", [2, 3])
def test_in_a_deeper_look_it_plays_the_last_look_it_finished(depth):
    checked = 0
    for view in real_views(3)[::5]:
        shallow, _ = searched(YARDSTICK + "; offer: 0", view, depth=depth - 1)
        _, search = searched(YARDSTICK, view, depth=depth - 1)
        choice, _ = searched(YARDSTICK, view, depth=depth, limit=search.evaluator.steps)
        if choice.fallback == "shallower":
            assert (choice.index, choice.depth) == (shallow.index, depth - 1)
            checked += 1
    assert checked > 5


def test_thinking_longer_takes_ten_times_the_steps():
    view = Game(4, 0).view(0)
    usual, longer = Bot(HEAVY, depth=2).decide(view), Bot(HEAVY, depth=2, think_longer=True).decide(view)
    assert (usual.fallback, usual.depth) == ("partial", 0)
    assert 3_400_000 < usual.steps <= 3_500_000 < longer.steps <= 35_000_000
    assert (longer.fallback, longer.depth) == (None, 2)
