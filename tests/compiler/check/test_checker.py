import pytest

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.library import library
from catanbot_compiler.language.builtins import BUILT_IN_VALUES
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.pipeline import analyse
from tests.compiler.refusing import refusal


def score(text, short_names=None):
    return analyse(text, short_names).program.parts["score"].body


def test_runs_of_operators_are_flat():
    body = score("1 - 2 + --3 * 4 / 5")
    assert body.operators == ("-", "+")
    assert body.operands[2].operators == ("*", "/")
    assert body.operands[2].operands[0].times == 2


def test_a_span_takes_in_brackets_but_no_blanks():
    text = " ( (me) . hand [ ore ] ) # note\n + 1 "
    first = score(text).operands[0]
    assert text[first.start : first.end] == "( (me) . hand [ ore ] )"


def test_the_innermost_name_wins():
    outer = score("let c = 1; sum(c in corners: count(c in c.neighbours where c.open))")
    (around,), (inner,) = outer.clauses, outer.body.clauses
    assert inner.source.subject.variable is around.variable
    assert inner.test.subject.variable is inner.variable


def test_a_variable_that_hides_a_function_is_no_call_of_it():
    program = analyse("fn f(g) = g + count(h in hexes: h.pips); fn g() = f(1); fn h() = g; h").program
    assert list(program.functions) == ["f", "g", "h"]


def test_a_name_with_brackets_is_always_a_function():
    variable, call = score("let city_ready = 1; city_ready + city_ready()").operands
    assert (type(variable), type(call)) == (typed_ast.Local, typed_ast.Call)


@pytest.mark.parametrize("name", ["score", "robber", "gain", "avg", "abs", "letter", "inner", "fn_", "summit", "hex"])
def test_only_reserved_words_are_reserved(name):
    assert score(f"let {name} = 1; {name}").variable.name == name


def test_a_function_replaces_an_added_primitive_and_leaves_a_walk_alone():
    call, walk = score("fn avg(a, b) = (a + b) / 2; avg(1, 2) + avg(s in seats: s.points)").operands
    assert (type(call), type(walk)) == (typed_ast.Call, typed_ast.Walk)


def test_functions_come_callees_first_and_only_if_reached():
    functions = analyse("fn first() = second; fn second() = resource_types; 1").program.functions
    assert list(functions) == ["produces", "resource_types", "second", "first"]
    assert [function.from_library for function in functions.values()] == [True, True, False, False]


def test_a_part_holds_the_lets_it_needs_in_text_order():
    parts = analyse("let a = 1; let b = 2; let c = a; score: if(0, c, 0); robber: b + a").program.parts
    assert [let.variable.name for let in parts["score"].lets] == ["a", "c"]
    assert [let.variable.name for let in parts["robber"].lets] == ["a", "b"]


def test_a_let_or_result_may_be_of_any_kind_but_a_list():
    program = analyse(
        "fn cards() = if(1, me.hand, game.bank); let a = cards; let b = game; let c = me.ratio; 1"
    ).program
    assert [let.variable.kind for let in program.lets] == [Kind.CARDS, Kind.GAME, Kind.RATIOS]


def test_the_whole_library_checks_and_gives_numbers():
    functions = analyse(" + ".join(BUILT_IN_VALUES)).program.functions
    assert set(functions) == {function.name.text for function in library().functions}
    assert {function.body.kind for function in functions.values()} == {Kind.NUMBER}


def test_a_replacement_may_break_library_functions_that_the_bot_never_reaches():
    assert score("fn spot() = me; spot.points + cards_per_roll").kind is Kind.NUMBER
    assert refusal("fn spot() = me; fn unused() = best_spot; 1").offset == 3


@pytest.mark.parametrize(
    "text",
    [
        "spot(nope + 1).points[2]",
        "let a = nope; let b = a.points; count(x in b: x.pips) + spot(a)",
        "fn f() = nope; if(f, f, me) == 1",
        "fn f(x: nope) = x.pips; f(me) + f(1)",
        "sum(x in nope, y in x.hexes where y: y + x)",
        "nope(corners, me).total",
        "score: 1; nope: default + partner.points + hex.pips + me.hand[card]",
        "fn spot(c: nope) = 1; best_spot + next_spot",
    ],
)
def test_an_expression_at_fault_causes_no_further_error(text):
    assert [each.offset for each in refusal(text).errors] == [text.index("nope")]


def test_a_replacement_that_breaks_several_callers_is_refused_once():
    assert len(refusal("fn short() = 1; hand_build_progress").errors) == 1


def test_the_arguments_of_a_refused_call_are_still_checked():
    assert [each.code for each in refusal("abs(1, nope)").errors] == ["wrong_arity", "unknown_name"]


def test_a_hosts_short_names_replace_the_default_table():
    assert score("pts", {"pts": "victory_points"}).name == "victory_points"
    assert refusal("vp", {"pts": "victory_points"}).code == "unknown_name"
    assert refusal("vp", {}).code == "unknown_name"


def test_a_short_name_applies_only_where_the_name_means_nothing_else():
    table = dict.fromkeys(("spot", "ore", "city_ready", "x"), "victory_points")
    assert score("spot", table).name == "victory_points"
    assert score("sum(c in corners: spot(c))", table).body.name == "spot"
    assert score("city_ready", table).name == "city_ready"
    assert score("me.hand[ore]", table).resource.name == "ore"
    assert analyse("let x = x; x", table).program.lets[0].body.name == "victory_points"


@pytest.mark.parametrize(
    "table", [{"two words": "victory_points"}, {"vp": "spot"}, {1: "victory_points"}, {"vp": None}]
)
def test_a_malformed_table_is_the_hosts_error(table):
    with pytest.raises(ValueError, match="short name"):
        analyse("1", table)
