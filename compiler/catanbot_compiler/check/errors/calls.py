"""Errors in calls: wrong arity, recursion, and replacements that the library cannot call."""

from collections.abc import Mapping

from catanbot_compiler.check.errors.context import CheckContext, Fix, heading, rewrite
from catanbot_compiler.check.functions import Functions
from catanbot_compiler.check.library import library
from catanbot_compiler.diagnostics.errors import Code, Diagnostic, Edit
from catanbot_compiler.diagnostics.number_formats import readings
from catanbot_compiler.diagnostics.wording import USUAL_VARIABLE, a, listing, shorten, values
from catanbot_compiler.language.builtins import BOARD_LISTS, BUILT_IN_VALUES, PRIMITIVES, WALKS
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.syntax import ast
from catanbot_compiler.syntax.ambiguity import split_numbers

_INSTEAD_OF_WALK = {
    "sum": "To add values, use +.",
    "count": "To count tests that hold, add them with +.",
    "avg": "To average values, add them and divide.",
    "any": "For separate tests, use or(a, b).",
    "all": "For separate tests, use and(a, b).",
}


def function_arity(context: CheckContext, call: ast.Call, function: ast.Function) -> Diagnostic:
    name = shorten(call.name.text)
    cause = f"{name} takes {values(len(function.parameters))}, but is given {_given(call)}."
    if name == "produces" and name not in context.functions.own and len(call.arguments) == 2:
        fix = Fix("It always describes me. For any seat s, s.income[r] gives its pips of the resource.")
    elif function.parameters:
        as_declared = Fix(f"Call it as it is declared: {heading(function)}.")
        fix = _one_number(context, call, len(function.parameters)) or as_declared
    elif [context.quote(each) for each in call.arguments] == ["me"]:
        fix = rewrite(call, call.name.text, f"Write {name} on its own.")
    elif function.name.text in BUILT_IN_VALUES:
        fix = Fix("It always describes me. Read another seat by its fields, as s.points.")
    else:
        fix = Fix(
            f"Give {name} a parameter for each value, or write it on its own."
            if name in context.functions.own
            else None
        )
    return Diagnostic("wrong_arity", call.start, cause, *fix)


def primitive_arity(context: CheckContext, call: ast.Call) -> Diagnostic:
    name, signature = call.name.text, PRIMITIVES[call.name.text]
    takes = values(len(signature.parameters)) + (" or more" if signature.or_more else "")
    form = f"{name}({', '.join(signature.parameters)}{', ...' if signature.or_more else ''})"
    cause = f"{form} takes {takes}, but is given {_given(call)}."
    fix = _one_number(context, call, len(signature.parameters)) or _repaired(context, call)
    return Diagnostic("wrong_arity", call.start, cause, *(fix or Fix(f"Write it as {form}.")))


def walk_without_list(context: CheckContext, call: ast.Call) -> Diagnostic:
    name = call.name.text
    only = context.quote(call.arguments[0]) if len(call.arguments) == 1 else ""
    if only.rpartition(".")[2] in (*BOARD_LISTS, "neighbours", "ends"):
        walk = _walk_over(name, only)
        fix = rewrite(call, walk) if name == "count" and "..." not in walk else Fix(f"Write {walk}.")
    else:
        fix = Fix(f"Write it as {name}(c in corners: c.building) is written. {_INSTEAD_OF_WALK[name]}")
    offset = call.arguments[0].start if call.arguments else call.end - 1
    return Diagnostic("syntax", offset, f"{name} walks a list, so it starts with a name, in and the list.", *fix)


def recursion(cycle: Mapping[str, ast.Name], functions: Functions) -> Diagnostic:
    """`cycle` holds each function in calling order, with the place where it calls the next."""
    order = list(cycle)
    name = min((name for name in order if name in functions.own), key=lambda name: cycle[name].start)
    start = order.index(name)
    path = " -> ".join(map(shorten, [*order[start:], *order[:start], name]))
    if name not in functions.library:
        cause = f"{shorten(name)} leads back to itself ({path}), which no function may do, even under an if."
        fix = "Write the repetition out, as x * x * x for a cube, or walk a list."
    else:
        original = functions.library[name].body
        body = " ".join(library().code[original.start : original.end].split())
        cause = f"Your {name} replaces the library's everywhere, so it leads back to itself ({path})."
        fix = f"Give yours another name, or build on a copy of the library's body: {body}"
    return Diagnostic("recursion", cycle[name].start, cause, fix)


def replacement_takes(
    code: Code, replacement: ast.Function, original: ast.Function, caller: ast.Function
) -> Diagnostic:
    return Diagnostic(
        code,
        replacement.name.start,
        f"Your {heading(replacement)} replaces the library's, but {caller.name.text} calls it as {heading(original)}.",
        f"Declare it as fn {heading(original)}, or give yours another name.",
    )


def replacement_gives(replacement: ast.Function, result: Kind, caller: ast.Function) -> Diagnostic:
    name = replacement.name.text
    return Diagnostic(
        "wrong_kind",
        replacement.name.start,
        f"Your {name} replaces the library's and gives {a(result)}, but {caller.name.text} needs a number from it.",
        "Make it give a number, or give yours another name.",
    )


def _given(call: ast.Call) -> str:
    return values(len(call.arguments)).split()[0] if call.arguments else "none"


def _one_number(context: CheckContext, call: ast.Call, wanted: int) -> Fix | None:
    """The fix, if the call has too many values only because numbers in it hold commas, as `sqrt(0,5)`."""
    numbers = [number for number in split_numbers(context.bot.code, call) if readings(number.written)]
    if not numbers or len(call.arguments) - sum(number.commas for number in numbers) != wanted:
        return None
    first = numbers[0]
    meant = listing(map(shorten, readings(first.written)), "or")
    return Fix(f"A comma separates values. For the number {shorten(first.written)}, write {meant}", first.edit)


def _repaired(context: CheckContext, call: ast.Call) -> Fix | None:
    name = call.name.text
    match name, [context.quote(each) for each in call.arguments]:
        case "if", [test, value]:
            end = call.arguments[-1].end
            return Fix(f"Say what it is worth otherwise: if({test}, {value}, 0).", Edit(end, end, ", 0"))
        case "if", [_, _, _, _, *_]:
            return Fix("For more cases, put one inside another: if(test, a, if(other_test, b, c)).")
        case "and" | "or", [_]:
            return Fix("Add another test.")
        case _, [only] if name in WALKS:
            if only.rpartition(".")[2] in BOARD_LISTS:
                return Fix(f"To walk a list, write {_walk_over(name, only)}.")
            return Fix("Add the value to compare it with.")
        case "roads_to", [_]:
            return Fix("Give the seat and then the corner, as roads_to(me, c).")
        case "not", [_, _, *_]:
            return Fix("Join the tests first, with and(a, b) or with or(a, b).")
        case "round", [_, places] if places in ("1", "2", "3", "4"):
            scale = 10 ** int(places)
            scaled = f"(round({scale} * ({context.code(call.arguments[0])})) / {scale})"
            return rewrite(call, scaled, f"It rounds to a whole number. To keep decimals, write {shorten(scaled)}.")
    return None


def _walk_over(walk: str, source: str) -> str:
    items = BOARD_LISTS.get(source.rpartition(".")[2], BOARD_LISTS["corners"])
    clause = f"{USUAL_VARIABLE[items.kind]} in {source}"
    return f"count({clause})" if walk == "count" else f"{walk}({clause}: ...)"
