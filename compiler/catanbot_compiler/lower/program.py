"""Lowers each let, function and part to an IR `Function`, and adds its step charges.

A walk may name a built-in value thousands of times at one step each. So the entry evaluates each built-in value
once, from a copy of its body without charges, and passes the result down as a variable.
"""

from collections.abc import Callable, Sequence
from functools import partial

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.typed_ast import Analysis
from catanbot_compiler.ir import inputs
from catanbot_compiler.ir import nodes as ir
from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.nodes import Node, Var, bind_live, charged, is_atom
from catanbot_compiler.language import prices
from catanbot_compiler.language.builtins import SCORE
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.lower.board import BOARD_NAMES, FIELDS, likely_count

TYPES = {
    Kind.NUMBER: t.NUMBER,
    Kind.RESOURCE: t.RESOURCE,
    Kind.SEAT: t.SEAT,
    Kind.HEX: t.HEX,
    Kind.CORNER: t.CORNER,
    Kind.EDGE: t.EDGE,
    Kind.HARBOUR: t.HARBOUR,
    Kind.DICE_TOTAL: t.DICE_TOTAL,
    **dict.fromkeys((Kind.CARDS, Kind.DEV_CARDS, Kind.RATIOS), t.CARDS),
    Kind.LIKELY: t.SEAT,
    Kind.PAYS: t.set_of(t.PURCHASE),
    Kind.GAME: t.GAME,
}
_COMPARISONS = {"<": op.LESS, "<=": op.AT_MOST, ">": op.GREATER, ">=": op.AT_LEAST, "==": op.EQUAL, "!=": op.UNEQUAL}
_UNARY = {"not": op.NOT, "abs": op.ABS, "floor": op.FLOOR, "ceil": op.CEIL, "round": op.ROUND, "sqrt": op.SQRT}


def lower(analysis: Analysis, slots: Sequence[int] = ()) -> list[ir.Function]:
    """Returns an entry function for each part, with the score first. An entry's parameters are the part's values.

    `slots` has the offsets of numbers in the text. Each becomes the `Slot` of its index.
    """
    module = _Module(analysis, slots)
    return [module.entry(part) for part in sorted(analysis.program.parts.values(), key=lambda part: part.name != SCORE)]


def lower_pieces(analysis: Analysis, part: typed_ast.Part, pieces: Sequence[typed_ast.Expression]) -> ir.Function:
    """Returns an entry like the part's own, which gives the value of each of `pieces` instead of the part's."""
    return _Module(analysis).entry(part, pieces)


def _slots_by_number(analysis: Analysis, offsets: Sequence[int]) -> dict[typed_ast.Expression, ir.Slot]:
    program, slots = analysis.program, {offset: ir.Slot(index) for index, offset in enumerate(offsets)}
    parts = program.parts.values()
    bodies = {part.body for part in parts} | {let.body for part in parts for let in part.lets}
    bodies |= {function.body for function in program.functions.values() if not function.from_library}
    return {
        number: slots[offset]
        for body in bodies
        for number in typed_ast.descendants(body)
        if isinstance(number, typed_ast.Number)
        for offset in range(number.start, number.end)  # which includes its brackets
        if offset in slots
    }


def _reached(program: typed_ast.Program, body: typed_ast.Expression) -> set[str]:
    names: set[str] = set()
    waiting = [body]
    while waiting:
        expression = waiting.pop()
        waiting += typed_ast.children(expression)
        if isinstance(expression, typed_ast.Call) and expression.name not in names:
            names.add(expression.name)
            waiting.append(program.functions[expression.name].body)
    return names


def _evaluated_once(read: Callable[..., Node], *operands: Node) -> Node:
    """For a read that uses an operand twice or not at all, since each must be charged exactly once."""
    variables = {operand: Var(operand.type.name, operand.type) for operand in operands if not is_atom(operand)}
    body = read(*(variables.get(operand, operand) for operand in operands))
    return ir.Bind([(variable, operand) for operand, variable in variables.items()], body) if variables else body


