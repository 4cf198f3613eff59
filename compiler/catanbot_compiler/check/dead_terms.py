"""Finds terms that mean what they say, but can never matter as their author intends."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.errors.type_errors import what_is_seen
from catanbot_compiler.check.library import library
from catanbot_compiler.check.reads import ReadSets, Source
from catanbot_compiler.diagnostics.errors import Edit
from catanbot_compiler.diagnostics.wording import listing, shorten
from catanbot_compiler.language.builtins import PRIMITIVES, SCORE
from catanbot_compiler.language.kinds import Kind

Definition = typed_ast.Let | typed_ast.Function


class Finding(NamedTuple):
    """A warning without its line and column."""

    code: str
    offset: int
    cause: str
    fix: str
    name: str | None = None
    edit: Edit | None = None


def dead_terms(program: typed_ast.Program, reached: Collection[Definition], code: str) -> Iterator[Finding]:
    """Looks only at the parts and what they reach. All else has a warning already."""
    reads = ReadSets(program)
    functions = [each for each in program.functions.values() if each in reached and not each.from_library]
    lets = [let for let in program.lets if let in reached]
    bodies = [each.body for each in functions] + [let.body for let in lets]
    counts = _HiddenCounts(program, code)
    for function in functions:
        yield from _unused_parameters(function, reads)
    for body in (*bodies, *(part.body for part in program.parts.values())):
        yield from counts.findings(body)
        for walk in typed_ast.descendants(body):
            if isinstance(walk, typed_ast.Walk):
                yield from _unused_variables(walk, reads)
    for part in program.parts.values():
        yield from _same_for_every_seat(part, reads, code) if part.name == SCORE else _ignored_choice(part, reads, code)


def _unused_parameters(function: typed_ast.Function, reads: ReadSets) -> Iterator[Finding]:
    if function.name in PRIMITIVES or any(each.name.text == function.name for each in library().functions):
        return  # a replacement has no say in its parameters
    for parameter in function.parameters:
        if parameter not in reads.of(function.body):
            cause = f"{shorten(function.name)} never uses its parameter {shorten(parameter.name)}."
            yield Finding("unused_variable", function.offset, cause, _how_to_use(parameter), parameter.name)


def _unused_variables(walk: typed_ast.Walk, reads: ReadSets) -> Iterator[Finding]:
    inside = reads.of(walk.body)
    for clause in reversed(walk.clauses):
        inside |= reads.of(clause.test) if clause.test else frozenset()
        # To add up a constant is to count, and so is to add anything up over a list of varying length.
        counts = not inside or (walk.name in ("sum", "count") and isinstance(clause.source, typed_ast.Field))
        if clause.variable not in inside and not counts:
            name = clause.variable.name
            cause = f"This walk never uses {shorten(name)}, so every item gives the same value."
            yield Finding("unused_variable", clause.offset, cause, _how_to_use(clause.variable), name)
        inside = (inside - {clause.variable}) | (reads.of(clause.source) - frozenset(Source))


def _how_to_use(variable: typed_ast.Variable) -> str:
    name = shorten(variable.name)
    if variable.kind is Kind.SEAT:
        return f"A built-in value always describes me. Read the other seat by its fields, as {name}.points."
    return f"Use {name}, or remove it."


def _ignored_choice(part: typed_ast.Part, reads: ReadSets, code: str) -> Iterator[Finding]:
    """A trade is made only above zero, so there a term that ignores the choice can still say yes or no."""
    values = listing((value.name for value in part.values), "or")
    if reads.of(part.body).isdisjoint(part.values):
        if part.name in ("robber", "discard") or (part.name == "offer" and reads.of(part.body)):
            cause = f"{part.name}: reads nothing of the choice, so all choices tie and one is picked at random."
            yield Finding("ignores_choice", part.body.start, cause, f"Read {values}.")
    elif part.name in ("robber", "discard"):
        for term in _terms(part.body):
            if Source.POSITION in reads.of(term) and reads.of(term).isdisjoint(part.values):
                cause = f"{_quote(code, term)} is the same for every choice of {part.name}:, so it changes nothing."
                yield Finding("ignores_choice", term.start, cause, f"Make it depend on {values}, or remove it.")


def _same_for_every_seat(score: typed_ast.Part, reads: ReadSets, code: str) -> Iterator[Finding]:
    if Source.ME not in reads.of(score.body):
        return  # this is a formula to evaluate, and was never meant to play
    for term in _terms(score.body):
        if reads.of(term) == {Source.POSITION}:
            cause = (
                f"{_quote(code, term)} is the same for every seat, so it cancels out of the bot's lead over its rivals."
            )
            fix = "Make it depend on me, or multiply another term by it."
            yield Finding("cancels_out", term.start, cause, fix)


def _terms(expression: typed_ast.Expression) -> Iterator[typed_ast.Expression]:
    if isinstance(expression, typed_ast.Arithmetic) and expression.operators[0] in "+-":
        for operand in expression.operands:
            yield from _terms(operand)
    else:
        yield expression


class _HiddenCounts:
    """Finds the reads of another seat's cards that the checker does not refuse, also those in a function."""

    def __init__(self, program: typed_ast.Program, code: str) -> None:
        self._program, self._code = program, code
        self._others = {value for part in program.parts.values() for value in part.values if value.kind is Kind.SEAT}
        self._counted: dict[typed_ast.Variable, Kind] = {}  # the parameters whose cards a function counts
        for function in program.functions.values():
            for _, seat, cards in () if function.from_library else list(self._counts(function.body)):
                if isinstance(seat, typed_ast.Local) and seat.variable in function.parameters:
                    self._counted[seat.variable] = cards

    def findings(self, body: typed_ast.Expression) -> Iterator[Finding]:
        for walk in typed_ast.descendants(body):
            if isinstance(walk, typed_ast.Walk):
                self._others.update(clause.variable for clause in walk.clauses if clause.variable.kind is Kind.SEAT)
        for place, seat, cards in self._counts(body):
            if isinstance(seat, typed_ast.Field) or (
                isinstance(seat, typed_ast.Local) and seat.variable in self._others
            ):
                count, owner = _quote(self._code, place), _quote(self._code, seat)
                what = (
                    f"{count} counts cards of {owner} that read" if isinstance(place, typed_ast.Call) else f"{count} is"
                )
                cause = f"{what} 0 for every seat but the deciding one: a bot never sees which cards a rival holds."
                yield Finding("hidden_count", place.start, cause, what_is_seen(owner, cards))

    def _counts(self, body: typed_ast.Expression) -> Iterator[tuple[typed_ast.Expression, typed_ast.Expression, Kind]]:
        """Each count by resource or kind, with its seat and its cards, unless a test shows that the seat is `me`."""
        waiting: list[tuple[typed_ast.Expression, frozenset[str]]] = [(body, frozenset())]
        while waiting:
            place, mine = waiting.pop()
            for seat, cards in self._seats_counted(place):
                if _quote(self._code, seat) not in mine:
                    yield place, seat, cards
            match place:
                case typed_ast.Primitive(name="if", arguments=(test, when_true, when_false)):
                    waiting.append((test, mine))
                    waiting.append((when_true, mine | self._shown_to_be_me(test, outcome=True)))
                    waiting.append((when_false, mine | self._shown_to_be_me(test, outcome=False)))
                    continue
                case typed_ast.Walk():
                    tests = (clause.test for clause in place.clauses if clause.test)
                    mine = mine.union(*(self._shown_to_be_me(test, outcome=True) for test in tests))
                case _:
                    # An operand of `and` or `*` matters only if the others are true, and one of `or` if they are false.
                    is_or = isinstance(place, typed_ast.Primitive) and place.name == "or"
                    mine |= self._shown_to_be_me(place, outcome=not is_or)
            waiting += ((child, mine) for child in typed_ast.children(place))

    def _shown_to_be_me(self, test: typed_ast.Expression, *, outcome: bool) -> frozenset[str]:
        """The seats, as they are written, that must be `me` for a test to have this outcome."""
        match test, outcome:
            case (typed_ast.Comparison(operator="=="), True) | (typed_ast.Comparison(operator="!="), False):
                sides = frozenset(_quote(self._code, side) for side in typed_ast.children(test))
                return sides if "me" in sides else frozenset()
            case typed_ast.Primitive(name="not", arguments=(inner,)), _:
                return self._shown_to_be_me(inner, outcome=not outcome)
            case (typed_ast.Primitive(name="and") | typed_ast.Arithmetic(operators=("*" | "/", *_)), True) | (
                typed_ast.Primitive(name="or"),
                False,
            ):
                operands = typed_ast.children(test)
                return frozenset().union(*(self._shown_to_be_me(operand, outcome=outcome) for operand in operands))
        return frozenset()

    def _seats_counted(self, place: typed_ast.Expression) -> Iterator[tuple[typed_ast.Expression, Kind]]:
        if isinstance(place, typed_ast.Call):
            for argument, parameter in zip(
                place.arguments, self._program.functions[place.name].parameters, strict=True
            ):
                if parameter in self._counted:
                    yield argument, self._counted[parameter]
        elif isinstance(place, typed_ast.Index) or (isinstance(place, typed_ast.Field) and place.name != "total"):
            seat = typed_ast.holder_of(place.subject)
            if seat:
                yield seat, place.subject.kind


def _quote(code: str, expression: typed_ast.Expression) -> str:
    return shorten(code[expression.start : expression.end])
