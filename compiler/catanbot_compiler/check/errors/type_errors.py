"""Errors for a value of the wrong kind. Each says what the value is, what was needed, and how to convert it."""

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.errors.context import CheckContext, Fix, Span, heading, rewrite
from catanbot_compiler.check.functions import declared_kind
from catanbot_compiler.check.typed_ast import items_of
from catanbot_compiler.diagnostics.errors import Diagnostic, Edit
from catanbot_compiler.diagnostics.wording import USUAL_VARIABLE, a, listing, shorten
from catanbot_compiler.language.builtins import (
    BOARD_LISTS,
    FIELD_LISTS,
    FIELDS,
    INDEXABLE,
    PARAMETER_KINDS,
    PRIMITIVES,
    RESOURCES,
)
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
    Kind.LIKELY: "Write {0}.total for all the cards, or {0}.ore for one resource.",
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
    if fix is None and right.kind is Kind.NUMBER:
        fix = _conversion(context, left, Kind.NUMBER)
    return _at(node.right, cause, fix or _route(context, left, right.kind) or _conversion(context, right, left.kind))


def unlike_branches(
    context: CheckContext, node: ast.Expression, first: typed_ast.Expression, second: typed_ast.Expression
) -> Diagnostic:
    cause = f"{_is(context, second)}, but {_is(context, first)}, and both branches of an if must be of one kind."
    if {first.kind, second.kind} == {Kind.CARDS, Kind.LIKELY}:
        return _at(node, cause, Fix("Choose between numbers instead, as if(test, s.known.ore, s.likely.ore)."))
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
        text, edit = _declare(function, parameter, value.kind)
        return _at(node, cause, Fix(f"A parameter is a number unless its kind is given. {text}", edit))
    return _at(node, cause, _conversion(context, value, needed))


def wrong_operand(context: CheckContext, call: ast.Call, place: int, value: typed_ast.Expression) -> Diagnostic:
    needed = PRIMITIVES[call.name.text].kinds[place]
    cause = f"{_is(context, value)}, but {call.name.text} needs {a(needed)} here."
    if (value.kind, needed) == (Kind.CORNER, Kind.SEAT):  # its owner is not what a distance between corners means
        return _at(call.arguments[place], cause, Fix("It measures from a seat's pieces, as roads_to(me, c)."))
    return _at(call.arguments[place], cause, _conversion(context, value, needed))


def swapped_arguments(context: CheckContext, call: ast.Call) -> Diagnostic:
    name, (first, second) = call.name.text, call.arguments
    cause = (
        f"{name} takes {listing(map(a, PRIMITIVES[name].kinds), 'and then')}, but is given them the other way round."
    )
    return _at(first, cause, rewrite(call, f"{name}({context.code(second)}, {context.code(first)})"))


def not_a_resource(context: CheckContext, node: ast.Expression, value: typed_ast.Expression) -> Diagnostic:
    return _at(node, f"{_is(context, value)}, but [ ] needs a resource.", _conversion(context, value, Kind.RESOURCE))


def not_a_list(context: CheckContext, clause: ast.Clause, value: typed_ast.Expression) -> Diagnostic:
    source, variable = context.quote(value), shorten(clause.variable.text)
    if value.kind in FIELD_LISTS:
        fix = f"Walk one of its lists: {listing((f'{source}.{name}' for name in FIELD_LISTS[value.kind]), 'or')}."
    elif context.is_hidden(value):
        fix = _what_is_seen_of(context, value)
    elif value.kind in INDEXABLE:
        fix = f"Walk {variable} in resources, and read {source}[{variable}]."
    elif isinstance(value, typed_ast.Field) and value.name in ("settlements", "cities", "roads"):
        pieces, owner = "edges" if value.name == "roads" else "corners", context.quote(value.subject)
        test = f"{variable}.owner == {owner}"
        if piece := {"settlements": "settlement", "cities": "city"}.get(value.name):
            test = f"and({test}, {variable}.{piece})"
        fix = f"Walk {variable} in {pieces} where {test}."
    else:
        fix = f"The lists are {listing(BOARD_LISTS)}, and those of a hex, corner, edge or harbour, as c.hexes."
    return _at(clause.source, f"{_is(context, value)}, but a walk needs a list.", Fix(fix))


def has_no_fields(context: CheckContext, subject: typed_ast.Expression, field: ast.Name) -> Diagnostic:
    name = shorten(field.text)
    holders = [kind for kind in PARAMETER_KINDS.values() if name in FIELDS.get(kind, ())]
    likely = _likeliest(subject, holders)
    if likely and (fix := _declaration(context, subject, likely[0])):
        cause = f"{_is(context, subject)}, because its kind is not given, so it has no {name}."
        if len(likely) > 1:
            fix = Fix(f"Give its kind after a colon. {name} belongs to {listing(map(a, likely), 'or')}.")
        return Diagnostic("wrong_kind", subject.start, cause, *fix)
    if subject.kind is not Kind.NUMBER:
        fix = _conversion(context, subject, Kind.NUMBER)
    elif (cards := _cards_counted_by(subject)) and field.text in FIELDS[FIELDS[Kind.SEAT][cards]]:
        fix = rewrite(subject, f"me.{cards}", f"Write me.{cards}.{name}.")
    else:
        fix = Fix(f"{name} belongs to {listing(map(a, holders), 'or')}." if holders else None)
    return Diagnostic("wrong_kind", subject.start, f"{_is(context, subject)}, which has no {name}.", *fix)


