"""Generated code, optimised and plain, against the reference interpreter."""

import random

import pytest

from catanbot import compile_bot
from catanbot_compiler import pipeline
from catanbot_compiler.language.builtins import FIELDS
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.optimise import group_terms, simplify
from tests.support import conformance
from tests.support.agreement import assert_agrees, some_views
from tests.support.random_bots import random_bot, random_nested_walk
from tests.support.sampling import mostly_long

# Each aims at one rewrite, with the cases in which it must not apply beside it.
REWRITES = [
    "sum(c in corners where and(c.owner == me, c.settlement, c.harbour == 0): c.building / 3)",
    "sum(c in corners where c.owner == me, n in c.neighbours, m in n.neighbours: c.building + m.building + m.city)",
    "sum(s in seats, c in corners where c.owner == s: c.building) + sum(c in corners where c.owner != me: c.building)",
    "count(c in corners where or(c.open, not(c.coast), and(c.city, c.owner == me)): c.buildable)",
    "sum(h in hexes where and(h.resource == ore, h != game.robber, me.cities): h.pips / 7)",
    "sum(h in hexes: sum(c in h.corners where c.owner == me: c.building) / 7 * h.pips)",
    "max(e in edges where e.owner == nobody, c in e.ends: c.open) + min(c in corners where c.building: c.city)",
    "avg(c in corners where c.building > 0: c.city) + any(c in corners where c.owner == me: c.city)",
    "all(e in edges where e.owner == me, c in e.ends: c.building) + count(c in corners where c.owner == game.current)",
    "fn own(s: seat, h: hex) = count(c in h.corners where c.owner == s); "
    "own(me, game.robber) - own(nobody, game.robber)",
    "fn twice(x) = x + x; fn drop(x) = 1; twice(twice(me.roads)) + drop(count(c in corners where c.open))",
    "sum(r in resources where me.hand[r] > 1: if(r == ore, 3, and(r != wool, me.hand[r])) / me.ratio[r])",
    "let a = me.roads / 7; if(me.hand.ore, a * a / 3 + a * me.points / 9 + me.knights / 3, cards_per_roll / 3 + a)",
    "sum(s in seats: s.hand.total + s.hand.ore / 3 + s.dev.total / 7) + if(me.leads, game, game).turn",
    "let n = count(e in edges where not(e.road)); let p = n * n * n * n * n * n * n * n * n * n * n * n"
    " + sum(h in hexes: h.pips); p; robber: p",
    "let big = 9007199254740992; big + me.roads + me.points - big + me.roads * me.roads / 1 * 1",
    "sum(a in game.robber.corners where a.building: spot(a) * max(b in corners where b.open: spot(b) - spot(a)))",
    "sum(a in hexes where a.pips > 4: max(b in corners where b.building: sum(h in b.hexes where h != a: h.pips)))",
    "fn near(a: corner, b: corner, x) = sum(n in a.neighbours where and(n.open, n != b): spot(n) * x); "
    "sum(c in corners where c.building: near(c, c, 1) + near(c, c, 2)) "
    "+ max(e in game.robber.edges, a in e.ends: max(c in game.robber.corners where c.city: near(c, a, 1)))",
    "sum(e in edges where e.buildable, c in e.ends: c.open + count(n in c.neighbours where n.open) / 7 + c.buildable)",
    "sum(e in edges where not(e.buildable), c in e.ends where c.open: 1) "
    "+ sum(e in edges where or(e.buildable, e.road), c in e.ends where not(c.open): 1) / 7",
    "sum(e in edges where e.buildable, h in e.hexes, f in h.edges: count(c in f.ends where c.open))",
    "sum(a in edges where a.buildable, h in a.hexes, e in h.edges where a.buildable, c in e.ends: c.open)",
    "sum(a in game.robber.corners, c in corners where a.owner == me: c.building)",
    "sum(a in corners where a.owner == me, n in a.neighbours, c in n.neighbours where a.owner == me: c.settlement)",
    "any(c in corners: count(n in c.neighbours, h in n.hexes where and(h.robber, n.owner == me)))",
    "fn has(s: seat) = sum(c in corners where c.owner == s: c.building + c.city / 3 + c.settlement / 7); "
    "has(me) + has(nobody) / 11 + sum(s in rivals: has(s)) / 13",
    "fn spot(c: corner) = sum(h in c.hexes: h.pips); most_pips_one_road_away",
    "fn pips(r: resource) = produces(r); let a = pips(ore); let b = pips(wool); a * b / me.ratio.ore; discard: a + b",
    "fn cards(s: seat) = if(s.leads, s, me).likely; let mine = me.likely; "
    "mine.ore + sum(s in seats: cards(s)[if(s.cities, ore, wool)] + cards(s).total + s.known.total / 7)",
    "count(c in corners where and(c.open, roads_to(if(c.coast, me, c.owner), c) < 4)); robber: victim.likely.ore",
]


