"""Errors for a value of the wrong kind. Each says what the value is, what was needed, and how to convert it."""

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.errors.context import CheckContext, heading
from catanbot_compiler.check.functions import declared_kind
from catanbot_compiler.check.typed_ast import items_of
from catanbot_compiler.diagnostics.errors import Diagnostic
from catanbot_compiler.diagnostics.wording import USUAL_VARIABLE, a, listing, shorten
from catanbot_compiler.language.builtins import BOARD_LISTS, FIELD_LISTS, FIELDS, INDEXABLE, PARAMETER_KINDS, RESOURCES
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.syntax import ast

# How an author most often gets a number from each kind; {} is the value.
_AS_NUMBER = {
    Kind.RESOURCE: "Count it, as me.hand[{0}] or produces({0}), or compare it with another resource using ==.",
    Kind.SEAT: "Read a number from it, as {0}.points, or compare it, as {0} != nobody.",
    Kind.HEX: "Read a number from it, as {0}.pips or {0}.number.",
    Kind.CORNER: "Read a number from it, as {0}.building or spot({0}).",
    Kind.EDGE: "Read a number from it, as {0}.road or {0}.buildable.",
    Kind.HARBOUR: "Read a number from it, as {0}.ratio or {0}.generic.",
    Kind.DICE_TOTAL: "Read a number from it, as {0}.value or {0}.pips.",
    Kind.CARDS: "Write {0}.total for all the cards, or {0}.ore for one resource.",
    Kind.DEV_CARDS: "Write {0}.total for all the cards, or {0}.knight for one kind.",
    Kind.RATIOS: "Name the resource, as {0}.ore.",
    Kind.PAYS: "Name the purchase: {0}.road, {0}.settlement, {0}.city or {0}.dev.",
    Kind.GAME: "Read a number from it, as {0}.turn.",
}


def not_a_number(context: CheckContext, node: ast.Expression, value: typed_ast.Expression, user: str) -> Diagnostic:
    cause = f"{_is(context, value)}, but {shorten(user)} needs a number."
    return _at(node, cause, _conversion(context, value, Kind.NUMBER))


def list_as_value(context: CheckContext, node: ast.Expression, value: typed_ast.Expression) -> Diagnostic:
    return _at(node, f"{_is(context, value)}, and a list can only be walked.", _conversion(context, value, Kind.NUMBER))


def not_comparable(context: CheckContext, node: ast.Expression, value: typed_ast.Expression) -> Diagnostic:
    return _at(node, f"{_is(context, value)}, which cannot be compared.", _conversion(context, value, Kind.NUMBER))


def unlike_comparison(
    context: CheckContext, node: ast.Comparison, left: typed_ast.Expression, right: typed_ast.Expression
) -> Diagnostic:
    cause = f"{_is(context, right)}, but {_is(context, left)}, and {node.operator} compares two of one kind."
    fix = _declaration(context, left, right.kind) or _declaration(context, right, left.kind)
    if not fix and right.kind is Kind.NUMBER:
        fix = _conversion(context, left, Kind.NUMBER)
    return _at(node.right, cause, fix or _route(context, left, right.kind) or _conversion(context, right, left.kind))


def unlike_branches(
    context: CheckContext, node: ast.Expression, first: typed_ast.Expression, second: typed_ast.Expression
) -> Diagnostic:
    cause = f"{_is(context, second)}, but {_is(context, first)}, and both branches of an if must be of one kind."
    if second.kind is Kind.NUMBER:
        return _at(node, cause, _declaration(context, second, first.kind) or _conversion(context, first, Kind.NUMBER))
    return _at(node, cause, _conversion(context, second, first.kind))


def wrong_argument(
    context: CheckContext,
    node: ast.Expression,
    value: typed_ast.Expression,
    function: ast.Function,
    parameter: ast.Parameter,
) -> Diagnostic:
    needed, name = declared_kind(parameter), parameter.name.text
    cause = f"{_is(context, value)}, but {heading(function)} needs {a(needed)} for {shorten(name)}."
    if not parameter.kind and function.name.text in context.functions.own and value.kind in PARAMETER_KINDS.values():
        declared = heading(function, {name: value.kind})
        return _at(node, cause, f"A parameter is a number unless its kind is given. Write fn {declared}.")
    return _at(node, cause, _conversion(context, value, needed))


def not_a_resource(context: CheckContext, node: ast.Expression, value: typed_ast.Expression) -> Diagnostic:
    return _at(node, f"{_is(context, value)}, but [ ] needs a resource.", _conversion(context, value, Kind.RESOURCE))


