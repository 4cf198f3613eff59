"""Syntax errors for the language's own constructs with a piece missing or out of place."""

from catanbot_compiler.diagnostics.errors import Diagnostic
from catanbot_compiler.diagnostics.spelling import nearest
from catanbot_compiler.diagnostics.wording import listing, shorten
from catanbot_compiler.language.builtins import BOARD_LISTS, KEYWORDS, PARTS, WALKS
from catanbot_compiler.syntax.errors.parse_failure import FACTOR, FORMULA, ParseFailure
from catanbot_compiler.syntax.lexer import CLOSER_OF, CLOSERS

_WALK_FORM = "A walk is written as sum(c in corners where c.open: spot(c)), and the where is optional."


def unclosed_bracket(here: ParseFailure) -> Diagnostic | None:
    statement_is_over = here[0].text in (";", "") or here.begins_statement(0)
    if not here.open or not statement_is_over or here.is_closed(here.open[-1]):
        return None
    if here[0].text == ";":
        place = f"before the ; on line {here.line(0)}"
    else:
        place = f"after {here[-1]} on line {here.line(-1)}"
    closer = CLOSER_OF[here[here.open[-1]].text]
    fix = f"Add {closer} {place}" if here[-1].ends_value else f"Finish the formula and add {closer} {place}"
    return here.error(f"{_bracket(here)} is never closed.", f"{fix}, or earlier if it belongs there.", here.open[-1])


def stray_bracket(here: ParseFailure) -> Diagnostic | None:
    found = here[0].text
    if found == "[" and not here[-1].ends_value:
        fix = "Group with ( ). Only the board's lists can be walked, as r in resources where or(r == ore, r == grain)."
        return here.error("Square brackets only read a count by resource, as me.hand[r] does.", fix)
    if found not in CLOSERS or not here[-1].ends_value:
        return None
    if not here.open:
        return here.error(f"This {found} closes nothing.", "Remove it, or add the bracket that it should close.")
    closer = CLOSER_OF[here[here.open[-1]].text]
    if found != closer:
        return here.error(f"{_bracket(here)} is still open, and {found} cannot close it.", f"Write {closer} first.")
    return None


def missing_semicolon(here: ParseFailure) -> Diagnostic | None:
    if here.open or here.in_declaration_head or here.statement == 0:
        return None
    # A part's label reads as a value, so after a dangling operator the parser stops only at the colon.
    following = -1 if here.statement < -1 and here.begins_statement(-1) else 0
    labelled = here[0].is_name and here[1].text == ":"
    if not (here.begins_statement(following) or labelled or (here[0].begins_value and here.on_new_line(0))):
        return None
    statement, last = _statement(here), here[following - 1]
    if not last.ends_value:
        fix = f"Finish it after {last}, or remove that, and end it with ;"
        return here.error(f"{statement} is unfinished where the next statement begins.", fix)
    fix = f"Add ; after {last} on line {here.line(following - 1)}."
    if not (here.begins_statement(following) or labelled):
        fix += " If the formula goes on, join the lines with an operator such as + instead."
    return here.error(f"{statement} needs a ; at its end, before the next statement begins.", fix)


def malformed_declaration(here: ParseFailure) -> Diagnostic | None:
    if here[-1].text == "=" and here[0].text == ">" and here.touches(0):
        return here.error("There is no =>.", "Write = on its own.")
    if not here.in_declaration_head:
        return None
    is_let = here[here.statement].text == "let"
    if here.statement == -1:
        fix = "A name is letters, digits and _, and does not start with a digit."
        return here.error(f"{here[-1]} needs a name after it, but {_found(here)}.", fix)
    name = here[here.statement + 1]
    if is_let and here[0].text == "(":
        return here.error("A let takes no values.", f"Make it a function: fn {name}(...) = ...;")
    if here.statement == -2 and (here[0].kind == "word" or (here[0].text == "-" and here.touches(0))):
        return here.error("A name is a single word of letters, digits and _.", "Join its words with _.")
    if here.open:
        fix = f"Write each as a name, with its kind after a colon unless it is a number: fn {name}(c: corner, x) = ...;"
        return here.error(f"The parameters of {name} cannot continue: {_found(here)}.", fix)
    head = here.quote(here.statement, -1)
    no_kind = " The kind of its value is never written." if here[0].text in (":", "->") else ""
    return here.error(f"{head} needs = next, but {_found(here)}.", f"Write {head} = and then its formula.{no_kind}")


