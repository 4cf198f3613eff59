"""Syntax errors for constructs from other languages. Each fix rewrites the author's text in this language."""

import re

from catanbot_compiler.diagnostics.errors import Diagnostic, Edit
from catanbot_compiler.diagnostics.wording import shorten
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
from catanbot_compiler.syntax.lexer import is_prose
from catanbot_compiler.syntax.settings_note import setting_as_code

_DECLARERS = {
    **dict.fromkeys(("def", "function", "func", "fun", "Fn", "FN"), "fn"),
    **dict.fromkeys(("var", "const", "val", "set", "Let", "LET"), "let"),
}
_RESPELLED = {"===": "==", "is": "==", "!==": "!=", "<>": "!=", "=>": ">=", "=<": "<="}
_WORDED = {"x": "*", "X": "*", "times": "*", "plus": "+", "minus": "-"}
_CHOICE = "if(test, when_true, when_false)"
_PARAMETER = r"\s*+[A-Za-z_]\w*+\s*+(?::\s*+\w++\s*+)?"
_HEADING = re.compile(rf"\w++\s*+\((?:{_PARAMETER}(?:,{_PARAMETER})*+)?\)\s*+=(?!=)")
_BLOCK_NOTE = re.compile(r"/\*(.*?)\*/", re.DOTALL)
_BETWEEN_ALTERNATIVES = FORMULA | {word for word, function in INFIX_LOGIC.items() if function == "or"}


def setting(here: ParseFailure) -> Diagnostic | None:
    if here.open or not (found := setting_as_code(here.code, here[here.statement].start)):
        return None
    return here.error("A bot's depth is set in a note, not in a statement.", found.fix, edit=found.edit)


def foreign_statement(here: ParseFailure) -> Diagnostic | None:
    first = here[here.statement]
    if here.statement == -1 and here[0].is_name and first.text in _DECLARERS:
        keyword = _DECLARERS[first.text]
        return here.substitute(f"There is no {first}: the word here is {keyword}.", -1, keyword)
    if (heading := _HEADING.match(here.code, first.start)) and first.is_name and here[0].start < heading.end():
        edit = Edit(first.start, first.start, "fn ")
        return here.error("Defining a function starts with fn.", f"Write fn before {first}.", edit=edit)
    if here[-1].text == "return":
        edit = Edit(here[-1].start, here[0].start, "")
        return here.error("There is no return: a formula is its own result.", "Remove the word.", edit=edit)
    if here[0].text in ("{", "}"):
        return here.error("The language has no braces.", "Group with ( ), and write a function as fn name(x) = ...;")
    return None


def prose(here: ParseFailure) -> Diagnostic | None:
    """Three plain words in a row, as when an assistant's reply is pasted whole."""
    if here.statement != -1 or not all(here[index].is_name for index in (-1, 0, 1)):
        return None
    if here[-1].text in (*PARTS, "if", "not") or here[0].text in (*INFIX_LOGIC, *_WORDED, "if") or here.on_new_line(0):
        return None
    start = here[-1].start
    edit = Edit(start, start, "# ") if re.fullmatch(r"[^-+*/=;]*", here.rest_of_line(-1)) else None
    return here.error("These words are not a formula.", "If they are a note, start it with #.", edit=edit)


def foreign_note(here: ParseFailure) -> Diagnostic | None:
    mark = here[0].text
    cause = f"There is no {mark}. Notes start with #."
    if mark == "/*":
        block = _BLOCK_NOTE.match(here.code, here[0].start)
        edit = block and Edit(*block.span(), "".join(f"# {line.strip()}\n" for line in block[1].split("\n")))
        return here.error(cause, "Start each line of the note with # instead, and end it with its line.", edit=edit)
    if mark != "//":
        return None
    if not here[-1].ends_value or here.on_new_line(0) or not here[1].begins_value or here.on_new_line(1):
        return here.rewrite(cause, 0, 0, "#", "Write # instead.")
    if here[1].text not in here.known_words and is_prose(here.rest_of_line(1)):
        return here.rewrite(cause, 0, 0, "#", "Write # instead.")
    quotient = f"floor({here.left(PRODUCT)} / {here.right(FACTOR)})"
    return here.error(cause, f"For a note, write #. To divide and round down, write {shorten(quotient)}.")


def infix_logic(here: ParseFailure) -> Diagnostic | None:
    function = INFIX_LOGIC.get(here[0].text)
    if not function or not here[-1].ends_value:
        return None
    boundaries = TEST if function == "and" else _BETWEEN_ALTERNATIVES  # `and` binds more tightly
    tests, index = [here.left(boundaries)], 0
    while INFIX_LOGIC.get(here[index].text) == function:
        tests.append(here.right(boundaries, of=index))
        index = here.last_of_operand(index + 1, boundaries) + 1
    cause = f"{function} goes in front of its tests, with brackets."
    if not here[0].is_name:
        cause = f"There is no {here[0]}: {cause}"
    first = here.first_of_operand(-1, boundaries)
    if here.holds_sum(first, index - 1):
        return _unclear(here, cause, f"{function}(a, b)")
    return here.rewrite(cause, first, index - 1, f"{function}({', '.join(tests)})")


