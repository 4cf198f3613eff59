"""Syntax errors for the language's own constructs with a piece missing or out of place."""

import re

from catanbot_compiler.diagnostics.errors import Diagnostic, Edit
from catanbot_compiler.diagnostics.spelling import nearest, rejoined
from catanbot_compiler.diagnostics.wording import listing, shorten, write
from catanbot_compiler.language.builtins import BOARD_LISTS, KEYWORDS, PARAMETER_KINDS, PARTS, WALKS
from catanbot_compiler.syntax.errors.parse_failure import FACTOR, ParseFailure
from catanbot_compiler.syntax.lexer import CLOSER_OF, CLOSERS

_WALK_FORM = "A walk is written as sum(c in corners where c.open: spot(c)), and the where is optional."


def split_name(here: ParseFailure) -> Diagnostic | None:
    """`victory points`, `cards in hand`, or `let my-lead` where the bot uses `my_lead`."""
    names = here.known_words | {token for token in re.findall(r"\w+", here.code, re.ASCII) if "_" in token.strip("_")}
    edit = rejoined(here.code, here[0].start + (here[0].text == "-"), names) if here[0].text else None
    if edit is None or here.code[edit.start].isdigit():
        return None
    cause = f"A name is a single word, so there is no {shorten(here.code[edit.start : edit.end])}."
    return here.error(cause, write(edit.text), edit=edit)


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
    cause = f"{statement} needs a ; at its end, before the next statement begins."
    if here.begins_statement(following) or labelled:
        return here.insert(cause, following - 1, ";", fix)
    return here.error(cause, f"{fix} If the formula goes on, join the lines with an operator such as + instead.")


def malformed_declaration(here: ParseFailure) -> Diagnostic | None:
    if here[-1].text == "=" and here[0].text == ">" and here.touches(0):
        return here.rewrite("There is no =>.", -1, 0, "=", "Write = on its own.")
    if not here.in_declaration_head:
        return None
    is_let = here[here.statement].text == "let"
    if here.statement == -1:
        fix = "A name is letters, digits and _, and does not start with a digit."
        return here.error(f"{here[-1]} needs a name after it, but {_found(here)}.", fix)
    name = here[here.statement + 1]
    if is_let and here[0].text == "(":
        return here.substitute("A let takes no values, but a function does.", here.statement, "fn")
    if here.statement == -2 and (here[0].kind == "word" or (here[0].text == "-" and here.touches(0))):
        return here.error("A name is a single word of letters, digits and _.", "Join its words with _.")
    if here.open and here[-1].text in PARAMETER_KINDS and here[0].is_name and here[-2].text in ("(", ","):
        return here.rewrite("A parameter's kind comes after its name.", -1, 0, f"{here[0].text}: {here[-1]}")
    if here.open:
        fix = f"Write each as a name, with its kind after a colon unless it is a number: fn {name}(c: corner, x) = ...;"
        return here.error(f"The parameters of {name} cannot continue: {_found(here)}.", fix)
    head = shorten(here.quote(here.statement, -1))
    cause, fix = f"{head} needs = next, but {_found(here)}.", f"Write {head} = and then its formula."
    if here[0].text in (":", "->") and here[1].is_name and here[2].text in ("=", ":"):
        return here.rewrite(cause, 0, 2, " =", f"{fix} The kind of its value is never written.")
    if here[0].text in (":", "==", "=>"):
        return here.rewrite(cause, 0, int(here[1].text == "="), " =" if here.touches(0) else "=", fix)
    return here.error(cause, fix)


