"""Emits a bot in a few characters for each of its own, where the usual code would outgrow its text.

The usual code passes a function all that it reads, so a call of two characters can take hundreds. Here the inputs,
lets and built-in values live in one list, the frame, and a call passes only that. Item 0 counts the steps, which
makes a call a plain expression. It takes the IR as it is lowered, with no inlining and no caches.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import count

from catanbot_compiler.backend.python.emit.body import BodyWriter
from catanbot_compiler.backend.python.emit.code import INDENT, Block, Code, Namer, Precedence
from catanbot_compiler.backend.python.emit.module import build_function, clamped, definition, inputs_among
from catanbot_compiler.backend.python.templates import template_of
from catanbot_compiler.ir import nodes as ir
from catanbot_compiler.ir.inputs import ME
from catanbot_compiler.ir.nodes import Function, Node, Var, descendants, in_call_order

_GENERATED_NAME = re.compile(r"(?<![.\w])(?:[a-z_]+_\d+|steps|frame)\b")
_SPACE_BY_A_SIGN = re.compile(r"(?<=[^\w\s]) |(?<=\S) (?=[^\w\s])")
_HELPERS = {ir.Operator.DIVIDE: "div", ir.Operator.MIN: "min", ir.Operator.MAX: "max"}


def emit_compact(entries: Sequence[Function]) -> str:
    functions, namer = in_call_order(entries), Namer()
    names = {function: namer.fresh("function") for function in functions if function not in entries}
    shared: dict[Var, None] = dict.fromkeys(read for entry in entries for read in [ME, *inputs_among(entry.reads)])
    for call in (node for function in functions for node in descendants(function.body) if isinstance(node, ir.Call)):
        shared |= dict.fromkeys(_implicit(call))
    slots = dict(zip(shared, count(1)))
    lines = []
    for function in functions:
        writer = _CompactWriter(names, slots)
        lines += writer.entry(function) if function in entries else writer.helper(function)
    return _shortened(build_function(lines, [entry.hint for entry in entries]))


def _implicit(call: ir.Call) -> list[Var]:
    """The lets and built-in values that lowering has added to a call, each as its own parameter."""
    return [each for each, argument in zip(call.function.parameters, call.children, strict=True) if each is argument]


def _shortened(source: str) -> str:
    names = {"steps": "s", "frame": "e"}
    source = _GENERATED_NAME.sub(lambda name: names.setdefault(name[0], f"v{len(names)}"), source)
    return _SPACE_BY_A_SIGN.sub("", source.replace(INDENT, "\t"))


class _CompactWriter(BodyWriter):
    """A call counts steps, so each expression must be evaluated exactly when the IR says."""

    widest = 300  # few enough brackets for CPython's parser

    def __init__(self, functions: Mapping[Function, str], slots: Mapping[Var, int]) -> None:
        super().__init__({})
        self._functions, self._slots = functions, slots

    def declare(self, variable: Var, is_float: bool = False) -> str:
        if variable not in self._slots:
            return super().declare(variable, is_float)
        self._names[variable] = Code(f"frame[{self._slots[variable]}]", Precedence.ATOM, is_float)
        return self._names[variable].text

    def entry(self, function: Function) -> list[str]:
        block = Block(lines=[f"frame = [0] * {len(self._slots) + 1}", "board_state = position.board_state"])
        parameters = ["position", "me", *map(self.declare, function.parameters)]
        block.lines.append(f"{self.declare(ME)} = me")
        for read in inputs_among(function.reads - {ME}):
            text = self.input_text(read, block)
            block.lines.append(f"{self.declare(read)} = {text}")
        result = self._result(function, block)
        return definition(function.hint, parameters, "", block, f"{clamped(result)}, frame[0]")

    def helper(self, function: Function) -> list[str]:
        for variable in self._slots:
            self.declare(variable)
        parameters, block = [self.declare(each) for each in function.parameters if each not in self._slots], Block()
        return definition(self._functions[function], ["frame", *parameters], "", block, self._result(function, block))

    def _result(self, function: Function, block: Block) -> str:
        result = self.atom(self.value(function.body, block), block).text
        block.lines = [f"steps = {block.steps}", *block.lines, "frame[0] += steps"]
        return result

    def _assign(self, variables: Sequence[Var], value: Node, block: Block) -> None:
        (variable,), code = variables, self.value(value, block)
        block.lines.append(f"{self.declare(variable, code.is_float)} = {code.text}")

    def _call(self, call: ir.Call, block: Block) -> Code:
        given = zip(call.function.parameters, call.children, strict=True)
        arguments = [self.value(argument, block).text for each, argument in given if each not in self._slots]
        return Code(f"{self._functions[call.function]}({', '.join(['frame', *arguments])})", Precedence.PRIMARY)

    def _operand(self, node: ir.Op, child: Node, block: Block) -> Code:
        code = self.value(child, block)
        return self.atom(code, block) if child.charges and " if " in template_of(node.opcode) else code

    def _combined(self, left: Code, operator: ir.Operator, right: Code, operand: Node, block: Block) -> Code:
        if operator not in _HELPERS:
            return super()._combined(left, operator, right, operand, block)
        is_float = operator is ir.Operator.DIVIDE or (left.is_float and right.is_float)
        return Code(f"{_HELPERS[operator]}({left.text}, {right.text})", Precedence.PRIMARY, is_float)

    def _branch(self, node: Node, block: Block) -> Code:
        code = self.value(node, block)
        if block.lines or not block.steps:
            return code
        steps, block.steps = block.steps, 0
        return Code(f"(steps := steps + {steps}) and {code.within(Precedence.SUM)}", Precedence.LOOSE, code.is_float)
