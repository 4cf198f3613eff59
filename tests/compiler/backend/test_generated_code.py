import ast
import random

import pytest

from catanbot import compile_bot
from catanbot_compiler.backend.python import prelude
from catanbot_compiler.backend.python.emit.compact import emit_compact
from catanbot_compiler.language.short_names import DEFAULT_SHORT_NAMES
from catanbot_compiler.lower.program import lower
from catanbot_compiler.pipeline import analyse, longest_source
from tests.support import conformance
from tests.support.agreement import assert_agrees, some_views
from tests.support.sampling import mostly_long, mostly_slow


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
    "many short calls": "fn a=round(sqrt(vp/hand));" + repeated("a", "/"),
    "many wide calls": f"fn a={'+'.join(DEFAULT_SHORT_NAMES)};" + repeated("if(a,a,a)", "/", 2000),
}
# The most generated code for each character that we know how to get. They are only measured, which is quicker.
DENSE = {
    "and": "fn a=vp;" + nested("if(a,@,a)", "and(" + repeated("a", ",", 7500) + ")", 14),
    "max": "fn a=vp;" + nested("if(a,@,a)", "max(" + repeated("a", ",", 7500) + ")", 14),
    "walks": "fn a=vp;" + nested("if(a,@,a)", repeated("any(r in seats:a)", "+", 7500), 14),
    "fields": "fn f(c:seat)=" + nested("if(vp,@,1)", repeated("c.likely.ore", "/", 7500), 14) + ";f(me)",
    "roots": "fn a=vp;" + nested("if(a,@,a)", repeated("sqrt(a)", "/", 7500), 14),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", mostly_long(AWKWARD, 8))
def test_awkward_bots_compile_and_agree(name):
    rng = random.Random(name)
    assert_agrees(AWKWARD[name], some_views(rng, 3), rng)
    assert len(compile_bot(AWKWARD[name]).source) <= longest_source(AWKWARD[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", DENSE)
def test_generated_code_is_bounded_by_the_text(name):
    assert len(emit_compact(lower(analyse(DENSE[name])))) <= longest_source(DENSE[name])


@pytest.mark.parametrize("optimise", [True, False])
def test_none_of_the_authors_words_reach_the_python(optimise):
    text = """# zebra'''
        fn zebra_fn(zebra_arg: hex) = sum(zebra_item in zebra_arg.corners: zebra_item.building);
        let zebra_let = zebra_fn(game.robber) + 0012.50;
        zebra_let + sum(h in hexes: zebra_fn(h))"""
    source = compile_bot(text, optimise=optimise).source
    assert "zebra" not in source
    assert "12.5" in source


@pytest.mark.parametrize("name", mostly_slow(conformance.bots(), 4))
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
