"""Syntax errors for constructs from other languages. Each fix rewrites the author's text in this language."""

from catanbot_compiler.diagnostics.errors import Diagnostic
from catanbot_compiler.language.builtins import PARTS, WALKS
from catanbot_compiler.syntax.errors.parse_failure import (
    COMPARISONS,
    FACTOR,
    FORMULA,
    INFIX_LOGIC,
    PRODUCT,
    SUM,
    TEST,
    ParseFailure,
)

_DECLARERS = {
    **dict.fromkeys(("def", "function", "func", "fun", "Fn", "FN"), "fn"),
    **dict.fromkeys(("var", "const", "val", "set", "Let", "LET"), "let"),
}
_MOST_TESTS = 8
_RESPELLED = {"===": "==", "is": "==", "!==": "!=", "<>": "!=", "=>": ">=", "=<": "<="}


def foreign_statement(here: ParseFailure) -> Diagnostic | None:
    first = here[here.statement]
    if here.statement == -1 and here[0].is_name and first.text in _DECLARERS:
        keyword = _DECLARERS[first.text]
        rest = "(...) = ...;" if keyword == "fn" else " = ...;"
        return here.error(f"There is no {first}: the word here is {keyword}.", f"Write {keyword} {here[0]}{rest}")
    if here[-1].text == "return":
        return here.error("There is no return: a formula is its own result.", "Remove the word.")
    if here[0].text in ("{", "}"):
        return here.error("The language has no braces.", "Group with ( ), and write a function as fn name(x) = ...;")
    return None


def prose(here: ParseFailure) -> Diagnostic | None:
    """Three plain words in a row, as when an assistant's reply is pasted whole."""
    if here.statement != -1 or not all(here[index].is_name for index in (-1, 0, 1)):
        return None
    if here[-1].text in (*PARTS, "if", "not") or here[0].text in (*INFIX_LOGIC, "if") or here.on_new_line(0):
        return None
    return here.error("These words are not a formula.", "Remove the line, or make it a note by starting it with #.")


def foreign_note(here: ParseFailure) -> Diagnostic | None:
    mark = here[0].text
    if mark not in ("//", "/*"):
        return None
    fix = "Start each line of the note with # instead."
    if mark == "//" and here[-1].ends_value and not here.on_new_line(0):
        fix = (
            f"For a note, write #. To divide and round down, write floor({here.left(PRODUCT)} / {here.right(FACTOR)})."
        )
    return here.error(f"There is no {mark}. Notes start with #.", fix)


def infix_logic(here: ParseFailure) -> Diagnostic | None:
    function = INFIX_LOGIC.get(here[0].text)
    if not function or not here[-1].ends_value:
        return None
    tests, index = [here.left(TEST)], 0
    while INFIX_LOGIC.get(here[index].text) == function:
        tests.append(here.right(TEST, of=index))
        index = here.last_of_operand(index + 1, TEST) + 1
    cause = f"{function} goes in front of its tests, with brackets." if here[0].is_name else f"There is no {here[0]}."
    return here.error(
        cause, f"Write {function}({', '.join(tests[:_MOST_TESTS])}{', ...' if tests[_MOST_TESTS:] else ''})."
    )


def prefix_not(here: ParseFailure) -> Diagnostic | None:
    if here[0].text in ("!", "~") and not here[-1].ends_value:
        return here.error(f"There is no {here[0]}.", f"Write not({here.right(FACTOR)}).")
    if here[-1].text == "not" and here[0].begins_value:
        return here.error("not takes its test in brackets.", f"Write not({here.right(TEST, of=-1)}).")
    return None


def ternary(here: ParseFailure) -> Diagnostic | None:
    if here[0].text != "?":
        return None
    colon = here.last_of_operand(1, FORMULA) + 1
    otherwise = here.right(FORMULA, of=colon) if here[colon].text == ":" else "0"
    return here.error("There is no ? : choice.", f"Write if({here.left(FORMULA)}, {here.right(FORMULA)}, {otherwise}).")


def worded_conditional(here: ParseFailure) -> Diagnostic | None:
    """`a if test else b`, `if test then a else b`, and `if` in place of `where`."""
    cause = "if is written as a function of three values: the test, then the value when true and when false."
    if here[0].text == "if" and here[-1].ends_value:
        if here.in_walk_head:
            return here.error("A walk picks its items with where, not if.", f"Write where {here.right(FORMULA)}.")
        otherwise = _else_branch(here, here.last_of_operand(1, FORMULA) + 1)
        return here.error(cause, f"Write if({here.right(FORMULA)}, {here.left(FORMULA)}, {otherwise}).")
    if here[-1].text == "if" and here[0].begins_value:
        then = here.last_of_operand(0, FORMULA) + 1
        value = here.right(FORMULA, of=then) if here[then].text in ("then", ":") else "..."
        otherwise = _else_branch(here, here.last_of_operand(then + 1, FORMULA) + 1)
        return here.error(cause, f"Write if({here.right(FORMULA, of=-1)}, {value}, {otherwise}).")
    if here[0].text in ("then", "else") and here[-1].ends_value:
        return here.error(cause, "Write if(test, when_true, when_false).")
    return None


