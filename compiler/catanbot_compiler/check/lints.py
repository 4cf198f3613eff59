"""Warnings about code that is legal but probably a mistake."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.dead_terms import Definition, Finding, dead_terms
from catanbot_compiler.check.library import library
from catanbot_compiler.check.typed_ast import Analysis
from catanbot_compiler.diagnostics.errors import Edit
from catanbot_compiler.diagnostics.excerpt import excerpt, locate, printable
from catanbot_compiler.diagnostics.wording import shorten
from catanbot_compiler.language.builtins import BOARD_LISTS, SCORE
from catanbot_compiler.syntax.settings_note import near_misses, setting_as_code
from catanbot_compiler.syntax.source import without_blanks
from catanbot_runtime.abi import READING_STEPS, STEP_LIMIT

_PADDED_GROUP = re.compile(r"(?<![\w.])[0-9]+,0[0-9]+")  # nobody starts an argument with 0 and more digits


@dataclass(frozen=True, slots=True)
class Lint:
    """A warning. It has the fields of a `Refusal`, and the `name` of the let, function or variable at fault."""

    code: str
    offset: int
    line: int
    column: int
    cause: str
    fix: str
    edit: Edit | None
    name: str | None
    _text: str = field(repr=False)

    @property
    def message(self) -> str:
        return f"{self.cause} {self.fix}"

    def to_dict(self) -> dict[str, object]:
        fields = {name: value for name, value in asdict(self).items() if not name.startswith("_")}
        return {**fields, "message": self.message}

    def render(self, name: str = "<bot>") -> str:
        """The warning for a terminal, with its place in the file `name`, its line, a caret and the fix."""
        heading = f"{printable(name)}:{self.line}:{self.column}: warning: {self.cause}"
        return "\n".join([heading, *excerpt(self._text, self.offset), f"  fix: {self.fix}"])

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.message}"


def lint(analysis: Analysis) -> list[Lint]:
    """The bot's warnings, in text order."""
    text, program = analysis.text, analysis.program
    code, reached = without_blanks(text), _reached(program)
    found = [
        *_unused(program, reached, code),
        *dead_terms(program, reached, code),
        *_misread(text, code),
        *_compared_sums(program, code),
        *_out_of_steps(analysis),
    ]
    return [
        Lint(each.code, each.offset, *locate(text, each.offset), each.cause, each.fix, each.edit, each.name, text)
        for each in sorted(found, key=lambda each: each.offset)
    ]


def _misread(text: str, code: str) -> Iterator[Finding]:
    for offset, (fix, edit) in near_misses(text):
        yield Finding(
            "not_a_setting", offset, "This is an ordinary note, so it does not set the depth.", fix, edit=edit
        )
    # Where the call could do without the comma, this is refused as ambiguous. Here the call is a value short.
    for found in _PADDED_GROUP.finditer(code):
        cause = f"The comma in {shorten(found[0])} separates two values."
        fix = "If you mean one number, write it without a comma and give the call its missing value."
        yield Finding("comma_in_a_number", found.start(), cause, fix)


def _compared_sums(program: typed_ast.Program, code: str) -> Iterator[Finding]:
    """A comparison binds loosest, so `100 * vp - 5 * hand > 7` compares the whole sum."""
    for part in program.parts.values():
        test = part.body
        if not isinstance(test, typed_ast.Comparison) or test.start != test.left.start:
            continue
        left, right = _operands(test.left, "+-"), _operands(test.right, "+-")
        if any(len(terms) > 1 and any(len(_operands(term, "*/")) > 1 for term in terms) for terms in (left, right)):
            weight, *factors = _operands(left[-1], "*")
            is_weighted = factors and isinstance(weight, typed_ast.Number | typed_ast.Negation)
            start, end = (factors[0] if is_weighted else left[-1]).start, right[0].end
            meant = f"{code[left[-1].start : start]}({code[start:end]})"
            cause = f"This {test.operator} compares the whole sum, so {part.name}: is only ever 0 or 1."
            fix = f"To test one term, write {shorten(meant)}. If you mean the whole sum, put brackets around it."
            yield Finding("compared_sum", code.index(test.operator, test.left.end), cause, fix)


def _operands(expression: typed_ast.Expression, operators: str) -> tuple[typed_ast.Expression, ...]:
    """The operands of a run of these operators that has no brackets around it, or else the expression alone."""
    if isinstance(expression, typed_ast.Arithmetic) and expression.operators[0] in operators:
        return expression.operands if expression.start == expression.operands[0].start else (expression,)
    return (expression,)


def _out_of_steps(analysis: Analysis) -> Iterator[Finding]:
    """The first settlement may go on any corner, and each seat is scored for each."""
    corners, seats = BOARD_LISTS["corners"].least, BOARD_LISTS["seats"].least
    allowance = STEP_LIMIT // (corners * seats) - READING_STEPS
    if analysis.least_steps > allowance:
        cause = (
            f"The score takes at least {analysis.least_steps:,} steps, so with {seats} seats the bot runs out of steps "
            f"before it has judged the {corners} corners for its first settlement."
        )
        fix = f"Bring it well under {allowance:,}. catanbot check --cost shows where the steps go."
        yield Finding("out_of_steps", analysis.program.parts[SCORE].body.start, cause, fix)


def _unused(program: typed_ast.Program, reached: set[Definition], code: str) -> Iterator[Finding]:
    """Each let or function that no part reaches, even through the library."""
    own: list[Definition] = [*program.lets, *(each for each in program.functions.values() if not each.from_library)]
    unused = [definition for definition in own if definition not in reached]
    named_by_unused = set(_named((definition.body for definition in unused), program))
    for definition in unused:
        is_let = isinstance(definition, typed_ast.Let)
        name = definition.variable.name if isinstance(definition, typed_ast.Let) else definition.name
        if definition in named_by_unused:
            problem = "is used only by what is itself never used"
        elif not is_let and any(function.name.text == name for function in library().functions):
            problem = "replaces the library's, but neither it nor anything that calls it is used"
        else:
            problem = "is never used"
        cause = f"The {'let' if is_let else 'function'} {shorten(name)} {problem}."
        setting = setting_as_code(code, code.rfind("let", 0, definition.offset)) if is_let else None
        fix, edit = setting or ("Use it in the score or a part, or remove it.", None)
        yield Finding("unused", definition.offset, cause, fix, name, edit)


def _reached(program: typed_ast.Program) -> set[Definition]:
    reached: set[Definition] = set()
    bodies = [part.body for part in program.parts.values()]
    while found := set(_named(bodies, program)) - reached:
        reached |= found
        bodies = [definition.body for definition in found]
    return reached


def _named(bodies: Iterable[typed_ast.Expression], program: typed_ast.Program) -> Iterator[Definition]:
    """Yields the definitions that the bodies use directly. A `BuiltInValue` uses none of the bot's."""
    lets = {let.variable: let for let in program.lets}
    for body in bodies:
        for expression in typed_ast.descendants(body):
            if isinstance(expression, typed_ast.Call):
                yield program.functions[expression.name]
            elif isinstance(expression, typed_ast.Local) and expression.variable in lets:
                yield lets[expression.variable]
