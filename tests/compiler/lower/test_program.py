from catanbot_compiler.ir import nodes as ir
from catanbot_compiler.lower.program import lower
from catanbot_compiler.pipeline import analyse


def test_what_no_part_reaches_is_not_lowered():
    functions = ir.in_call_order(lower(analyse("let idle = 111; fn unused() = 222; 333")))
    nodes = [node for function in functions for node in ir.descendants(function.body)]
    assert [node.value for node in nodes if isinstance(node, ir.Const)] == [333]


def test_the_score_is_the_first_entry():
    assert [entry.hint for entry in lower(analyse("robber: 1; score: 2; offer: 3"))] == ["score", "robber", "offer"]
