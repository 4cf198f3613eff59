"""Errors for names that do not resolve."""

from collections.abc import Iterable, Mapping

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.errors.context import CheckContext, heading, line_of
from catanbot_compiler.diagnostics import spelling
from catanbot_compiler.diagnostics.errors import Diagnostic
from catanbot_compiler.diagnostics.wording import USUAL_VARIABLE, a, capital, listing, shorten
from catanbot_compiler.language import builtins
from catanbot_compiler.language.builtins import BOARD_NAMES, BUILT_IN_VALUES, FIELDS, PART_VALUES, PARTS
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.syntax import ast

Scope = Mapping[str, typed_ast.Variable]
Explanation = tuple[str, str]  # a cause and a fix

_MOST_LISTED = 16
_LITERALS = {"true": "1", "false": "0", "infinity": "a large number", "inf": "a large number"}
_EXAMPLE_USE = {
    "default": "default",
    "give": "default - give.total",
    "get": "default + get.total",
    "pays": "default + 25 * pays.city",
    "gain": "gain - 5",
    "partner": "default - partner.points",
    "hex": "default + hex.pips",
    "victim": "default + victim.points",
    "card": "default + me.hand[card]",
}
_MISSING_FUNCTIONS = {
    "pow": "Multiply it out, as x * x, or use sqrt(x).",
    "mod": "The remainder of a divided by b is a - b * floor(a / b).",
    "random": "A bot has no dice of its own, but choices of equal value are settled at random.",
}


def unknown_name(context: CheckContext, name: ast.Name, scope: Scope) -> Diagnostic:
    if context.has_many_errors:
        return Diagnostic("unknown_name", name.start, f"There is no {shorten(name.text)} here.")
    explanation = (
        _hidden_let(context, name)
        or _hidden_variable(context, name)
        or _hidden_part_value(context, name)
        or _not_a_value(name.text)
        or _misspelt_name(context, name.text, scope)
    )
    return Diagnostic("unknown_name", name.start, *explanation)


def unknown_function(context: CheckContext, call: ast.Call, scope: Scope) -> Diagnostic:
    name = shorten(call.name.text)
    if call.name.text in scope or name in BOARD_NAMES:
        fix = f"Write {name} without brackets."
        if len(call.arguments) == 1:
            fix = f"To multiply, write {name} * ({context.quote(call.arguments[0])})."
        return Diagnostic("unknown_name", call.start, f"{name} is a value, not a function.", fix)
    cause = f"There is no function called {name}."
    if context.has_many_errors:
        return Diagnostic("unknown_name", call.start, cause)
    callables = [*context.functions.definitions, *builtins.PRIMITIVES, *builtins.WALKS]
    helpers = [each for each in callables if each not in BUILT_IN_VALUES]
    fix = (
        _MISSING_FUNCTIONS.get(name)
        or _suggestion(name, context.nearest(name, callables))
        or f"Define it with fn, or use one of {listing(map(shorten, dict.fromkeys(helpers)), 'or')}."
    )
    return Diagnostic("unknown_name", call.start, cause, fix)


def unknown_field(context: CheckContext, subject: typed_ast.Expression, field: ast.Name) -> Diagnostic:
    name, owner, fields = shorten(field.text), context.quote(subject), FIELDS[subject.kind]
    fix = (
        _field_elsewhere(context, subject, name)
        or _suggestion(name, context.nearest(name, fields))
        or f"It has {listing(fields)}."
    )
    what = "The game" if subject.kind is Kind.GAME else f"{owner} is {a(subject.kind)}, which"
    return Diagnostic("unknown_name", field.start, f"{what} has no {name}.", fix)


def unknown_part(label: ast.Name) -> Diagnostic:
    name = shorten(label.text)
    parts = f"The parts are {listing(PARTS)}."
    nearest = spelling.nearest(name, PARTS)
    fix = f"Write {nearest[0]}: instead. {parts}" if nearest else f"{parts} To name a value, write let {name} = ...;"
    return Diagnostic("unknown_name", label.start, f"There is no part called {name}.", fix)


def unknown_kind(kind: ast.Name) -> Diagnostic:
    name = shorten(kind.text)
    kinds = f"A parameter is a {listing(builtins.PARAMETER_KINDS, 'or')}."
    suggestion = _suggestion(name, spelling.nearest(name, builtins.PARAMETER_KINDS))
    fix = f"{suggestion} {kinds}" if suggestion else kinds
    return Diagnostic("unknown_name", kind.start, f"There is no kind called {name}.", fix)


def _hidden_let(context: CheckContext, name: ast.Name) -> Explanation | None:
    let = next((let for let in context.bot.lets if let.name.text == name.text), None)
    if let is None:
        return None
    word = shorten(name.text)
    if isinstance(context.statement, ast.Function):
        extended = (*context.statement.parameters, ast.Parameter(name, None))
        passed_in = heading(ast.Function(context.statement.name, extended, context.statement.body))
        return (
            f"{word} is a let, and a function cannot see lets.",
            f"Pass it in, as fn {passed_in}, or make it a function: fn {word}() = {context.quote(let.body)};",
        )
    if let is context.statement:
        return f"{word} is used in its own let, before it has a value.", "Work it out from other names."
    return (
        f"{word} is used before its let on line {line_of(context.bot, let.name)}.",
        f"Move let {word} above this statement: a let is visible only to what follows it.",
    )