def malformed_walk(here: ParseFailure) -> Diagnostic | None:
    walk = here.callee
    if walk not in WALKS:
        return None
    if not here.in_walk_head:
        if here[0].text == "where" and here[here.open[-1] + 2].text == "in":
            return here.error("where comes before the colon, straight after its list.", _WALK_FORM)
        if here[0].text in ("where", ":") and here[here.open[-1] + 2].text != "in":
            return here.error(f"{walk} needs a name for each item, then in, then the list.", _WALK_FORM)
        if here.open[-1] == -2 and here[-1].is_name and here[0].text in ("of", "from", "In", "IN", *BOARD_LISTS):
            cause = f"in comes between {here[-1]} and its list."
            if here[0].text in BOARD_LISTS:
                return here.rewrite(cause, -1, 0, f"{here[-1].text} in {here[0]}")
            return here.substitute(cause, 0, "in")
        return None
    if here[-1].text == "," or here[-2].text == ",":
        fix = "Put a colon before the body. To keep items by two tests, write where and(a, b)."
        return here.error("After a comma a walk expects another name, in and a list.", fix)
    if not here[-1].ends_value or here[0].text == "in":
        return None
    if here[0].text == ")":
        head = shorten(here.quote(here.open[-1] + 1, -1))
        fix = f"Write {walk}({head}: ...), or count({head}) to count the items."
        return here.error(f"{walk} needs a colon and a body, which says what each item is worth.", fix)
    if here[0].text == "where":
        return here.error("Each list takes one where.", "Join the tests: where and(a, b).")
    if here[0].is_name and here[1].text == "in":
        return here.insert("A walk's lists are separated by commas.", -1, ",", f"Add , before {here[0]}.")
    if here[0].is_name and (here[0].text in ("when", "with") or nearest(here[0].text, ["where"])):
        return here.substitute(f"A walk picks its items with where, not {here[0]}.", 0, "where")
    return here.error(f"This walk needs where, a comma or a colon next, but {_found(here)}.", _WALK_FORM)


def misplaced_walk(here: ParseFailure) -> Diagnostic | None:
    if here[0].text not in ("in", "where") or not here[-1].ends_value:
        return None
    if here[0].text == "where":
        return here.error("where belongs in a walk, straight after its list.", "Elsewhere, write if(test, value, 0).")
    if here.callee and here.open[-1] == -2 and here.callee not in ("if", "and", "or", "not"):
        cause, walks = f"{shorten(here.callee)} is not a walk.", f"The walks are {listing(WALKS)}."
        if len(meant := nearest(here.callee, WALKS)) == 1:
            return here.rewrite(cause, -3, -3, meant[0], f"Did you mean {meant[0]}? {walks}")
        return here.error(cause, walks)
    cause, item = "in belongs only at the start of a walk.", here.left(FACTOR)
    last = here.last_of_operand(1, FACTOR)
    if here[last].text not in (*BOARD_LISTS, "neighbours", "ends") or re.search(r"\b(?:each|not)\b", item):
        return here.error(cause)
    test = f"any(each in {here.right(FACTOR)}: each == {item})"
    fix = f"To test whether a list holds it, write {shorten(test)}."
    return here.rewrite(cause, here.first_of_operand(-1, FACTOR), last, test, fix)


def missing_value(here: ParseFailure) -> Diagnostic | None:
    last, found = here[-1], here[0]
    if last.ends_value:
        return None
    if last.text == ".":
        return here.error(f"A dot needs the name of a field after it, but {_found(here)}.", "Write one, as me.points.")
    if last.text in ("", ";"):
        cause = f"A statement cannot start with {found}."
        if last.text == ";" and found.text in ("+", "*", "/"):
            fix = f"If this carries on the formula before it, remove the ; on line {here.line(-1)}."
            return here.rewrite(cause, -1, -1, "", fix)
        return here.error(cause, "Start with let, fn, a part's name such as score:, or a formula.")
    cause = f"A value must follow {last} here, but {_found(here)}."
    if found.text == "+" and last.text in (":", "=", "(", ",", "+"):
        return here.rewrite(cause, 0, 0, "", "Remove this +.")
    if found.text == "=" and last.text in ("<", ">"):
        return here.rewrite(cause, -1, 0, f"{last}=", f"Write {last}= without a space.")
    if last.text == "," and found.text == ")":
        return here.rewrite(cause, -1, -1, "", "Remove the last comma.")
    if found.text == "=" and last.text == ":" and here.statement == -2 and here[-2].text in PARTS:
        return here.rewrite(cause, 0, 0, "", "Remove the =.")
    if found.text in ("let", "fn"):
        fix = f"{found} starts a statement of its own, and cannot stand inside a formula."
    elif found.text in KEYWORDS:
        fix = f"{found} is a word of the language, and cannot be a value."
    elif found.text == "=" and last.text == ":":
        fix = "To name a value, write let name = ...;"
    elif last.text == "," or found.text in (";", "", ")"):
        fix = f"Add the value, or remove the {last}" if last.text in (",", "+", "-", "*", "/") else "Add the value."
    else:
        fix = "A value is a number, a name, a call or a formula in brackets."
    return here.error(cause, fix)


