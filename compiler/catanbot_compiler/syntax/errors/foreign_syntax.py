"""Syntax refusals of habits from other languages. Each gives this language's spelling of what the author wrote."""

from catanbot_compiler.diagnostics.errors import Fault
from catanbot_compiler.language.builtins import PARTS, WALKS
from catanbot_compiler.syntax.errors.parse_failure import (
    COMPARISONS,
    FACTOR,
    FORMULA,
    INFIX_LOGIC,
    PRODUCT,
    SUM,
    TEST,
    Stop,
)

_DECLARERS = {
    **dict.fromkeys(("def", "function", "func", "fun", "Fn", "FN"), "fn"),
    **dict.fromkeys(("var", "const", "val", "set", "Let", "LET"), "let"),
}
_MOST_TESTS = 8
_RESPELLED = {"===": "==", "is": "==", "!==": "!=", "<>": "!=", "=>": ">=", "=<": "<="}


def foreign_statement(stop: Stop) -> Fault | None:
    first = stop[stop.statement]
    if stop.statement == -1 and stop[0].is_name and first.text in _DECLARERS:
        keyword = _DECLARERS[first.text]
        rest = "(...) = ...;" if keyword == "fn" else " = ...;"
        return stop.fault(f"There is no {first}: the word here is {keyword}.", f"Write {keyword} {stop[0]}{rest}")
    if stop[-1].text == "return":
        return stop.fault("There is no return: a formula is its own result.", "Remove the word.")
    if stop[0].text in ("{", "}"):
        return stop.fault("The language has no braces.", "Group with ( ), and write a function as fn name(x) = ...;")
    return None


def prose(stop: Stop) -> Fault | None:
    """Three plain words in a row, as when an assistant's reply is pasted whole."""
    if stop.statement != -1 or not all(stop[index].is_name for index in (-1, 0, 1)):
        return None
    if stop[-1].text in (*PARTS, "if", "not") or stop[0].text in (*INFIX_LOGIC, "if") or stop.on_new_line(0):
        return None
    return stop.fault("These words are not a formula.", "Remove the line, or make it a note by starting it with #.")


def foreign_note(stop: Stop) -> Fault | None:
    mark = stop[0].text
    if mark not in ("//", "/*"):
        return None
    fix = "Start each line of the note with # instead."
    if mark == "//" and stop[-1].ends_value and not stop.on_new_line(0):
        fix = (
            f"For a note, write #. To divide and round down, write floor({stop.left(PRODUCT)} / {stop.right(FACTOR)})."
        )
    return stop.fault(f"There is no {mark}. Notes start with #.", fix)


def infix_logic(stop: Stop) -> Fault | None:
    function = INFIX_LOGIC.get(stop[0].text)
    if not function or not stop[-1].ends_value:
        return None
    tests, index = [stop.left(TEST)], 0
    while INFIX_LOGIC.get(stop[index].text) == function:
        tests.append(stop.right(TEST, of=index))
        index = stop.last_of_operand(index + 1, TEST) + 1
    cause = f"{function} goes in front of its tests, with brackets." if stop[0].is_name else f"There is no {stop[0]}."
    return stop.fault(
        cause, f"Write {function}({', '.join(tests[:_MOST_TESTS])}{', ...' if tests[_MOST_TESTS:] else ''})."
    )


def prefix_not(stop: Stop) -> Fault | None:
    if stop[0].text in ("!", "~") and not stop[-1].ends_value:
        return stop.fault(f"There is no {stop[0]}.", f"Write not({stop.right(FACTOR)}).")
    if stop[-1].text == "not" and stop[0].begins_value:
        return stop.fault("not takes its test in brackets.", f"Write not({stop.right(TEST, of=-1)}).")
    return None


def ternary(stop: Stop) -> Fault | None:
    if stop[0].text != "?":
        return None
    colon = stop.last_of_operand(1, FORMULA) + 1
    otherwise = stop.right(FORMULA, of=colon) if stop[colon].text == ":" else "0"
    return stop.fault("There is no ? : choice.", f"Write if({stop.left(FORMULA)}, {stop.right(FORMULA)}, {otherwise}).")


def worded_conditional(stop: Stop) -> Fault | None:
    """`a if test else b`, `if test then a else b`, and `if` in place of `where`."""
    cause = "if is written as a function of three values: the test, then the value when true and when false."
    if stop[0].text == "if" and stop[-1].ends_value:
        if stop.in_walk_head:
            return stop.fault("A walk picks its items with where, not if.", f"Write where {stop.right(FORMULA)}.")
        otherwise = _else_branch(stop, stop.last_of_operand(1, FORMULA) + 1)
        return stop.fault(cause, f"Write if({stop.right(FORMULA)}, {stop.left(FORMULA)}, {otherwise}).")
    if stop[-1].text == "if" and stop[0].begins_value:
        then = stop.last_of_operand(0, FORMULA) + 1
        value = stop.right(FORMULA, of=then) if stop[then].text in ("then", ":") else "..."
        otherwise = _else_branch(stop, stop.last_of_operand(then + 1, FORMULA) + 1)
        return stop.fault(cause, f"Write if({stop.right(FORMULA, of=-1)}, {value}, {otherwise}).")
    if stop[0].text in ("then", "else") and stop[-1].ends_value:
        return stop.fault(cause, "Write if(test, when_true, when_false).")
    return None