def prefix_not(here: ParseFailure) -> Diagnostic | None:
    is_tilde = here[0].text == "~" and (here[1].is_name or here[1].text == "(")  # `~5` and `~~x~~` negate nothing
    if (here[0].text == "!" or is_tilde) and not here[-1].ends_value:
        cause = f"There is no {here[0]}: the function is not."
        return here.rewrite(cause, 0, here.last_of_operand(1, FACTOR), _call("not", here.right(FACTOR)))
    if here[-1].text == "not" and here[0].begins_value:
        # After an operator, as in `5 * not a + b`, the test cannot reach past the next one.
        reach = FACTOR if here[-2].text in FACTOR - TEST else TEST
        negation = _call("not", here.right(reach, of=-1))
        return here.rewrite("not takes its test in brackets.", -1, here.last_of_operand(0, reach), negation)
    return None


def ternary(here: ParseFailure) -> Diagnostic | None:
    if here[0].text != "?":
        return None
    cause = "There is no ? : choice, only if(test, when_true, when_false)."
    colon = _last_of_branch(here, 1) + 1
    if here[colon].text != ":":
        return here.error(cause)
    first, last = here.first_of_operand(-1, FORMULA), _last_of_branch(here, colon + 1)
    if here.holds_sum(first, -1) or (not here.open and here.holds_sum(colon + 1, last)):
        return _unclear(here, cause, _CHOICE)
    choice = f"if({here.left(FORMULA)}, {here.quote(1, colon - 1)}, {here.quote(colon + 1, last)})"
    return here.rewrite(cause, first, last, choice)


def worded_conditional(here: ParseFailure) -> Diagnostic | None:
    """`a if test else b`, `if test then a else b`, and `if` in place of `where`."""
    cause = "if is written as a function of three values: if(test, when_true, when_false)."
    if here[0].text == "if" and here[-1].ends_value:
        otherwise = here.last_of_operand(1, FORMULA) + 1
        if here.in_walk_head and here[otherwise].text != "else":
            return here.substitute("A walk picks its items with where, not if.", 0, "where")
        first, test, value = here.first_of_operand(-1, FORMULA), here.right(FORMULA), here.left(FORMULA)
    elif here[-1].text == "if" and here[0].begins_value:
        then = here.last_of_operand(0, FORMULA) + 1
        if here[then].text not in ("then", ":"):
            return here.error(cause)
        otherwise = here.last_of_operand(then + 1, FORMULA) + 1
        first, test, value = -1, here.right(FORMULA, of=-1), here.right(FORMULA, of=then)
    else:
        return here.error(cause) if here[0].text in ("then", "else") and here[-1].ends_value else None
    if here[otherwise].text != "else":
        return here.error(cause)
    start = otherwise + (2 if here[otherwise + 1].text == ":" else 1)
    last = _last_of_branch(here, start)
    if not here.open and (here.holds_sum(first, -1) or here.holds_sum(start, last)):
        return _unclear(here, cause, _CHOICE)
    return here.rewrite(cause, first, last, f"if({test}, {value}, {here.quote(start, last)})")


def chained_comparison(here: ParseFailure) -> Diagnostic | None:
    index = here.first_of_operand(-1, SUM) - 1
    if here[0].text not in COMPARISONS or not here[-1].ends_value or here[index].text not in COMPARISONS:
        return None
    cause, first, tests, signs = (
        "A comparison takes two values at a time.",
        here.first_of_operand(index - 1, SUM),
        [],
        "",
    )
    while here[index].text in COMPARISONS:
        tests.append(f"{here.left(SUM, of=index)} {here[index]} {here.right(SUM, of=index)}")
        signs += here[index].text[0]
        index = here.last_of_operand(index + 1, SUM) + 1
    if set(signs) not in ({"<"}, {">"}, {"="}):  # `a < b == c` is no range
        return here.error(cause, "Put brackets around the one that comes first, or join two with and(a, b).")
    if here.holds_sum(first, index - 1):
        return _unclear(here, cause, "and(a < b, b < c)")
    return here.rewrite(cause, first, index - 1, f"and({', '.join(tests)})")


