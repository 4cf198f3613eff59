"""Help for the name at the caret: what it means, and the steps that it costs."""

from contextlib import suppress

from msgspec import Struct

from catanbot.hosting.workshop.writing.completing import names_at
from catanbot.hosting.workshop.writing.highlight import TokenClass, tokens_of
from catanbot_compiler.check import typed_ast
from catanbot_compiler.cost.bound import Bounds
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.language import builtins, prices
from catanbot_compiler.pipeline import analyse
from catanbot_compiler.syntax.source import normalise
from catanbot_runtime.wording import counted


class Help(Struct):
    name: str
    token_class: TokenClass
    description: str
    cost: str | None  # None for a keyword, and where only a bot without mistakes can be counted


def help_at(text: str, caret: int) -> Help | None:
    text = normalise(text)
    tokens = tokens_of(text)
    token = next(
        (each for each in tokens if each.kind not in ("sign", "number") and each.start <= caret <= each.end), None
    )
    if token is None or not (found := names_at(tokens, token.start).get(token.text)):
        return None
    name, cost = found.name, None
    if found.token_class == "field":
        cost = "no steps"
    elif name in builtins.PRIMITIVES and text[token.end :].lstrip().startswith("("):
        cost = f"{counted(prices.OPERATOR, 'step')}, and those of its operands"
    elif found.token_class == "board" or name in builtins.BUILT_IN_VALUES or found.is_short:
        cost = counted(prices.ATOM if found.token_class == "board" else prices.BUILT_IN_VALUE, "step")
    if found.token_class not in ("field", "keyword"):
        with suppress(BotError):
            cost = _cost_in(analyse(text).program, name, token.start, is_part=found.token_class == "part") or cost
    return Help(name, found.token_class, found.description, cost)


def _cost_in(program: typed_ast.Program, name: str, start: int, *, is_part: bool) -> str | None:
    bounds = Bounds(program)
    if is_part:
        return _at_most(bounds.of_part(program.parts[name]), "in all") if name in program.parts else None
    bodies = [part.body for part in program.parts.values()] + [let.body for let in program.lets]
    bodies += (function.body for function in program.functions.values() if not function.from_library)
    for expression in (inner for body in bodies for inner in typed_ast.descendants(body) if inner.start == start):
        match expression:
            case typed_ast.Walk():
                return _at_most(bounds.of_expression(expression), "for this loop")
            case typed_ast.Call():
                return _at_most(bounds.of_function(expression.name), "a call, and those of its arguments")
            case typed_ast.Local():
                let = next((each for each in program.lets if each.variable is expression.variable), None)
                reading = counted(prices.ATOM, "step")
                return f"{reading} to read, and {_at_most(bounds.of_let(let), 'once')}" if let else reading
    return None


def _at_most(steps: int, when: str) -> str:
    return f"at most {counted(steps, 'step')} {when}"
