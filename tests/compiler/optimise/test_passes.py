"""What each pass achieves, read from the IR. `backend/test_agreement.py` checks that values and steps stay the same."""

import pytest

from catanbot_compiler.ir import inputs
from catanbot_compiler.ir import nodes as ir
from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir.inputs import mine
from catanbot_compiler.lower.program import lower
from catanbot_compiler.optimise.passes import optimise
from catanbot_compiler.pipeline import analyse


def score(text):
    return optimise(lower(analyse(text)))[0]


def loops(entry):
    nodes = (node for function in ir.in_call_order([entry]) for node in ir.descendants(function.body))
    return [node for node in nodes if isinstance(node, ir.ForEach)]


def test_constants_are_folded_and_their_steps_kept():
    steps, value = ir.uncharged(score("if(2 > 1, floor(7 / 2), me.roads) + nobody.order").body)
    assert (value.value, steps) == (3.0, 10)


@pytest.mark.parametrize("optimised", [True, False])
def test_a_built_in_value_is_evaluated_before_the_loops_that_name_it(optimised):
    text = "sum(a in corners, b in corners: cards_per_roll)"
    entry = score(text) if optimised else lower(analyse(text))[0]
    outer = [loop for loop in loops(entry) if any(read.hint == "cards_per_roll" for read in loop.free)]
    assert len(outer) == 2
    assert all(inputs.ROBBER not in loop.free for loop in outer)
    assert inputs.ROBBER in entry.reads


def test_a_count_of_what_passes_needs_no_loop():
    assert not score("count(e in edges where and(e.road, e.owner != me))").body.loops


def test_a_function_of_any_seat_reads_only_my_pieces_where_the_seat_is_me():
    shares = "fn shares(h: hex, s: seat) = sum(c in h.corners where c.owner == s: c.building);"
    text = shares + "sum(h in hexes: h.pips * shares(h, me)); robber: shares(hex, victim) + shares(hex, nobody)"
    assert score(text).reads == {inputs.LAYOUT, inputs.BOARD, mine(inputs.BUILDINGS), mine(inputs.CITIES)}


def test_only_loops_that_charge_no_steps_are_interchanged():
    def interchanged(text):
        sources = (loop.children[0] for loop in loops(score(text)))
        return any(op.MEMBERS.matches(source) and source.children == (inputs.OPEN_NEARBY,) for source in sources)

    assert interchanged("most_pips_one_road_away")
    assert not interchanged("fn spot(c: corner) = sum(h in c.hexes: h.pips); most_pips_one_road_away")


def test_terms_are_grouped_by_what_they_read():
    groups = ir.callees(score("3 * settlement_ready + 2 * game.turn + 5 * resource_types").body)
    assert [mine(inputs.RIVAL_CARDS) in group.reads for group in groups] == [True, False]
    assert [inputs.ROBBER in group.reads for group in groups] == [False, True]