def not_indexable(context: CheckContext, subject: typed_ast.Expression, subscript: ast.Subscript) -> Diagnostic:
    cause = f"{_is(context, subject)}, but only cards and rates by resource can be read with [ ]."
    if context.is_rival(subject):
        fix = Fix(what_is_seen(context.quote(subject), Kind.CARDS))
    elif subject.kind is Kind.SEAT or _cards_counted_by(subject) == "hand":
        hand = f"{context.code(subject) if subject.kind is Kind.SEAT else 'me'}.hand"
        fix = rewrite(subject, hand, f"Write {shorten(hand)}{context.quote(subscript)}.")
    elif subject.kind is Kind.NUMBER:
        fix = Fix("To group a calculation, use ( ).")
    else:
        fix = _conversion(context, subject, Kind.NUMBER)
    return Diagnostic("wrong_kind", subject.start, cause, *fix)


def hidden_count(context: CheckContext, cards: typed_ast.Expression, suffix: Span) -> Diagnostic:
    count = shorten(context.bot.code[cards.start : suffix.end])
    cause = f"{count} would always be 0, because a bot never sees which cards another seat holds."
    return Diagnostic("hidden", cards.start, cause, _what_is_seen_of(context, cards))


def _what_is_seen_of(context: CheckContext, cards: typed_ast.Expression) -> str:
    seat = typed_ast.holder_of(cards)
    assert seat is not None
    return what_is_seen(context.quote(seat), cards.kind)


def what_is_seen(seat: str, cards: Kind) -> str:
    if cards is Kind.DEV_CARDS:
        return f"Read {seat}.dev.total for how many it holds, or {seat}.played for those that it has played."
    return (
        f"Read {seat}.known for the cards that it certainly holds, {seat}.likely for those that it probably does, "
        f"or {seat}.hand.total for how many it holds."
    )


def _at(node: ast.Expression, cause: str, fix: Fix) -> Diagnostic:
    return Diagnostic("wrong_kind", ast.unbracketed(node).start, cause, *fix)


def _cards_counted_by(value: typed_ast.Expression) -> str | None:
    """The seat's field, if the value is a built-in total of cards, as the short name `hand` is."""
    name = value.name if isinstance(value, typed_ast.BuiltInValue) else ""
    return {"cards_in_hand": "hand", "development_cards": "dev"}.get(name)


def _is(context: CheckContext, value: typed_ast.Expression) -> str:
    return f"{context.quote(value)} is {a(value.kind)}"


def _conversion(context: CheckContext, value: typed_ast.Expression, needed: Kind) -> Fix:
    """Suggests how to get the needed kind from the value."""
    text = context.quote(value)
    if value.kind is Kind.LIST:
        item = USUAL_VARIABLE[items_of(value).kind]
        return Fix(f"Walk it, as count({item} in {text}) or sum({item} in {text}: ...).")
    if needed is Kind.NUMBER and context.is_hidden(value):
        return rewrite(value, f"{context.code(value)}.total")
    if needed is Kind.NUMBER:
        return Fix(_AS_NUMBER[value.kind].format(text))
    if advice := _declaration(context, value, needed) or _route(context, value, needed):
        return advice
    if needed is Kind.RESOURCE:
        return Fix(f"The resources are {listing(RESOURCES)}.")
    if needed is Kind.SEAT:
        return Fix("Name a seat, such as me, nobody or game.current, or walk s in seats.")
    lists = (name for name, items in BOARD_LISTS.items() if items.kind is needed)
    return Fix(next((f"Take one from a walk: {USUAL_VARIABLE[needed]} in {name}." for name in lists), None))


def _route(context: CheckContext, value: typed_ast.Expression, needed: Kind) -> Fix | None:
    """Suggests the one field, or a list, of the value that has the needed kind."""
    text = context.quote(value)
    fields = [name for name, kind in FIELDS.get(value.kind, {}).items() if kind is needed]
    if len(fields) == 1:
        return Fix(f"Write {text}.{fields[0]} in place of {text}.", Edit(value.end, value.end, f".{fields[0]}"))
    for name, items in FIELD_LISTS.get(value.kind, {}).items():
        if items.kind is needed:
            walk = f"sum({USUAL_VARIABLE[needed]} in {text}.{name}: ...)"
            pips = f" For its own pips, write {text}.pips." if value.kind is Kind.HEX else ""
            return Fix(f"To reach its {name}, walk them: {walk}.{pips}")
    return None


def _declaration(context: CheckContext, value: typed_ast.Expression, needed: Kind) -> Fix | None:
    """The fix, if the value is a parameter that is a number only because its kind was left out."""
    function = context.statement
    if not (isinstance(function, ast.Function) and isinstance(value, typed_ast.Local) and value.kind is Kind.NUMBER):
        return None
    for parameter in function.parameters:
        if parameter.name.text == value.variable.name and not parameter.kind and needed in PARAMETER_KINDS.values():
            return _declare(function, parameter, needed)
    return None


def _declare(function: ast.Function, parameter: ast.Parameter, kind: Kind) -> Fix:
    name = parameter.name
    return rewrite(name, f"{name.text}: {kind.value}", f"Write fn {heading(function, {name.text: kind})}.")


def _likeliest(subject: typed_ast.Expression, kinds: list[Kind]) -> list[Kind]:
    """Of the kinds that have a field, the one that the variable's initial suggests, or else all."""
    initial = subject.variable.name[0] if isinstance(subject, typed_ast.Local) else ""
    return [kind for kind in kinds if USUAL_VARIABLE[kind] == initial] or kinds
