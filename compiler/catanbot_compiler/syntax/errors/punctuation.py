"""Syntax refusals of this language's own forms with a piece missing or out of place."""

from catanbot_compiler.diagnostics.errors import Fault
from catanbot_compiler.diagnostics.spelling import nearest
from catanbot_compiler.diagnostics.wording import listing, shorten
from catanbot_compiler.language.builtins import BOARD_LISTS, KEYWORDS, PARTS, WALKS
from catanbot_compiler.syntax.errors.parse_failure import FACTOR, FORMULA, Stop
from catanbot_compiler.syntax.lexer import CLOSER_OF, CLOSERS

_WALK_FORM = "A walk is written as sum(c in corners where c.open: spot(c)), and the where is optional."


def unclosed_bracket(stop: Stop) -> Fault | None:
    statement_is_over = stop[0].text in (";", "") or stop.begins_statement(0)
    if not stop.open or not statement_is_over or stop.is_closed(stop.open[-1]):
        return None
    if stop[0].text == ";":
        place = f"before the ; on line {stop.line(0)}"
    else:
        place = f"after {stop[-1]} on line {stop.line(-1)}"
    closer = CLOSER_OF[stop[stop.open[-1]].text]
    fix = f"Add {closer} {place}" if stop[-1].ends_value else f"Finish the formula and add {closer} {place}"
    return stop.fault(f"{_bracket(stop)} is never closed.", f"{fix}, or earlier if it belongs there.", stop.open[-1])


def stray_bracket(stop: Stop) -> Fault | None:
    found = stop[0].text
    if found == "[" and not stop[-1].ends_value:
        fix = "Group with ( ). Only the board's lists can be walked, as r in resources where or(r == ore, r == grain)."
        return stop.fault("Square brackets only read a count by resource, as me.hand[r] does.", fix)
    if found not in CLOSERS or not stop[-1].ends_value:
        return None
    if not stop.open:
        return stop.fault(f"This {found} closes nothing.", "Remove it, or add the bracket that it should close.")
    closer = CLOSER_OF[stop[stop.open[-1]].text]
    if found != closer:
        return stop.fault(f"{_bracket(stop)} is still open, and {found} cannot close it.", f"Write {closer} first.")
    return None


def missing_semicolon(stop: Stop) -> Fault | None:
    if stop.open or stop.in_declaration_head or stop.statement == 0:
        return None
    # A part's label reads as a value, so after a dangling operator the parser stops only at the colon.
    following = -1 if stop.statement < -1 and stop.begins_statement(-1) else 0
    labelled = stop[0].is_name and stop[1].text == ":"
    if not (stop.begins_statement(following) or labelled or (stop[0].begins_value and stop.on_new_line(0))):
        return None
    statement, last = _statement(stop), stop[following - 1]
    if not last.ends_value:
        fix = f"Finish it after {last}, or remove that, and end it with ;"
        return stop.fault(f"{statement} is unfinished where the next statement begins.", fix)
    fix = f"Add ; after {last} on line {stop.line(following - 1)}."
    if not (stop.begins_statement(following) or labelled):
        fix += " If the formula goes on, join the lines with an operator such as + instead."
    return stop.fault(f"{statement} needs a ; at its end, before the next statement begins.", fix)


def malformed_declaration(stop: Stop) -> Fault | None:
    if stop[-1].text == "=" and stop[0].text == ">" and stop.touches(0):
        return stop.fault("There is no =>.", "Write = on its own.")
    if not stop.in_declaration_head:
        return None
    is_let = stop[stop.statement].text == "let"
    if stop.statement == -1:
        fix = "A name is letters, digits and _, and does not start with a digit."
        return stop.fault(f"{stop[-1]} needs a name after it, but {_found(stop)}.", fix)
    name = stop[stop.statement + 1]
    if is_let and stop[0].text == "(":
        return stop.fault("A let takes no values.", f"Make it a function: fn {name}(...) = ...;")
    if stop.statement == -2 and (stop[0].kind == "word" or (stop[0].text == "-" and stop.touches(0))):
        return stop.fault("A name is a single word of letters, digits and _.", "Join its words with _.")
    if stop.open:
        fix = f"Write each as a name, with its kind after a colon unless it is a number: fn {name}(c: corner, x) = ...;"
        return stop.fault(f"The parameters of {name} cannot continue: {_found(stop)}.", fix)
    head = stop.quote(stop.statement, -1)
    no_kind = " The kind of its value is never written." if stop[0].text in (":", "->") else ""
    return stop.fault(f"{head} needs = next, but {_found(stop)}.", f"Write {head} = and then its formula.{no_kind}")


def malformed_walk(stop: Stop) -> Fault | None:
    walk = stop.callee
    if walk not in WALKS:
        return None
    if not stop.in_walk_head:
        if stop[0].text == "where" and stop[stop.open[-1] + 2].text == "in":
            return stop.fault("where comes before the colon, straight after its list.", _WALK_FORM)
        if stop[0].text in ("where", ":") and stop[stop.open[-1] + 2].text != "in":
            return stop.fault(f"{walk} needs a name for each item, then in, then the list.", _WALK_FORM)
        if stop.open[-1] == -2 and stop[-1].is_name and (stop[0].text == "of" or stop[0].text in BOARD_LISTS):
            return stop.fault(f"in comes between {stop[-1]} and its list.", _WALK_FORM)
        return None
    if stop[-1].text == "," or stop[-2].text == ",":
        fix = "Put a colon before the body. To keep items by two tests, write where and(a, b)."
        return stop.fault("After a comma a walk expects another name, in and a list.", fix)
    if not stop[-1].ends_value or stop[0].text == "in":
        return None
    if stop[0].text == ")":
        head = stop.quote(stop.open[-1] + 1, -1)
        fix = f"Write {walk}({head}: ...), or count({head}) to count the items."
        return stop.fault(f"{walk} needs a colon and a body, which says what each item is worth.", fix)
    if stop[0].text == "where":
        return stop.fault("Each list takes one where.", "Join the tests: where and(a, b).")
    if stop[0].is_name and stop[1].text == "in":
        return stop.fault("A walk's lists are separated by commas.", f"Add , before {stop[0]}.")
    return stop.fault(f"This walk needs where, a comma or a colon next, but {_found(stop)}.", _WALK_FORM)


