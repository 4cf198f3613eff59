import hashlib
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from catanbot import BotError, compile_bot
from catanbot_compiler import cache
from catanbot_compiler.cache import BotCache
from tests.support import conformance


@pytest.fixture
def analysed(monkeypatch):
    """The texts that reach the front end."""
    texts, analyse = [], cache.analyse
    monkeypatch.setattr(cache, "analyse", lambda text, names: texts.append(text) or analyse(text, names))
    return texts


def fresh(size=4):
    bots = BotCache(lambda analysis, formula: formula, size)
    return bots, lambda text: bots.compile(text, None, optimised=True)


def test_a_bot_is_known_by_the_hash_of_its_normalised_text():
    compiled = compile_bot("1 +\n2")
    assert compile_bot("\ufeff1 +\r\n2") is compiled
    assert compiled.hash == hashlib.sha256(b"1 +\n2").hexdigest()


def test_short_names_and_the_optimiser_are_in_the_key_but_not_the_hash():
    builds = [compile_bot("vp"), compile_bot("vp", {"vp": "roads_left"}), compile_bot("vp", optimise=False)]
    assert len({compiled.source for compiled in builds}) == 3
    assert len({compiled.hash for compiled in builds}) == 1
    with pytest.raises(BotError, match="vp"):
        compile_bot("vp", short_names={})


def test_threads_that_ask_at_once_share_one_compilation(analysed):
    (_, compile_), barrier = fresh(), Barrier(8)

    def ask(text):
        barrier.wait()
        return compile_(text)

    with ThreadPoolExecutor(8) as pool:
        formulas = list(pool.map(ask, [conformance.bots()["race_clock"]] * 8))
    assert len(analysed) == len({id(formula) for formula in formulas}) == 1


def test_a_refusal_is_cached_and_raised_afresh(analysed):
    _, compile_ = fresh()
    with pytest.raises(BotError) as first:
        compile_("1 +")
    with pytest.raises(BotError) as second:
        compile_("1 +")
    assert first.value is not second.value
    assert first.value.errors == second.value.errors
    assert analysed == ["1 +"]


def test_the_least_recently_used_bot_is_dropped(analysed):
    bots, compile_ = fresh(size=2)
    for text in "121312":
        compile_(text)
    assert analysed == ["1", "2", "3", "2"]
    assert len(bots) == 2


def test_a_huge_text_is_refused_and_not_kept():
    bots, compile_ = fresh()
    with pytest.raises(BotError, match="8,000"):
        compile_("1" * 100_000)
    assert len(bots) == 0


def test_bytes_are_not_text():
    with pytest.raises(TypeError, match="str, not bytes"):
        compile_bot(b"1")
