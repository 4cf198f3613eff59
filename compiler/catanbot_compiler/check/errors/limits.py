"""Refusals of the text as a whole: its encoding, its size and a missing score."""

from collections.abc import Sequence

from catanbot_compiler.check.errors.context import line_of
from catanbot_compiler.diagnostics.errors import Diagnostic
from catanbot_compiler.diagnostics.spelling import nearest
from catanbot_compiler.diagnostics.wording import shorten
from catanbot_compiler.language.builtins import MAX_FUNCTIONS, MAX_LETS, MAX_PARAMETERS, PARTS, SCORE
from catanbot_compiler.syntax import ast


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
    fix = "Add one, such as score: 100 * victory_points"
    labels = (part.name for part in bot.parts if part.name.text not in PARTS)
    definitions = (each.name for each in bot.statements if not isinstance(each, ast.Part))
    if misspelt := next((label for label in labels if nearest(label.text, [SCORE])), None):
        fix = f"Write score: in place of {misspelt.text}: on line {line_of(bot, misspelt)}."
    elif any(name.text == SCORE for name in definitions):
        fix = "Naming a let or function score is not enough. End the bot with score: score"
    return Diagnostic("no_score", len(bot.code), "This bot has no score, and every bot needs exactly one.", fix)