def misplaced_walk(stop: Stop) -> Fault | None:
    if stop[0].text not in ("in", "where") or not stop[-1].ends_value:
        return None
    if stop[0].text == "where":
        return stop.fault("where belongs in a walk, straight after its list.", "Elsewhere, write if(test, value, 0).")
    if stop.callee and stop.open[-1] == -2 and stop.callee not in ("if", "and", "or", "not"):
        meant = "".join(f"Did you mean {walk}? " for walk in nearest(stop.callee, WALKS)[:1])
        return stop.fault(f"{shorten(stop.callee)} is not a walk.", f"{meant}The walks are {listing(WALKS)}.")
    fix = f"To test whether a list holds it, write any(x in {stop.right(FACTOR)}: x == {stop.left(FACTOR)})."
    return stop.fault("in belongs only at the start of a walk.", fix)


def missing_value(stop: Stop) -> Fault | None:
    last, found = stop[-1], stop[0]
    if last.ends_value:
        return None
    if last.text == ".":
        return stop.fault(f"A dot needs the name of a field after it, but {_found(stop)}.", "Write one, as me.points.")
    if last.text in ("", ";"):
        joined = last.text == ";" and found.text in ("+", "*", "/")
        fix = f"If this carries on the formula before it, remove the ; on line {stop.line(-1)}." if joined else None
        cause = f"A statement cannot start with {found}."
        return stop.fault(cause, fix or "Start with let, fn, a part's name such as score:, or a formula.")
    if found.text == "+":
        fix = "Remove this +."
    elif found.text in ("let", "fn"):
        fix = f"{found} starts a statement of its own, and cannot stand inside a formula."
    elif found.text in KEYWORDS:
        fix = f"{found} is a word of the language, and cannot be a value."
    elif found.text == "=" and last.text in (":", "<", ">"):
        fix = "To name a value, write let name = ...;" if last.text == ":" else f"Write {last}= without a space."
    elif last.text == "," or found.text in (";", "", ")"):
        fix = f"Add the value, or remove the {last}" if last.text in (",", "+", "-", "*", "/") else "Add the value."
    else:
        fix = "A value is a number, a name, a call or a formula in brackets."
    return stop.fault(f"A value must follow {last} here, but {_found(stop)}.", fix)


def missing_operator(stop: Stop) -> Fault | None:
    if not stop[0].begins_value:
        return None
    if stop.statement == -1 and stop[-1].text in PARTS:
        return stop.fault("A part's name needs a colon after it.", f"Write {stop[-1]}: {stop.right(FORMULA, of=-1)}")
    if stop[0].text == "(" and stop[-2].text == ".":
        fix = f"Write {stop.left(FACTOR)} without brackets, read a resource with [ ], or multiply with *."
        return stop.fault(f"{stop[-1]} is a field, and a field cannot be called.", fix)
    left, right = stop.left(FACTOR), stop.right(FACTOR, of=-1)
    comma = ", or a comma if they are separate values" if stop.callee else ""
    fix = f"Put an operator between them, as {left} * {right}{comma}."
    return stop.fault(f"Nothing joins {left} and {right}.", fix)


def unexpected(stop: Stop) -> Fault:
    if not stop.open:
        joined = "Statements are separated by ; and a part's name goes at the start of one."
        fix = joined if stop[0].text in (",", ":") else "Remove it. The operators are + - * / < <= > >= == and !=."
        return stop.fault(f"An operator or ; must follow {stop.left(FACTOR)} here, but {_found(stop)}.", fix)
    closer = CLOSER_OF[stop[stop.open[-1]].text]
    comma = ", a comma" if stop.callee and closer == ")" and stop[stop.open[-1] + 2].text != "in" else ""
    fix = f"{_bracket(stop)} is still open here."
    if stop[0].text == ";" and comma:
        fix = "Values in brackets are separated by commas."
    return stop.fault(f"An operator{comma} or {closer} must follow {stop.left(FACTOR)} here, but {_found(stop)}.", fix)


def _found(stop: Stop) -> str:
    return f"there is {stop[0]} instead" if stop[0].text else "the bot ends"


def _bracket(stop: Stop) -> str:
    bracket = stop[stop.open[-1]]
    return (
        f"The {bracket} after {shorten(stop.callee)}"
        if stop.callee
        else f"The {bracket} on line {stop.line(stop.open[-1])}"
    )


def _statement(stop: Stop) -> str:
    first, second = stop[stop.statement], stop[stop.statement + 1]
    role = {"let": f"let {second}", "fn": f"function {second}"}.get(first.text)
    return f"The {role or (f'{first}: part' if second.text == ':' else 'formula')} on line {stop.line(stop.statement)}"
