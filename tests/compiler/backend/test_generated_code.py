import ast
import gc
import random
import re
from functools import _lru_cache_wrapper

import pytest

from catanbot import compile_bot
from catanbot_compiler.backend.python import prelude
from tests.support import conformance
from tests.support.agreement import assert_agrees, game_views, some_views


def repeated(piece, separator, length=7900):
    return separator.join([piece] * (length // (len(piece) + len(separator))))


def nested(template, core, depth):
    for _ in range(depth):
        core = template.replace("@", core)
    return core


def chained(template, last):
    calls = [f"fn f{n}(x) = {template.replace('@', f'f{n + 1}')};" for n in range(23)]
    return "".join(calls) + f"fn f23(x) = {last}; f0(me.roads)"


# Legal bots that press on a limit of CPython's or a cap of the optimiser's.
AWKWARD = {
    "many walks": repeated("count(c in corners where c.open)", "+", 6000),
    "many small walks": repeated("sum(r in resources:me.hand[r])", "*"),
    "many calls": "fn f(x)=if(x>2,max(x,me.roads)/x,x*x-me.points);" + repeated("f(me.roads)", "+"),
    "long max": "max(" + repeated("me.roads", ",") + ")",
    "long or": "or(" + repeated("me.cities>3", ",") + ")",
    "long where": "count(c in game.robber.corners where and(" + repeated("c.open", ",") + "))",
    "long division": "me.points/" + repeated("me.roads", "/"),
    "deep ifs": nested("if(me.roads>1,1<-@*2+1,me.points)", "me.roads", 16),
    "deep walks": "sum(e in game.robber.edges:" + nested("max(c in e.ends where c.open:@)", "c.coast", 10) + ")",
    "deep calls": chained("abs(1<-" * 15 + "@(x)" + "*2+1)" * 15, "x"),
    "deep branches": chained("if(x,1+" * 14 + "@(x+1)" + ",0)" * 14, "count(c in corners where c.open)"),
    "doubling": chained("if(x>3,@(x-1),@(x+2))", "sum(h in hexes:h.pips*x)"),
    "a let in every part": f"let a={repeated('me.roads', '+', 7800)};a;offer:a;answer:a;confirm:a;robber:a;discard:a",
    "many terms": repeated("me.roads*2-game.turn", "+"),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_bots_compile_and_agree(name):
    rng = random.Random(name)
    assert_agrees(AWKWARD[name], some_views(rng, 3), rng)
    assert len(compile_bot(AWKWARD[name]).source) < 1_000_000


@pytest.mark.parametrize("optimise", [True, False])
def test_none_of_the_authors_words_reach_the_python(optimise):
    text = """# zebra'''
        fn zebra_fn(zebra_arg: hex) = sum(zebra_item in zebra_arg.corners: zebra_item.building);
        let zebra_let = zebra_fn(game.robber) + 0012.50;
        zebra_let + sum(h in hexes: zebra_fn(h))"""
    source = compile_bot(text, optimise=optimise).source
    assert "zebra" not in source
    assert "12.5" in source


@pytest.mark.parametrize("name", conformance.bots())
def test_generated_code_is_flat_and_has_no_way_out(name):
    tree = ast.parse(compile_bot(conformance.bots()[name]).source)
    nodes = list(ast.walk(tree))
    assert not [node for node in nodes if isinstance(node, ast.comprehension | ast.While | ast.Import | ast.Lambda)]
    assert not [node.attr for node in nodes if isinstance(node, ast.Attribute) and node.attr.startswith("_")]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    defined = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    defined |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    defined |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    assert {node.id for node in names} <= defined | set(prelude.NAMES)


@pytest.mark.parametrize("optimise", [True, False], ids=["optimised", "plain"])
def test_the_python_reads_well(optimise, snapshot):
    text = (
        "fn mine(h: hex) = sum(c in h.corners where c.owner == me: c.building);\n"
        "let income = sum(h in hexes where not(h.robber): h.pips * mine(h));\n"
        "score: 10 * victory_points + income + if(me.hand.total > 7, -3, me.hand.ore);\n"
        "robber: default - 9 * mine(hex)"
    )
    assert compile_bot(text, optimise=optimise).source == snapshot


@pytest.mark.parametrize("optimise", [True, False])
def test_what_is_never_reached_is_never_emitted(optimise):
    source = compile_bot("let idle = 111; fn unused() = 222; 333", optimise=optimise).source
    assert set(re.findall(r"\d{3}\.0", source)) == {"333.0"}


@pytest.mark.parametrize("optimise", [True, False])
def test_a_built_in_value_is_worked_out_before_the_walk_that_names_it(optimise):
    source = compile_bot("sum(a in corners, b in corners: cards_per_roll)", optimise=optimise).source
    loops = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.For)]
    loops = [loop for loop in loops if "cards_per_roll" in ast.unparse(loop)]
    assert loops
    assert not any("find_" in ast.unparse(loop) or "walk_" in ast.unparse(loop) for loop in loops)


def test_a_count_of_what_passes_needs_no_loop():
    assert "for " not in compile_bot("count(e in edges where and(e.road, e.owner != me))").source


def test_a_function_of_any_seat_reads_only_my_pieces_where_the_seat_is_me():
    shares = "fn shares(h: hex, s: seat) = sum(c in h.corners where c.owner == s: c.building);"
    text = shares + "sum(h in hexes: h.pips * shares(h, me)); robber: shares(hex, victim) + shares(hex, nobody)"
    score = compile_bot(text).source.partition("def score")[2].partition("return")[0]
    assert "my_cities" in score
    assert "all_cities" not in score
    assert "occupied" not in score


def test_only_a_walk_that_costs_nothing_is_turned_inside_out():
    assert "in indices(open_nearby)" in compile_bot("most_pips_one_road_away").source
    replaced = "fn spot(c: corner) = sum(h in c.hexes: h.pips); most_pips_one_road_away"
    assert "in indices(open_nearby)" not in compile_bot(replaced).source


def test_memos_are_bounded():
    def memos():
        wrappers = (each for each in gc.get_objects() if type(each) is _lru_cache_wrapper)
        return {each for each in wrappers if getattr(each, "__qualname__", "").startswith("build.")}

    before = memos()
    compiled = compile_bot("+".join(f"sum(h in hexes: h.pips * game.turn / {n})" for n in range(2, 150)))
    for view in game_views(6, "random")[::8]:
        compiled.evaluate(view)
    infos = [memo.cache_info() for memo in memos() - before]
    assert len(infos) == 148  # one for each walk
    assert all(info.currsize == info.maxsize < info.misses for info in infos)
    assert sum(info.maxsize for info in infos) <= 12_000


def memo_sizes(text):
    return [int(size) for size in re.findall(r"@memoise\((\d+)\)", compile_bot(text).source)]


def test_a_memo_under_the_authors_own_numbers_is_too_small_for_colliding_keys_to_slow_it():
    assert memo_sizes("fn f(x) = sum(h in hexes: h.pips * x); f(game.turn) + f(game.deck)") == [32]


def test_no_look_up_is_added_where_the_steps_may_pay_for_less():
    calls = "".join(f"fn f{n}(x) = if(x, x, f{n + 1}(x) + f{n + 1}(x + 1));" for n in range(6))
    assert len(memo_sizes(calls + "fn f6(x) = sum(h in hexes: h.pips * x); f0(game.turn)")) == 1
