import pytest

from catanbot import compile_bot
from tests.support.agreement import game_views


def caches(text):
    return [memo.cache_info() for memo in compile_bot(text)._formula.memos]


@pytest.mark.slow
def test_caches_are_bounded():
    text = "+".join(f"sum(h in hexes: h.pips * game.turn / {n})" for n in range(2, 150))
    for view in game_views(6, "random")[::8]:
        compile_bot(text).evaluate(view)
    infos = caches(text)
    assert len(infos) == 148  # one for each walk
    assert all(info.currsize == info.maxsize < info.misses for info in infos)
    assert sum(info.maxsize for info in infos) <= 12_000


def test_a_cache_keyed_by_the_authors_own_numbers_is_too_small_for_collisions_to_slow_it():
    text = "fn f(x) = sum(h in hexes: h.pips * x); f(game.turn) + f(game.deck)"
    assert [info.maxsize for info in caches(text)] == [32]


def test_no_look_up_is_added_where_the_steps_may_pay_for_less():
    calls = "".join(f"fn f{n}(x) = if(x, x, f{n + 1}(x) + f{n + 1}(x + 1));" for n in range(6))
    assert len(caches(calls + "fn f6(x) = sum(h in hexes: h.pips * x); f0(game.turn)")) == 1