def malformed_walk(here: ParseFailure) -> Diagnostic | None:
    walk = here.callee
    if walk not in WALKS:
        return None
    if not here.in_walk_head:
        if here[0].text == "where" and here[here.open[-1] + 2].text == "in":
            return here.error("where comes before the colon, straight after its list.", _WALK_FORM)
        if here[0].text in ("where", ":") and here[here.open[-1] + 2].text != "in":
            return here.error(f"{walk} needs a name for each item, then in, then the list.", _WALK_FORM)
        if here.open[-1] == -2 and here[-1].is_name and (here[0].text == "of" or here[0].text in BOARD_LISTS):
            return here.error(f"in comes between {here[-1]} and its list.", _WALK_FORM)
        return None
    if here[-1].text == "," or here[-2].text == ",":
        fix = "Put a colon before the body. To keep items by two tests, write where and(a, b)."
        return here.error("After a comma a walk expects another name, in and a list.", fix)
    if not here[-1].ends_value or here[0].text == "in":
        return None
    if here[0].text == ")":
        head = here.quote(here.open[-1] + 1, -1)
        fix = f"Write {walk}({head}: ...), or count({head}) to count the items."
        return here.error(f"{walk} needs a colon and a body, which says what each item is worth.", fix)
    if here[0].text == "where":
        return here.error("Each list takes one where.", "Join the tests: where and(a, b).")
    if here[0].is_name and here[1].text == "in":
        return here.error("A walk's lists are separated by commas.", f"Add , before {here[0]}.")
    return here.error(f"This walk needs where, a comma or a colon next, but {_found(here)}.", _WALK_FORM)


def misplaced_walk(here: ParseFailure) -> Diagnostic | None:
    if here[0].text not in ("in", "where") or not here[-1].ends_value:
        return None
    if here[0].text == "where":
        return here.error("where belongs in a walk, straight after its list.", "Elsewhere, write if(test, value, 0).")
    if here.callee and here.open[-1] == -2 and here.callee not in ("if", "and", "or", "not"):
        meant = "".join(f"Did you mean {walk}? " for walk in nearest(here.callee, WALKS)[:1])
        return here.error(f"{shorten(here.callee)} is not a walk.", f"{meant}The walks are {listing(WALKS)}.")
    fix = f"To test whether a list holds it, write any(x in {here.right(FACTOR)}: x == {here.left(FACTOR)})."
    return here.error("in belongs only at the start of a walk.", fix)


def missing_value(here: ParseFailure) -> Diagnostic | None:
    last, found = here[-1], here[0]
    if last.ends_value:
        return None
    if last.text == ".":
        return here.error(f"A dot needs the name of a field after it, but {_found(here)}.", "Write one, as me.points.")
    if last.text in ("", ";"):
        joined = last.text == ";" and found.text in ("+", "*", "/")
        fix = f"If this carries on the formula before it, remove the ; on line {here.line(-1)}." if joined else None
        cause = f"A statement cannot start with {found}."
        return here.error(cause, fix or "Start with let, fn, a part's name such as score:, or a formula.")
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
    return here.error(f"A value must follow {last} here, but {_found(here)}.", fix)


def missing_operator(here: ParseFailure) -> Diagnostic | None:
    if not here[0].begins_value:
        return None
    if here.statement == -1 and here[-1].text in PARTS:
        return here.error("A part's name needs a colon after it.", f"Write {here[-1]}: {here.right(FORMULA, of=-1)}")
    if here[0].text == "(" and here[-2].text == ".":
        fix = f"Write {here.left(FACTOR)} without brackets, read a resource with [ ], or multiply with *."
        return here.error(f"{here[-1]} is a field, and a field cannot be called.", fix)
    left, right = here.left(FACTOR), here.right(FACTOR, of=-1)
    comma = ", or a comma if they are separate values" if here.callee else ""
    fix = f"Put an operator between them, as {left} * {right}{comma}."
    return here.error(f"Nothing joins {left} and {right}.", fix)


def unexpected(here: ParseFailure) -> Diagnostic:
    if not here.open:
        joined = "Statements are separated by ; and a part's name goes at the start of one."
        fix = joined if here[0].text in (",", ":") else "Remove it. The operators are + - * / < <= > >= == and !=."
        return here.error(f"An operator or ; must follow {here.left(FACTOR)} here, but {_found(here)}.", fix)
    closer = CLOSER_OF[here[here.open[-1]].text]
    comma = ", a comma" if here.callee and closer == ")" and here[here.open[-1] + 2].text != "in" else ""
    fix = f"{_bracket(here)} is still open here."
    if here[0].text == ";" and comma:
        fix = "Values in brackets are separated by commas."
    return here.error(f"An operator{comma} or {closer} must follow {here.left(FACTOR)} here, but {_found(here)}.", fix)


def _found(here: ParseFailure) -> str:
    return f"there is {here[0]} instead" if here[0].text else "the bot ends"


def _bracket(here: ParseFailure) -> str:
    place = f"after {shorten(here.callee)}" if here.callee else f"on line {here.line(here.open[-1])}"
    return f"The {here[here.open[-1]]} {place}"


def _statement(here: ParseFailure) -> str:
    first, second = here[here.statement], here[here.statement + 1]
    role = {"let": f"let {second}", "fn": f"function {second}"}.get(first.text)
    return f"The {role or (f'{first}: part' if second.text == ':' else 'formula')} on line {here.line(here.statement)}"
