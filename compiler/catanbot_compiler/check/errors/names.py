"""Errors for names that do not resolve."""

import re
from collections.abc import Iterable, Mapping, Sequence

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.errors.context import CheckContext, Fix, heading, line_of, rewrite
from catanbot_compiler.check.errors.type_errors import what_is_seen
from catanbot_compiler.diagnostics import spelling
from catanbot_compiler.diagnostics.errors import Diagnostic, Edit
from catanbot_compiler.diagnostics.wording import USUAL_VARIABLE, a, capital, listing, shorten, write
from catanbot_compiler.language import builtins
from catanbot_compiler.language.builtins import BOARD_NAMES, BUILT_IN_VALUES, FIELDS, PART_VALUES, PARTS
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.language.vocabulary import GIVEN_NAMES
from catanbot_compiler.syntax import ast
from catanbot_compiler.syntax.settings_note import setting_as_code

Scope = Mapping[str, typed_ast.Variable]
Explanation = tuple[str, str]  # a cause and a fix

_MOST_LISTED = 16
_HOLDERS = ("hand", "dev", "bank", "owner")  # the fields that authors leave out
_LITERALS = {"true": "1", "false": "0"}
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
    if joined := _rejoined(context, name, [*scope, *context.functions.definitions, *context.functions.short_names]):
        return joined
    if literal := _LITERALS.get(name.text.lower()):
        return Diagnostic("unknown_name", name.start, f"There is no {name.text}.", *rewrite(name, literal))
    explanation = (
        _hidden_let(context, name)
        or _hidden_variable(context, name)
        or _hidden_part_value(context, name)
        or _not_a_value(name.text)
    )
    if explanation:
        return Diagnostic("unknown_name", name.start, *explanation)
    return Diagnostic(
        "unknown_name", name.start, f"There is no {shorten(name.text)}.", *_misspelt(context, name, scope)
    )


def unknown_function(context: CheckContext, call: ast.Call, scope: Scope) -> Diagnostic:
    name = shorten(call.name.text)
    if call.name.text in scope or name in BOARD_NAMES:
        return Diagnostic(
            "unknown_name", call.start, f"{name} is a value, not a function.", *_uncalled(context, call, scope)
        )
    cause = f"There is no function called {name}."
    if context.has_many_errors:
        return Diagnostic("unknown_name", call.start, cause)
    callables = [*context.functions.definitions, *builtins.PRIMITIVES, *builtins.WALKS]
    helpers = [each for each in callables if each not in BUILT_IN_VALUES]
    if name in _MISSING_FUNCTIONS:
        return Diagnostic("unknown_name", call.start, cause, _MISSING_FUNCTIONS[name])
    fitting = [each for each in callables if _could_be_called(context, each, call)]
    fix = _field_as_function(call, scope) or _suggestion(call.name, context.nearest(name, fitting))
    fix = fix or Fix(f"Define it with fn, or use one of {listing(map(shorten, dict.fromkeys(helpers)), 'or')}.")
    return _rejoined(context, call.name, fitting) or Diagnostic("unknown_name", call.start, cause, *fix)


def unknown_field(context: CheckContext, subject: typed_ast.Expression, field: ast.Name) -> Diagnostic:
    name, owner, fields = shorten(field.text), context.quote(subject), FIELDS[subject.kind]
    fix = (
        _field_elsewhere(context, subject, field)
        or _suggestion(field, context.nearest(name, fields))
        or Fix(f"It has {listing(fields)}.")
    )
    what = "The game" if subject.kind is Kind.GAME else f"{owner} is {a(subject.kind)}, which"
    error = Diagnostic("unknown_name", field.start, f"{what} has no {name}.", *fix)
    return _rejoined(context, field, fields) or error


def unknown_part(bot: ast.Bot, label: ast.Name) -> Diagnostic:
    name = shorten(label.text)
    parts = f"The parts are {listing(PARTS)}."
    nearest = spelling.nearest(name, [part for part in PARTS if all(each.name.text != part for each in bot.parts)])
    if setting := setting_as_code(bot.code, label.start):
        fix = Fix(*setting)
    elif len(nearest) == 1:
        fix = rewrite(label, nearest[0], f"Write {nearest[0]}: instead. {parts}")
    elif re.search(rf"(?<![\w.]){label.text}\b(?!\s*:)", bot.code[label.end :]) and label.text not in GIVEN_NAMES:
        edit = Edit(label.start, bot.code.index(":", label.end) + 1, f"let {label.text} =")
        fix = Fix(f"To name a value, write let {name} = instead.", edit)
    else:
        fix = Fix(parts)
    return Diagnostic("unknown_name", label.start, f"There is no part called {name}.", *fix)