class _Module:
    """Lowers each definition at most once with charges and once without, and only if something reaches it."""

    def __init__(self, analysis: Analysis, slots: Sequence[int] = ()) -> None:
        self._program, self._text = analysis.program, analysis.text
        self.slots = _slots_by_number(analysis, slots) if slots else {}
        self.variables: dict[typed_ast.Variable, Var] = {}
        self.built_ins: dict[str, Var] = {}
        self.functions: dict[tuple[str, bool], ir.Function] = {}
        self._lets: dict[typed_ast.Let, tuple[Var, Node]] = {}

    def entry(self, part: typed_ast.Part, pieces: Sequence[typed_ast.Expression] = ()) -> ir.Function:
        values = tuple(self.declare(value, value.name) for value in part.values)
        lets = [self._let(let) for let in part.lets]
        results = [self._body(piece, counted=True) for piece in pieces or [part.body]]
        body = bind_live(lets, ir.Tuple(results) if pieces else results[0])
        built_ins = [(variable, self._built_in(name)) for name, variable in list(self.built_ins.items())]
        return ir.Function(part.name, values, bind_live(built_ins, body))

    def declare(self, variable: typed_ast.Variable, hint: str = "", note: str = "") -> Var:
        hint, type_ = hint or variable.kind.name.lower(), TYPES[variable.kind]
        self.variables[variable] = Var(hint, type_, note, user_controlled=type_ is t.NUMBER)
        return self.variables[variable]

    def _let(self, let: typed_ast.Let) -> tuple[Var, Node]:
        if let not in self._lets:
            note = f"the let on line {self._line(let.offset)}"
            function = self._closed("find_let", (), self._body(let.body, counted=True), note)
            self._lets[let] = self.declare(let.variable, "let", note), ir.Call(function, function.parameters)
        return self._lets[let]

    def _built_in(self, name: str) -> Node:
        self._lower_callees(self._program.functions[name].body, counted=False)
        return ir.Call(self._function(name, counted=False))

    def _body(self, body: typed_ast.Expression, *, counted: bool) -> Node:
        self._lower_callees(body, counted=counted)
        return _Expressions(self, counted).block(body)

    def _lower_callees(self, body: typed_ast.Expression, *, counted: bool) -> None:
        reached = _reached(self._program, body)
        for name in self._program.functions:
            if name in reached:
                self._function(name, counted=counted)

    def _function(self, name: str, *, counted: bool) -> ir.Function:
        if (name, counted) not in self.functions:
            source = self._program.functions[name]
            parameters = tuple(self.declare(parameter) for parameter in source.parameters)
            body = _Expressions(self, counted).block(source.body)
            if source.from_library:
                function = self._closed(f"find_{name}", parameters, body, f"the library's {name}")
            else:
                function = self._closed("fn", parameters, body, f"the fn on line {self._line(source.offset)}")
            self.functions[name, counted] = function
        return self.functions[name, counted]

    def _closed(self, hint: str, parameters: tuple[Var, ...], body: Node, note: str) -> ir.Function:
        """Converts to a closed function: the lets and built-in values that `body` reads become extra parameters."""
        outer = [*self.built_ins.values(), *(variable for variable, _ in self._lets.values())]
        return ir.Function(hint, (*parameters, *(variable for variable in outer if variable in body.free)), body, note)

    def _line(self, offset: int) -> int:
        return self._text.count("\n", 0, offset) + 1