@pytest.mark.parametrize("seed", mostly_long(range(300), 30))
def test_random_bots(seed):
    rng = random.Random(seed)
    assert_agrees(random_bot(rng), some_views(rng, 6), rng)


@pytest.mark.parametrize("name", mostly_long(conformance.bots(), 12))
def test_bots_as_authors_write_them(name):
    rng = random.Random(name)
    assert_agrees(conformance.bots()[name], some_views(rng, 9), rng)


@pytest.mark.parametrize("text", mostly_long(REWRITES, 5))
def test_each_rewrite(text):
    rng = random.Random(text)
    assert_agrees(text, [view for _ in range(4) for view in some_views(rng, 9)], rng)


OF_A_SEAT = [
    *(f"s.{field}" for field in FIELDS[Kind.SEAT] if FIELDS[Kind.SEAT][field] is Kind.NUMBER),
    *(f"s.{cards}.total + s.{cards}.ore / 7" for cards in ("known", "likely", "income")),
    "sum(h in hexes: s.likely[h.resource] + s.income[h.resource] / 7 + s.known[h.resource] / 11)",
    "sum(c in corners: roads_to(s, c))",
    *("s.hand.total", "s.hand.ore", "s.dev.total", "s.dev.knight", "s.played.total", "s.played.knight", "s.ratio.ore"),
    "sum(r in resources: s.hand[r] / s.ratio[r])",
    "sum(c in corners where c.owner == s: c.building + c.city / 3)",
    "count(e in edges where e.owner != s)",
    "(s == me) + (s != game.current) / 2",
]


@pytest.mark.parametrize("read", OF_A_SEAT)
def test_a_seat_that_is_known_only_after_inlining(read):
    """What was folded for any seat is folded again for this one."""
    rng = random.Random(read)
    views = [view for _ in range(3) for view in some_views(rng, 6)]
    for seat in "me", "nobody":
        assert_agrees(f"fn f(s: seat) = {read}; f({seat})", views, rng)
        assert_agrees(f"let s = {seat}; let found = {read}; found", views, rng)


@pytest.mark.parametrize("seed", mostly_long(range(1000, 1060), 20))
def test_random_bots_when_the_optimiser_runs_out_of_room(seed, monkeypatch):
    """Small bots seldom reach the caps, past which lets and functions stay calls."""
    rng = random.Random(seed)
    monkeypatch.setattr(simplify, "_MOST_COPIED", rng.choice([0, 30, 200]))
    monkeypatch.setattr(group_terms, "_MOST_TERMS", rng.choice([1, 3, 64]))
    assert_agrees(random_bot(rng), some_views(rng, 6), rng)


@pytest.mark.parametrize("seed", mostly_long(range(2000, 2040), 20))
def test_random_bots_with_every_group_of_terms_split_off(seed, monkeypatch):
    """Small bots seldom have enough work in a group for the pass to split it off."""
    rng = random.Random(seed)
    monkeypatch.setattr(group_terms, "_LEAST_WORK", 0)
    assert_agrees(random_bot(rng), some_views(rng, 6), rng)


@pytest.mark.parametrize("seed", mostly_long(range(60), 10))
def test_nested_walks_that_test_outer_items(seed):
    rng = random.Random(seed)
    assert_agrees(random_nested_walk(rng), some_views(rng, 4), rng)


@pytest.mark.parametrize("seed", mostly_long(range(3000, 3040), 20))
def test_random_bots_in_the_compact_code_that_an_oversized_bot_gets(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(pipeline, "_MOST_NODES_TO_OPTIMISE", 0)
    assert_agrees(text := random_bot(rng), some_views(rng, 4), rng)
    assert "\t" in compile_bot(text).source