def unknown_kind(kind: ast.Name) -> Diagnostic:
    name = shorten(kind.text)
    kinds = f"A parameter is a {listing(builtins.PARAMETER_KINDS, 'or')}."
    suggestion = _suggestion(kind, spelling.nearest(name, builtins.PARAMETER_KINDS))
    fix = Fix(f"{suggestion.text} {kinds}", suggestion.edit) if suggestion else Fix(kinds)
    return Diagnostic("unknown_name", kind.start, f"There is no kind called {name}.", *fix)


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
    if name.lower() in ("inf", "infinity"):
        return f"There is no {name}.", "Write a large number."
    return None


def _rejoined(context: CheckContext, name: ast.Name, candidates: Iterable[str]) -> Diagnostic | None:
    """`victory-points` parses as a subtraction, and to mend each word alone would leave it one."""
    code = context.bot.code
    if context.has_many_errors or "-" not in code[name.start - 1 : name.start] + code[name.end : name.end + 1]:
        return None
    if not (edit := spelling.rejoined(code, name.start, candidates)):
        return None
    cause = f"There is no {shorten(name.text)}. A name cannot hold a -, as {shorten(code[edit.start : edit.end])} does."
    return Diagnostic("unknown_name", name.start, cause, write(edit.text), edit)


def _uncalled(context: CheckContext, call: ast.Call, scope: Scope) -> Fix:
    name = call.name
    if not call.arguments:
        return rewrite(call, name.text, f"Write {shorten(name.text)} without brackets.")
    if len(call.arguments) == 1 and name.text in scope and scope[name.text].kind is Kind.NUMBER:
        product = f"{shorten(name.text)} * ({context.quote(call.arguments[0])})"
        return Fix(f"To multiply, write {product}.", Edit(name.end, name.end, " * "))
    return Fix(None)


def _field_as_function(call: ast.Call, scope: Scope) -> Fix | None:
    """`income(s)` for `s.income`."""
    match call.arguments:
        case [ast.Name(text=subject)]:
            kind = scope[subject].kind if subject in scope else BOARD_NAMES.get(subject, Kind.ERROR)
            if call.name.text in FIELDS.get(kind, ()):
                field = f"{subject}.{call.name.text}"
                return rewrite(call, field, f"It is a field: write {shorten(field)}.")
    return None


def _could_be_called(context: CheckContext, name: str, call: ast.Call) -> bool:
    """Keeps `min` from being suggested for `sin(x)`."""
    if function := context.functions.definitions.get(name):
        return len(function.parameters) == len(call.arguments)
    if name in builtins.PRIMITIVES:
        return builtins.PRIMITIVES[name].accepts(len(call.arguments))
    lists = (*builtins.BOARD_LISTS, "neighbours", "ends")
    return len(call.arguments) == 1 and context.quote(call.arguments[0]).rpartition(".")[2] in lists


def _misspelt(context: CheckContext, name: ast.Name, scope: Scope) -> Fix:
    values = [each for each, function in context.functions.definitions.items() if not function.parameters]
    candidates = [*reversed(list(scope)), *values, *BOARD_NAMES, *context.functions.short_names]
    fields, similar = _with_a_subject(name.text, scope), context.nearest(name.text, candidates)
    meant = fields + similar if len(similar) == 1 else fields or similar
    return _suggestion(name, meant[: spelling.MOST_SUGGESTIONS]) or Fix(_names_here(context, name.text, scope))


def _with_a_subject(name: str, scope: Scope) -> list[str]:
    """The values that have a field which was written on its own, as `h.pips` for `pips`."""
    subjects = [(variable.name, variable.kind) for variable in reversed(list(scope.values()))]
    subjects += [("me", Kind.SEAT), ("game", Kind.GAME)]
    if name in builtins.DEV_CARDS:
        subjects.append(("me.dev", Kind.DEV_CARDS))
    return [f"{subject}.{name}" for subject, kind in subjects if name in FIELDS.get(kind, ())]


