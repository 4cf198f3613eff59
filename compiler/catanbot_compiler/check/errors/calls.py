"""Errors in calls: wrong arity, recursion, and replacements that the library cannot call."""

from collections.abc import Mapping

from catanbot_compiler.check.errors.context import CheckContext, heading
from catanbot_compiler.check.functions import Functions
from catanbot_compiler.check.library import library
from catanbot_compiler.diagnostics.errors import Code, Diagnostic
from catanbot_compiler.diagnostics.wording import USUAL_VARIABLE, a, shorten, values
from catanbot_compiler.language.builtins import BOARD_LISTS, BUILT_IN_VALUES, PRIMITIVES, WALKS
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.syntax import ast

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
    if function.parameters:
        fix = f"Call it as it is declared: {heading(function)}."
    elif function.name.text in BUILT_IN_VALUES:
        fix = f"Write {name} on its own. It always describes me; read another seat by its fields, as s.points."
    else:
        fix = f"Write {name} on its own."
    return Diagnostic("wrong_arity", call.start, cause, fix)


def primitive_arity(context: CheckContext, call: ast.Call) -> Diagnostic:
    name, signature = call.name.text, PRIMITIVES[call.name.text]
    takes = values(len(signature.parameters)) + (" or more" if signature.or_more else "")
    form = f"{name}({', '.join(signature.parameters)}{', ...' if signature.or_more else ''})"
    cause = f"{form} takes {takes}, but is given {_given(call)}."
    fix = _repaired(name, [context.quote(each) for each in call.arguments]) or f"Write it as {form}."
    return Diagnostic("wrong_arity", call.start, cause, fix)


def walk_without_list(context: CheckContext, call: ast.Call) -> Diagnostic:
    name = call.name.text
    only = context.quote(call.arguments[0]) if len(call.arguments) == 1 else ""
    if only.rpartition(".")[2] in (*BOARD_LISTS, "neighbours", "ends"):
        fix = f"Write {_walk_over(name, only)}."
    else:
        fix = f"Write it as {name}(c in corners: c.building) is written. {_INSTEAD_OF_WALK[name]}"
    offset = call.arguments[0].start if call.arguments else call.end - 1
    return Diagnostic("syntax", offset, f"{name} walks a list, so it starts with a name, in and the list.", fix)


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


def _repaired(name: str, arguments: list[str]) -> str | None:
    match name, arguments:
        case "if", [test, value]:
            return f"Say what it is worth otherwise: if({test}, {value}, 0)."
        case "if", [_, _, _, _, *_]:
            return "For more cases, put one inside another: if(test, a, if(other_test, b, c))."
        case "and" | "or", [only]:
            return f"Add another test, or write {only} on its own."
        case _, [only] if name in WALKS:
            if only.rpartition(".")[2] in BOARD_LISTS:
                return f"To walk a list, write {_walk_over(name, only)}."
            return f"Add the value to compare it with, as {name}({only}, 0)."
        case "not", [_, _, *_]:
            return f"Join the tests first: not(or({shorten(', '.join(arguments))}))."
        case "round", [value, _]:
            return f"It rounds to a whole number. For one decimal place, write round(10 * ({value})) / 10."
    return None


def _walk_over(walk: str, source: str) -> str:
    items = BOARD_LISTS.get(source.rpartition(".")[2], BOARD_LISTS["corners"])
    clause = f"{USUAL_VARIABLE[items.kind]} in {source}"
    return f"count({clause})" if walk == "count" else f"{walk}({clause}: ...)"