def missing_operator(here: ParseFailure) -> Diagnostic | None:
    if not here[0].begins_value:
        return None
    if here.statement == -1 and here[-1].text in PARTS:
        return here.rewrite("A part's name needs a colon after it.", -1, -1, f"{here[-1]}:")
    if here[0].text == "(" and here[-2].text == ".":
        return _called_field(here)
    left, right = shorten(here.left(FACTOR)), shorten(here.right(FACTOR, of=-1))
    cause = f"Nothing joins {left} and {right}."
    could_be_two = here.callee and not here.touches(0) and here[here.open[-1] + 2].text != "in"
    if here[-1].kind == "number" and re.fullmatch(r"x[0-9]+", here[0].text) and here[-1].text != "0":
        times = Edit(here[0].start, here[0].start + 1, "*")
        return here.error("x is not an operator.", write(f"{left} * {right[1:]}"), edit=times)
    # A weight before a value, as `3 vp`, is a product. Between any other two, no operator is likelier than another.
    is_weight = here[-1].kind == "number" and (here[0].text == "(" or here[0].text in here.known_names)
    if is_weight and not could_be_two and here[-2].text not in ("*", "/") and not here.on_new_line(0):
        return here.insert(cause, -1, " * " if here.touches(0) else " *", write(f"{left} * {right}"))
    return here.error(cause, f"Put an operator between them{', or a comma' if could_be_two else ''}.")


def _called_field(here: ParseFailure) -> Diagnostic:
    if here[-1].text == "roads_to":
        return here.error("roads_to is a function, not a field.", "Give it the seat first, as roads_to(me, c).")
    cause, first = f"{here[-1]} is a field, and a field cannot be called.", here.first_of_operand(-1, FACTOR)
    if here[1].text == ")":
        return here.rewrite(cause, first, 1, here.left(FACTOR))
    if (
        here[-1].text in ("hand", "known", "likely", "income", "ratio", "bank")
        and here[1].is_name
        and here[2].text == ")"
    ):
        return here.rewrite(cause, first, 2, f"{here.left(FACTOR)}[{here[1].text}]")
    return here.error(cause, "Read a resource with [ ], or put an operator before the bracket.")


def unexpected(here: ParseFailure) -> Diagnostic:
    operand = shorten(here.left(FACTOR))
    if not here.open:
        cause = f"An operator or ; must follow {operand} here, but {_found(here)}."
        if here[0].text == "," and here.begins_statement(1):
            return here.rewrite(cause, 0, 0, ";", "Statements are separated by ; so write that instead.")
        joined = "Statements are separated by ; and a part's name goes at the start of one."
        fix = joined if here[0].text in (",", ":") else "The operators are + - * / < <= > >= == and !=."
        return here.error(cause, fix)
    closer = CLOSER_OF[here[here.open[-1]].text]
    comma = ", a comma" if here.callee and closer == ")" and here[here.open[-1] + 2].text != "in" else ""
    cause = f"An operator{comma} or {closer} must follow {operand} here, but {_found(here)}."
    if here[0].text == ";" and comma and not here.begins_statement(1):
        return here.rewrite(
            cause, 0, 0, ", " if here.touches(1) else ",", "Values in brackets are separated by commas."
        )
    return here.error(cause, f"{_bracket(here)} is still open here.")


def _found(here: ParseFailure) -> str:
    return f"there is {here[0]} instead" if here[0].text else "the bot ends"


def _bracket(here: ParseFailure) -> str:
    place = f"after {shorten(here.callee)}" if here.callee else f"on line {here.line(here.open[-1])}"
    return f"The {here[here.open[-1]]} {place}"


def _statement(here: ParseFailure) -> str:
    first, second = here[here.statement], here[here.statement + 1]
    role = {"let": f"let {second}", "fn": f"function {second}"}.get(first.text)
    return f"The {role or (f'{first}: part' if second.text == ':' else 'formula')} on line {here.line(here.statement)}"