def _hidden_variable(context: CheckContext, name: ast.Name) -> Explanation | None:
    word, body = shorten(name.text), context.statement.body
    for clause in context.bot.clauses:
        if clause.variable.text == name.text and body.start <= clause.variable.start < body.end:
            return (
                f"{word} exists only inside its walk, after {word} in {context.quote(clause.source)}.",
                "Check the order of the walk's lists, and that its closing bracket comes after this.",
            )
    return None


def _hidden_part_value(context: CheckContext, name: ast.Name) -> Explanation | None:
    if name.text not in PART_VALUES:
        return None
    parts = [f"{part}:" for part, offered in PARTS.items() if name.text in offered]
    known = f"{name.text} is known only in {listing(parts)}"
    match context.statement:
        case ast.Function():
            return f"{known}, not in a function.", "Give the function a parameter, and pass the value from the part."
        case ast.Let():
            return f"{known}, not in a let.", "Write this calculation in the part itself."
    part = context.statement.name.text
    cause = f"{known}, not in {part}:."
    if offered := PARTS.get(part):
        return cause, f"The values of {part}: are {listing(offered)}."
    home = "answer:" if "answer:" in parts else parts[0]
    return cause, f"Move it to a part of its own, such as {home} {_EXAMPLE_USE[name.text]};"


def _not_a_value(name: str) -> Explanation | None:
    if name in builtins.WALKS:
        return f"{name} is a walk, not a value.", f"Give it a list: {name}(c in corners: c.building)."
    if name in PARTS:
        return (
            f"{name} is the name of a part, not a value.",
            "The robber's hex is game.robber." if name == "robber" else "To use a value twice, name it with let.",
        )
    if literal := _LITERALS.get(name.lower()):
        return f"There is no {name}.", f"Write {literal}."
    return None


def _misspelt_name(context: CheckContext, name: str, scope: Scope) -> Explanation:
    candidates = [*reversed(list(scope)), *context.functions.definitions, *BOARD_NAMES, *context.functions.short_names]
    fix = (
        _missing_subject(name, scope)
        or _suggestion(name, context.nearest(name, candidates))
        or _names_here(context, name, scope)
    )
    return f"There is no {shorten(name)}.", fix


def _missing_subject(name: str, scope: Scope) -> str | None:
    """A field written on its own, as `pips` for `h.pips`."""
    subjects = [(variable.name, variable.kind) for variable in reversed(list(scope.values()))]
    subjects += [("me", Kind.SEAT), ("game", Kind.GAME)]
    if name in builtins.DEV_CARDS:
        subjects.append(("me.dev", Kind.DEV_CARDS))
    subject = next((subject for subject, kind in subjects if name in FIELDS.get(kind, ())), None)
    return subject and f"Did you mean {shorten(subject)}.{name}?"


def _names_here(context: CheckContext, name: str, scope: Scope) -> str:
    for function in context.bot.functions:
        if any(parameter.name.text == name for parameter in function.parameters):
            return f"It is a parameter of {shorten(function.name.text)}, and exists only there."
    if any(clause.variable.text == name for clause in context.bot.clauses):
        return "A walk elsewhere has that name, but it exists only inside that walk. Walk the list here, or pass it in."
    own = [shorten(each) for each in (*scope, *context.functions.own)][:_MOST_LISTED]
    yours = f"The names known here include {listing(own)}. " if own else ""
    return f"{yours}The built-in values are {listing(BUILT_IN_VALUES)}."


def _field_elsewhere(context: CheckContext, subject: typed_ast.Expression, name: str) -> str | None:
    """A real field on the wrong value, as `me.ore` for `me.hand.ore`."""
    owner = context.quote(subject)
    if name in BUILT_IN_VALUES and subject.kind is Kind.SEAT:
        theirs = "" if owner == "me" else f" Another seat has {listing(FIELDS[Kind.SEAT])}."
        return f"{name} is written on its own, and always describes me.{theirs}"
    if subject.kind is Kind.RATIOS and name == "total":
        return f"Rates have no total. Read one, as {owner}.ore, or walk them: sum(r in resources: {owner}[r])."
    if subject.kind is Kind.CORNER and name == "pips":
        return f"Pips belong to hexes. Write spot({owner}), or sum(h in {owner}.hexes: h.pips)."
    if context.nearest(name, FIELDS[subject.kind]) or context.has_many_errors:
        return None
    for field, kind in FIELDS[subject.kind].items():
        if name in FIELDS.get(kind, ()):
            return f"Did you mean {owner}.{field}.{name}?"
    holders = [a(kind) for kind in USUAL_VARIABLE if name in FIELDS.get(kind, ())]
    if holders:
        own = f"{capital(a(subject.kind))} has {listing(FIELDS[subject.kind])}."
        return f"{name} belongs to {listing(holders, 'or')}. {own}"
    return None


def _suggestion(word: str, nearest: Iterable[str]) -> str | None:
    match [shorten(name) for name in nearest]:
        case []:
            return None
        case [name] if word.lower() == name.lower():
            return f"Letter case matters: write {name}."
        case [name] if spelling.british(word) == name:
            return f"The game uses British spelling: write {name}."
        case [name] if spelling.is_synonym(word, name):
            others = f" The resources are {listing(builtins.RESOURCES)}." if name in builtins.RESOURCES else ""
            return f"The game's word for {word} is {name}.{others}"
        case names:
            return f"Did you mean {listing(names, 'or')}?"
