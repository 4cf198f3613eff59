"""Errors in declarations: a name that is already taken, too many definitions, and a missing score."""

from collections.abc import Sequence

from catanbot_compiler.check.errors.context import line_of, quote
from catanbot_compiler.diagnostics.errors import Diagnostic, Edit
from catanbot_compiler.diagnostics.spelling import nearest
from catanbot_compiler.diagnostics.wording import shorten
from catanbot_compiler.language import builtins
from catanbot_compiler.language.builtins import MAX_FUNCTIONS, MAX_LETS, MAX_PARAMETERS, PARTS, SCORE
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.syntax import ast


def reserved(name: ast.Name, role: str) -> Diagnostic:
    cause = f"{name.text} is {_holder(name.text)}, so a {role} cannot take that name."
    return Diagnostic("duplicate", name.start, cause, _rename(name))


def defined_twice(bot: ast.Bot, name: ast.Name, holder: ast.Let | ast.Function) -> Diagnostic:
    role = "let" if isinstance(holder, ast.Let) else "function"
    return Diagnostic(
        "duplicate",
        name.start,
        f"{shorten(name.text)} is already the name of the {role} on line {line_of(bot, holder.name)}.",
        f"A name is given its meaning once. Call this one something else, such as {shorten(name.text)}2.",
    )


def takes_part_value(name: ast.Name, part: str) -> Diagnostic:
    cause = f"{name.text} is a value that the game gives to {part}:, and this bot has that part."
    return Diagnostic("duplicate", name.start, cause, _rename(name))


def takes_built_in_value(bot: ast.Bot, let: ast.Let) -> Diagnostic:
    name = let.name.text
    return Diagnostic(
        "duplicate",
        let.name.start,
        f"{name} is a built-in value, so a let cannot take that name.",
        f"Call it my_{name}, or to change how {name} is counted write fn {name}() = {quote(bot, let.body)};",
    )


def parameter_twice(function: ast.Function, name: ast.Name) -> Diagnostic:
    cause = f"{shorten(function.name.text)} already has a parameter called {shorten(name.text)}."
    return Diagnostic("duplicate", name.start, cause, "Give each parameter a name of its own.")


def part_twice(bot: ast.Bot, first: ast.Name, second: ast.Name) -> Diagnostic:
    cause = f"This bot already has its {second.text}, on line {line_of(bot, first)}."
    unlabelled = [name for name in (first, second) if name.start == name.end]
    if second.text == SCORE and unlabelled:
        cause += " A formula with no name in front is the score too."
        before = bot.code[: second.start].rstrip()
        if second.start == second.end and bot.code[second.start] == "-" and _follows(bot, first, second):
            edit = Edit(len(before) - 1, len(before), "")
            return Diagnostic("duplicate", second.start, cause, "Remove the ; between the two.", edit)
        return Diagnostic("duplicate", second.start, cause, "Remove one, or make them one formula.")
    return Diagnostic("duplicate", second.start, cause, "Remove one, or join the two formulas with + or if(...).")


def _follows(bot: ast.Bot, first: ast.Name, second: ast.Name) -> bool:
    """Whether one `;` is all that stands between two parts."""
    end = next(part.body.end for part in bot.parts if part.name == first)
    return bot.code[end : second.start].strip() == ";"


def _holder(name: str) -> str:
    if name in builtins.KEYWORDS:
        return "a word of the language"
    if name == "default":
        return "the usual judgement's value in a part"
    match builtins.BOARD_NAMES.get(name):
        case None:
            return "one of the language's own functions"
        case Kind.RESOURCE:
            return "a resource"
        case Kind.LIST:
            return "one of the board's lists"
    return "a name from the board"


def _rename(name: ast.Name) -> str:
    return f"Choose another name, such as my_{name.text}."


def too_many_lets(lets: Sequence[ast.Let]) -> Diagnostic:
    return Diagnostic(
        "too_many",
        lets[MAX_LETS].name.start,
        f"This bot has {len(lets)} lets, and the limit is {MAX_LETS}.",
        "Write a let that is used once where it is used, or turn one into a function.",
    )


def too_many_functions(functions: Sequence[ast.Function]) -> Diagnostic:
    return Diagnostic(
        "too_many",
        functions[MAX_FUNCTIONS].name.start,
        f"This bot defines {len(functions)} functions, and the limit is {MAX_FUNCTIONS}.",
        "Write a function that is called once where it is called, or merge two that differ only in a value.",
    )


def too_many_parameters(function: ast.Function) -> Diagnostic:
    return Diagnostic(
        "too_many",
        function.parameters[MAX_PARAMETERS].name.start,
        f"{shorten(function.name.text)} takes {len(function.parameters)} values, and the limit is {MAX_PARAMETERS}.",
        "Split it in two, or pass a seat, hex or corner and read its fields inside.",
    )


def no_score(bot: ast.Bot) -> Diagnostic:
    cause, fix = (
        "This bot has no score, and every bot needs exactly one.",
        "Add one, such as score: 100 * victory_points",
    )
    labels = (part.name for part in bot.parts if part.name.text not in PARTS)
    definitions = (each.name for each in bot.statements if not isinstance(each, ast.Part))
    if misspelt := next((label for label in labels if nearest(label.text, [SCORE])), None):
        edit = Edit(misspelt.start, misspelt.end, SCORE)
        return Diagnostic("no_score", misspelt.start, cause, f"Write score: in place of {misspelt.text}:", edit)
    if any(name.text == SCORE for name in definitions):
        fix = "Naming a let or function score is not enough. End the bot with score: score"
    return Diagnostic("no_score", len(bot.code), cause, fix)