def _names_here(context: CheckContext, name: str, scope: Scope) -> str:
    for function in context.bot.functions:
        if any(parameter.name.text == name for parameter in function.parameters):
            return f"It is a parameter of {shorten(function.name.text)}, and exists only there."
    if any(clause.variable.text == name for clause in context.bot.clauses):
        return "A walk elsewhere has that name, but it exists only inside that walk. Walk the list here, or pass it in."
    own = [shorten(each) for each in (*scope, *context.functions.own)][:_MOST_LISTED]
    yours = f"The names known here include {listing(own)}. " if own else ""
    return f"{yours}The built-in values are {listing(BUILT_IN_VALUES)}."


def _field_elsewhere(context: CheckContext, subject: typed_ast.Expression, field: ast.Name) -> Fix | None:
    """A real field on the wrong value, as `me.ore` for `me.hand.ore`."""
    owner, name = context.quote(subject), field.text
    if owner == "me" and (name in BUILT_IN_VALUES or name in context.functions.short_names):
        return Fix(f"Write {name} on its own. It always describes me.", Edit(subject.start, field.end, name))
    if name in ("cards_per_roll", "production", "produces") and subject.kind is Kind.SEAT:
        return Fix(f"For any seat's pips, read {owner}.income.total or {owner}.income.ore. 36 pips are a card a roll.")
    if name in ("roads_to", "distance") and subject.kind in (Kind.SEAT, Kind.CORNER):
        arguments = f"{owner}, c" if subject.kind is Kind.SEAT else f"me, {owner}"
        return Fix(f"For the roads that a seat needs to reach a corner, call roads_to({arguments}).")
    if name in BUILT_IN_VALUES and subject.kind is Kind.SEAT:
        return Fix(f"{name} always describes me. Another seat has {listing(FIELDS[Kind.SEAT])}.")
    if subject.kind is Kind.RATIOS and name == "total":
        return Fix(f"Rates have no total. Read one, as {owner}.ore, or walk them: sum(r in resources: {owner}[r]).")
    if subject.kind is Kind.CORNER and name == "pips":
        return Fix(f"Pips belong to hexes. Write spot({owner}), or sum(h in {owner}.hexes: h.pips).")
    nearest = context.nearest(name, FIELDS[subject.kind])
    holders = [holder for holder in _HOLDERS if name in FIELDS.get(FIELDS[subject.kind].get(holder, Kind.ERROR), ())]
    if holders and name != "total" and context.is_rival(subject):
        return Fix(what_is_seen(owner, FIELDS[Kind.SEAT][holders[0]]))
    if holders == ["hand"] and owner != "me":
        holders = ["known", "likely", "income"]  # another seat's hand reads 0
    if holders:
        return _suggestion(field, [*nearest, *(f"{holder}.{name}" for holder in holders)], prefix=f"{owner}.")
    kinds = [a(kind) for kind in USUAL_VARIABLE if name in FIELDS.get(kind, ())]
    if kinds and not nearest:
        own = f"{capital(a(subject.kind))} has {listing(FIELDS[subject.kind])}."
        return Fix(f"{name} belongs to {listing(kinds, 'or')}. {own}")
    return None


def _suggestion(name: ast.Name, nearest: Sequence[str], prefix: str = "") -> Fix | None:
    """It has an edit only if one candidate stands alone."""
    if not nearest:
        return None
    word, meant = name.text, listing((prefix + shorten(each) for each in nearest), "or")
    if len(nearest) > 1:
        return Fix(f"Did you mean {meant}?")
    if word.lower() == meant.lower():
        text = f"Letter case matters: write {meant}."
    elif spelling.british(word) == meant:
        text = f"The game uses British spelling: write {meant}."
    elif spelling.is_synonym(word, meant):
        others = f" The resources are {listing(builtins.RESOURCES)}." if meant in builtins.RESOURCES else ""
        text = f"The game's word for {word} is {meant}.{others}"
    else:
        text = f"Did you mean {meant}?"
    return rewrite(name, nearest[0], text)