def assignment(here: ParseFailure) -> Diagnostic | None:
    sign, name = here[0].text, here[-1]
    if sign in ("+=", "-=", "*=", "/=") and name.is_name:
        fix = "Give the new value a name of its own, with another let."
        return here.error(f"There is no {sign}: a name keeps the value it was given.", fix)
    if sign in ("=", "!") and name.ends_value and here[1].text in (("=", "<", ">") if sign == "=" else ("=",)):
        joined = sign + here[1].text
        return here.rewrite("A comparison's sign has no space in it.", 0, 1, _RESPELLED.get(joined, joined))
    if sign != "=" or not name.ends_value:
        return None
    if here.statement == -1 and name.text in PARTS:
        return here.rewrite("A part's name is followed by a colon, not =.", -1, 0, f"{name}:")
    if here.statement == -1 and name.is_name:
        cause = "Naming a value starts with let."
        if not here.is_used_elsewhere(-1):
            return here.error(cause, f"Nothing uses {name}. If this is the score, start it with score: instead.")
        return here.rewrite(cause, -1, 0, f"let {name.text} =")
    if here.in_declaration_head:
        return None
    if not here.open and here.on_new_line(-1) and name.is_name:
        return here.error("A single = only gives a let or a function its meaning.")
    fix = f"To compare, write {shorten(f'{here.left(SUM)} == {here.right(SUM)}')}."
    return here.rewrite("A single = only gives a let or a function its meaning.", 0, 0, "==", fix)


def foreign_operator(here: ParseFailure) -> Diagnostic | None:
    sign = here[0].text
    if not here[-1].ends_value or here.in_declaration_head:
        return None
    if sign in ("^", "**"):
        return _power(here)
    if sign in ("%", "mod"):
        whole, divisor = here.left(PRODUCT), here.right(FACTOR)
        span = here.first_of_operand(-1, PRODUCT), here.last_of_operand(1, FACTOR)
        remainder = f"({whole} - {divisor} * floor({whole} / {divisor}))"
        return here.rewrite(f"There is no {sign} for a remainder.", *span, remainder)
    if sign == "=>" and here.in_walk_head:
        if here[here.last_of_operand(1, FORMULA) + 1].text == ")" and here.callee != "count":
            return here.rewrite("There is no =>. A walk's body follows a colon.", 0, 0, ":", "Write : instead.")
        if here[here.last_of_operand(1, FORMULA) + 1].text == ")":
            return here.error("There is no =>.", "Write : before a walk's body, or >= to compare.")
    if sign == "is" and here[1].text == "not":
        return here.respell("There is no is not.", 1, "!=")
    if sign in _RESPELLED:
        return here.respell(f"There is no {sign}.", 0, _RESPELLED[sign])
    if sign in _WORDED and here[1].begins_value and not (sign in here.known_names and here[1].text == "("):
        return here.respell(f"{sign} is not an operator.", 0, _WORDED[sign])
    return None


def comprehension(here: ParseFailure) -> Diagnostic | None:
    if here[0].text != "for" and here[-1].text != "for":
        return None
    word = 0 if here[0].text == "for" else -1
    if here[word + 2].text != "in":
        return None
    cause = "There is no for. A walk names its list first, and its body comes after a colon."
    clauses, index = [], word
    while here[index].text == "for":
        last = here.last_of_operand(index + 3, FORMULA | {"if"})
        clauses.append(here.quote(index + 1, last))
        if here[last + 1].text in ("if", "where"):
            clauses[-1] += f" where {here.right(FORMULA, of=last + 1)}"
            last = here.last_of_operand(last + 2, FORMULA)
        index = last + 1
    if here.callee not in WALKS or here.first_of_operand(word - 1, FORMULA) != here.open[-1] + 1:
        return here.error(cause, "Write it as sum(c in corners: c.building) is written.")
    body = here.left(FORMULA, of=word)
    ending = "" if here.callee == "count" and body == here[word + 1].text else f": {body}"
    if here[index].text != ")":
        return here.error(cause)
    return here.rewrite(cause, here.open[-1] - 1, index, f"{here.callee}({', '.join(clauses)}{ending})")


def _unclear(here: ParseFailure, cause: str, spelling: str) -> Diagnostic:
    """In `100 * vp + vp > 8 ? 50 : 0`, only the author knows which terms belong to the test."""
    return here.error(cause, f"Write {spelling}, and keep any other terms of the sum outside its brackets.")


def _power(here: ParseFailure) -> Diagnostic:
    cause = f"There is no {here[0]} for powers."
    base, power, first = here.left(FACTOR), here.right(FACTOR), here.first_of_operand(-1, FACTOR)
    if power in ("0.5", ".5"):
        spelled = _call("sqrt", base)
    elif power in ("2", "3", "4"):
        spelled = f"({' * '.join([base] * int(power))})"
    else:
        return here.error(cause, "Multiply a whole power out, as x * x for a square, or use sqrt.")
    return here.rewrite(cause, first, here.last_of_operand(1, FACTOR), spelled)


def _last_of_branch(here: ParseFailure, first: int) -> int:
    """Where the branch of a choice ends. It may hold further choices."""
    last, unanswered = here.last_of_operand(first, FORMULA), 0
    while (sign := here[last + 1].text) in ("?", "then", "else") or (sign == ":" and unanswered):
        unanswered += (sign == "?") - (sign == ":")
        last = here.last_of_operand(last + 2, FORMULA)
    return last


def _call(function: str, argument: str) -> str:
    is_bracketed = re.fullmatch(r"\([^()]*\)", argument)
    return function + (argument if is_bracketed else f"({argument})")