def chained_comparison(here: ParseFailure) -> Diagnostic | None:
    earlier = here.first_of_operand(-1, SUM) - 1
    if here[0].text not in COMPARISONS or not here[-1].ends_value or here[earlier].text not in COMPARISONS:
        return None
    low, middle, high = here.left(SUM, of=earlier), here.left(SUM), here.right(SUM)
    fix = f"Write and({low} {here[earlier]} {middle}, {middle} {here[0]} {high})."
    return here.error("A comparison takes two values at a time.", fix)


def assignment(here: ParseFailure) -> Diagnostic | None:
    sign, name = here[0].text, here[-1]
    if sign in ("+=", "-=", "*=", "/=") and name.is_name:
        fix = f"Give the new value a name of its own: let {name}2 = {name} {sign[0]} {here.right(FORMULA)};"
        return here.error(f"There is no {sign}: a name keeps the value it was given.", fix)
    if sign != "=" or not name.ends_value:
        return None
    if here.statement == -1 and name.text in PARTS:
        return here.error("A part's name is followed by a colon, not =.", f"Write {name}: {here.right(FORMULA)};")
    if here.statement == -1 and name.is_name:
        return here.error("Naming a value starts with let.", f"Write let {name} = {here.right(FORMULA)};")
    if here.in_declaration_head:
        return None
    if not here.open and here[here.statement].is_name and here[here.statement + 1].text == "(":
        return here.error("Defining a function starts with fn.", f"Write fn {here.quote(here.statement, -1)} = ...;")
    fix = f"To compare, write {here.left(SUM)} == {here.right(SUM)}."
    return here.error("A single = only gives a let or a function its meaning.", fix)


def foreign_operator(here: ParseFailure) -> Diagnostic | None:
    sign = here[0].text
    if not here[-1].ends_value or here.in_declaration_head:
        return None
    if sign in ("^", "**"):
        base, power = here.left(FACTOR), here.right(FACTOR)
        products = {"2": f"{base} * {base}", "3": f"{base} * {base} * {base}"}
        spelled = f"sqrt({base})" if power in ("0.5", ".5") else products.get(power)
        fix = f"Write {spelled}." if spelled else f"Multiply it out, as {products['2']} for a square, or use sqrt."
        return here.error(f"There is no {sign} for powers.", fix)
    if sign in ("%", "mod"):
        whole, divisor = here.left(PRODUCT), here.right(FACTOR)
        return here.error(
            f"There is no {sign}.", f"The remainder is ({whole} - {divisor} * floor({whole} / {divisor}))."
        )
    if sign == "=>" and here.callee in WALKS:
        return here.error("There is no =>.", "A walk's body follows a colon, as in sum(c in corners: c.building).")
    if sign == "is" and here[1].text == "not":
        return here.error("There is no is not.", f"Write {here.left(SUM)} != {here.right(SUM, of=1)}.")
    if sign in _RESPELLED:
        return here.error(f"There is no {sign}.", f"Write {here.left(SUM)} {_RESPELLED[sign]} {here.right(SUM)}.")
    return None


def comprehension(here: ParseFailure) -> Diagnostic | None:
    if here[0].text != "for" and here[-1].text != "for":
        return None
    word = 0 if here[0].text == "for" else -1
    if here[word + 2].text != "in":
        return None
    source_ends = here.last_of_operand(word + 3, FORMULA | {"if"})
    head = here.quote(word + 1, source_ends)
    if here[source_ends + 1].text in ("if", "where"):
        head += f" where {here.right(FORMULA, of=source_ends + 1)}"
    walk = here.callee if here.callee in WALKS else "sum"
    body = here.left(FORMULA, of=word)
    fix = (
        f"Write {walk}({head})."
        if walk == "count" and body == here[word + 1].text
        else f"Write {walk}({head}: {body})."
    )
    return here.error("There is no for. A walk names its list first, and its body comes after a colon.", fix)


def _else_branch(here: ParseFailure, index: int) -> str:
    return here.right(FORMULA, of=index) if here[index].text == "else" else "0"