def chained_comparison(stop: Stop) -> Fault | None:
    earlier = stop.first_of_operand(-1, SUM) - 1
    if stop[0].text not in COMPARISONS or not stop[-1].ends_value or stop[earlier].text not in COMPARISONS:
        return None
    low, middle, high = stop.left(SUM, of=earlier), stop.left(SUM), stop.right(SUM)
    fix = f"Write and({low} {stop[earlier]} {middle}, {middle} {stop[0]} {high})."
    return stop.fault("A comparison takes two values at a time.", fix)


def assignment(stop: Stop) -> Fault | None:
    sign, name = stop[0].text, stop[-1]
    if sign in ("+=", "-=", "*=", "/=") and name.is_name:
        fix = f"Give the new value a name of its own: let {name}2 = {name} {sign[0]} {stop.right(FORMULA)};"
        return stop.fault(f"There is no {sign}: a name keeps the value it was given.", fix)
    if sign != "=" or not name.ends_value:
        return None
    if stop.statement == -1 and name.text in PARTS:
        return stop.fault("A part's name is followed by a colon, not =.", f"Write {name}: {stop.right(FORMULA)};")
    if stop.statement == -1 and name.is_name:
        return stop.fault("Naming a value starts with let.", f"Write let {name} = {stop.right(FORMULA)};")
    if stop.in_declaration_head:
        return None
    if not stop.open and stop[stop.statement].is_name and stop[stop.statement + 1].text == "(":
        return stop.fault("Defining a function starts with fn.", f"Write fn {stop.quote(stop.statement, -1)} = ...;")
    fix = f"To compare, write {stop.left(SUM)} == {stop.right(SUM)}."
    return stop.fault("A single = only gives a let or a function its meaning.", fix)


def foreign_operator(stop: Stop) -> Fault | None:
    sign = stop[0].text
    if not stop[-1].ends_value or stop.in_declaration_head:
        return None
    if sign in ("^", "**"):
        base, power = stop.left(FACTOR), stop.right(FACTOR)
        products = {"2": f"{base} * {base}", "3": f"{base} * {base} * {base}"}
        spelled = f"sqrt({base})" if power in ("0.5", ".5") else products.get(power)
        fix = f"Write {spelled}." if spelled else f"Multiply it out, as {products['2']} for a square, or use sqrt."
        return stop.fault(f"There is no {sign} for powers.", fix)
    if sign in ("%", "mod"):
        whole, divisor = stop.left(PRODUCT), stop.right(FACTOR)
        return stop.fault(
            f"There is no {sign}.", f"The remainder is ({whole} - {divisor} * floor({whole} / {divisor}))."
        )
    if sign == "=>" and stop.callee in WALKS:
        return stop.fault("There is no =>.", "A walk's body follows a colon, as in sum(c in corners: c.building).")
    if sign == "is" and stop[1].text == "not":
        return stop.fault("There is no is not.", f"Write {stop.left(SUM)} != {stop.right(SUM, of=1)}.")
    if sign in _RESPELLED:
        return stop.fault(f"There is no {sign}.", f"Write {stop.left(SUM)} {_RESPELLED[sign]} {stop.right(SUM)}.")
    return None


def comprehension(stop: Stop) -> Fault | None:
    if stop[0].text != "for" and stop[-1].text != "for":
        return None
    word = 0 if stop[0].text == "for" else -1
    if stop[word + 2].text != "in":
        return None
    source_ends = stop.last_of_operand(word + 3, FORMULA | {"if"})
    head = stop.quote(word + 1, source_ends)
    if stop[source_ends + 1].text in ("if", "where"):
        head += f" where {stop.right(FORMULA, of=source_ends + 1)}"
    walk = stop.callee if stop.callee in WALKS else "sum"
    body = stop.left(FORMULA, of=word)
    fix = (
        f"Write {walk}({head})."
        if walk == "count" and body == stop[word + 1].text
        else f"Write {walk}({head}: {body})."
    )
    return stop.fault("There is no for. A walk names its list first, and its body comes after a colon.", fix)


def _else_branch(stop: Stop, index: int) -> str:
    return stop.right(FORMULA, of=index) if stop[index].text == "else" else "0"