def not_a_list(context: CheckContext, clause: ast.Clause, value: typed_ast.Expression) -> Diagnostic:
    source, variable = context.quote(value), shorten(clause.variable.text)
    if value.kind in FIELD_LISTS:
        fix = f"Walk one of its lists: {listing((f'{source}.{name}' for name in FIELD_LISTS[value.kind]), 'or')}."
    elif value.kind in INDEXABLE:
        fix = f"Walk {variable} in resources, and read {source}[{variable}]."
    elif isinstance(value, typed_ast.Field) and value.name in ("settlements", "cities", "roads"):
        pieces, owner = "edges" if value.name == "roads" else "corners", context.quote(value.subject)
        fix = f"Walk {variable} in {pieces} where {variable}.owner == {owner}."
    else:
        fix = f"The lists are {listing(BOARD_LISTS)}, and those of a hex, corner, edge or harbour, as c.hexes."
    return _at(clause.source, f"{_is(context, value)}, but a walk needs a list.", fix)


def has_no_fields(context: CheckContext, subject: typed_ast.Expression, field: ast.Name) -> Diagnostic:
    name = shorten(field.text)
    holders = [kind for kind in PARAMETER_KINDS.values() if name in FIELDS.get(kind, ())]
    if holders and (fix := _declaration(context, subject, _likeliest(subject, holders))):
        cause = f"{_is(context, subject)}, because its kind is not given, so it has no {name}."
        return Diagnostic("wrong_kind", subject.start, cause, fix)
    if subject.kind is not Kind.NUMBER:
        fix = _conversion(context, subject, Kind.NUMBER)
    else:
        fix = f"{name} belongs to {listing(map(a, holders), 'or')}." if holders else f"Remove .{name}."
    return Diagnostic("wrong_kind", subject.start, f"{_is(context, subject)}, which has no {name}.", fix)


def not_indexable(context: CheckContext, subject: typed_ast.Expression, subscript: ast.Subscript) -> Diagnostic:
    cause = f"{_is(context, subject)}, but only cards and rates by resource can be read with [ ]."
    if subject.kind is Kind.SEAT:
        fix: str | None = f"Write {context.quote(subject)}.hand{context.quote(subscript)}."
    elif subject.kind is Kind.NUMBER:
        fix = f"Write it as me.hand{context.quote(subscript)} is written, or group a calculation with ( )."
    else:
        fix = _conversion(context, subject, Kind.NUMBER)
    return Diagnostic("wrong_kind", subject.start, cause, fix)


def _at(node: ast.Expression, cause: str, fix: str | None) -> Diagnostic:
    return Diagnostic("wrong_kind", ast.unbracketed(node).start, cause, fix)


def _is(context: CheckContext, value: typed_ast.Expression) -> str:
    return f"{context.quote(value)} is {a(value.kind)}"


def _conversion(context: CheckContext, value: typed_ast.Expression, needed: Kind) -> str | None:
    """Suggests how to get the needed kind from the value."""
    text = context.quote(value)
    if value.kind is Kind.LIST:
        item = USUAL_VARIABLE[items_of(value).kind]
        return f"Walk it, as count({item} in {text}) or sum({item} in {text}: ...)."
    if needed is Kind.NUMBER:
        return _AS_NUMBER[value.kind].format(text)
    if advice := _declaration(context, value, needed) or _route(context, value, needed):
        return advice
    if needed is Kind.RESOURCE:
        return f"The resources are {listing(RESOURCES)}."
    if needed is Kind.SEAT:
        return "Name a seat, such as me, nobody or game.current, or walk s in seats."
    lists = (name for name, items in BOARD_LISTS.items() if items.kind is needed)
    return next((f"Take one from a walk: {USUAL_VARIABLE[needed]} in {name}." for name in lists), None)


def _route(context: CheckContext, value: typed_ast.Expression, needed: Kind) -> str | None:
    """Suggests a field or a list of the value that has the needed kind."""
    text = context.quote(value)
    for name, kind in FIELDS.get(value.kind, {}).items():
        if kind is needed:
            return f"Write {text}.{name} in place of {text}."
    for name, items in FIELD_LISTS.get(value.kind, {}).items():
        if items.kind is needed:
            walk = f"sum({USUAL_VARIABLE[needed]} in {text}.{name}: ...)"
            pips = f" For its own pips, write {text}.pips." if value.kind is Kind.HEX else ""
            return f"To reach its {name}, walk them: {walk}.{pips}"
    return None


def _declaration(context: CheckContext, value: typed_ast.Expression, needed: Kind) -> str | None:
    """The fix, if the value is a parameter that is a number only because its kind was left out."""
    function = context.statement
    if not (isinstance(function, ast.Function) and isinstance(value, typed_ast.Local) and value.kind is Kind.NUMBER):
        return None
    name = value.variable.name
    if needed in PARAMETER_KINDS.values() and any(p.name.text == name and not p.kind for p in function.parameters):
        return f"Write fn {heading(function, {name: needed})}."
    return None


def _likeliest(subject: typed_ast.Expression, kinds: list[Kind]) -> Kind:
    """Of the kinds that have a field, the one that the variable's initial suggests."""
    initial = subject.variable.name[0] if isinstance(subject, typed_ast.Local) else ""
    return next((kind for kind in kinds if USUAL_VARIABLE[kind] == initial), kinds[0])