class _Expressions:
    """Lowers expressions. It adds up the steps of code that always runs together, and charges them once."""

    def __init__(self, module: _Module, counted: bool) -> None:
        self._module, self._counted = module, counted
        self._steps = 0

    def block(self, expression: typed_ast.Expression) -> Node:
        outer, self._steps = self._steps, 0
        return self._close_block(self._value(expression), outer)

    def _close_block(self, body: Node, outer: int) -> Node:
        steps, self._steps = self._steps, outer
        return charged(steps, body) if self._counted else body

    def _value(self, expression: typed_ast.Expression) -> Node:
        match expression:
            case typed_ast.Number():
                self._steps += prices.ATOM
                return self._module.slots.get(expression) or ir.Const(expression.value)
            case typed_ast.Local():
                self._steps += prices.ATOM
                return self._module.variables[expression.variable]
            case typed_ast.BoardName():
                self._steps += prices.ATOM
                return BOARD_NAMES[expression.name]
            case typed_ast.BuiltInValue(name=name):
                self._steps += prices.BUILT_IN_VALUE
                return self._module.built_ins.setdefault(name, Var(name, t.NUMBER))
            case typed_ast.Field():
                return self._field(expression)
            case typed_ast.Index():
                cards, shift = self._value(expression.subject), op.SHIFT(self._value(expression.resource))
                is_likely = expression.subject.kind is Kind.LIKELY
                return _evaluated_once(likely_count, cards, shift) if is_likely else op.COUNT(cards, shift)
            case typed_ast.Negation():
                self._steps += prices.OPERATOR * expression.times
                operand = self._value(expression.operand)
                return op.NEGATE(operand) if expression.times % 2 else operand
            case typed_ast.Arithmetic():
                self._steps += prices.OPERATOR * len(expression.operators)
                operands = list(map(self._value, expression.operands))
                return ir.Chain(operands, list(map(ir.Operator, expression.operators)))
            case typed_ast.Comparison():
                self._steps += prices.OPERATOR
                return _COMPARISONS[expression.operator](self._value(expression.left), self._value(expression.right))
            case typed_ast.Primitive():
                self._steps += prices.OPERATOR
                return self._primitive(expression.name, expression.arguments)
            case typed_ast.Call():
                self._steps += prices.CALL
                function = self._module.functions[expression.name, self._counted]
                arguments = list(map(self._value, expression.arguments))
                return ir.Call(function, [*arguments, *function.parameters[len(arguments) :]])
            case typed_ast.Walk():
                self._steps += prices.WALK
                return self._walk(expression)
        raise AssertionError(expression)

    def _field(self, field: typed_ast.Field) -> Node:
        subject, read = self._value(field.subject), FIELDS[field.subject.kind][field.name]
        return _evaluated_once(read, subject) if subject.type in (t.SEAT, t.GAME) else read(subject)

    def _primitive(self, name: str, arguments: tuple[typed_ast.Expression, ...]) -> Node:
        first = self._value(arguments[0])
        match name:
            case "if":
                return ir.If(first, *map(self.block, arguments[1:]))
            case "and" | "or":
                return ir.Logic(list(map(op.to_bool, [first, *map(self.block, arguments[1:])])), is_and=name == "and")
            case "min" | "max" | "clamp":
                picks = ("max", "min") if name == "clamp" else (name,) * (len(arguments) - 1)
                return ir.Chain([first, *map(self._value, arguments[1:])], list(map(ir.Operator, picks)))
            case "roads_to":
                return op.ROADS_TO(inputs.ROAD_DISTANCES, first, self._value(arguments[1]))
        return _UNARY[name](first)

    def _walk(self, walk: typed_ast.Walk) -> Node:
        stream = self._stream(walk, walk.clauses)
        if walk.name == "all":
            return op.NOT(ir.Reduce(ir.Reduction.ANY, stream))
        return ir.Reduce(ir.Reduction.SUM if walk.name == "count" else ir.Reduction(walk.name), stream)

    def _stream(self, walk: typed_ast.Walk, clauses: tuple[typed_ast.Clause, ...]) -> Node:
        if not clauses:
            self._steps += prices.PASS
            body = self._value(walk.body)
            if walk.name == "count" and not (isinstance(body, ir.Const) and body.value == 1):
                return op.to_bool(body)
            return op.NOT(body) if walk.name == "all" else body
        clause = clauses[0]
        each = partial(ir.ForEach, self._module.declare(clause.variable), self._value(clause.source))
        outer, self._steps = self._steps, prices.VISIT
        if clause.test is None:
            return each(self._close_block(self._stream(walk, clauses[1:]), outer))
        test = self._value(clause.test)
        visit, self._steps = self._steps, 0
        passed = self._close_block(self._stream(walk, clauses[1:]), visit)
        return each(self._close_block(ir.Filter(test, passed), outer))
