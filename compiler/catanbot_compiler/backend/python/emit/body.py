"""Emits one function's body. Expressions are pure and no temporary is reused, so evaluation order is free."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from catanbot_compiler.backend.python.emit.code import Block, Code, Namer, Precedence, read_template
from catanbot_compiler.backend.python.templates import field_text, gives_float, template_of
from catanbot_compiler.ir import nodes as ir
from catanbot_compiler.ir.inputs import Input
from catanbot_compiler.ir.nodes import Node, Var


class Signature(NamedTuple):
    name: str
    reads: tuple[Var, ...]  # passed after the parameters
    floats: tuple[bool, ...]  # for each result, whether it is always a Python float


class _Accumulator(NamedTuple):
    """`take` emits the code for each value that a stream yields. `stop` names the flag that ends the loops."""

    take: Callable[[Code, Block], None]
    stop: str | None = None


class BodyWriter:
    # A longer expression goes into a temporary: it reads better, and CPython limits how deep one may nest.
    widest = 72

    def __init__(self, signatures: Mapping[ir.Function, Signature]) -> None:
        self._signatures = signatures
        self._namer = Namer()
        self._names: dict[Var, Code] = {}

    def declare(self, variable: Var, is_float: bool = False) -> str:
        name = variable.hint if isinstance(variable, Input) else self._namer.fresh(variable.hint)
        self._names[variable] = Code(name, Precedence.ATOM, is_float)
        return name

    def input_text(self, read: Input, block: Block) -> str:
        """An expression that reads an input from the position."""
        definition = read.definition or read
        for field in definition.free:
            assert isinstance(field, Input)
            self._names.setdefault(field, Code(field_text(field), Precedence.ATOM))
        return self.value(definition, block).text

    def results(self, node: Node, block: Block) -> list[Code]:
        node = self._enter(node, block)
        return [self.value(result, block) for result in (node.children if isinstance(node, ir.Tuple) else [node])]

    def value(self, node: Node, block: Block) -> Code:
        match node := self._enter(node, block):
            case Var():
                return self._names[node]
            case ir.Const():
                precedence = Precedence.ATOM if math.copysign(1, node.value) > 0 else Precedence.PRODUCT
                return Code(repr(node.value), precedence, isinstance(node.value, float))
            case ir.Slot():
                return Code(f"NUMBERS[{node.index}]", Precedence.ATOM, is_float=True)
            case ir.Op():
                code = self._operation(node, block)
            case ir.Chain():
                code = self._chain(node, block)
            case ir.If():
                code = self._conditional(node, block)
            case ir.Logic():
                code = self._logic(node, block)
            case ir.Call():
                code = self._call(node, block)
            case ir.Reduce():
                code = self._reduce(node, block)
            case _:
                raise AssertionError(node)
        return self._short(code, block)

    def atom(self, code: Code, block: Block, hint: str = "value") -> Code:
        if code.precedence is Precedence.ATOM:
            return code
        name = self._namer.fresh(hint)
        block.lines.append(f"{name} = {code.text}")
        return Code(name, Precedence.ATOM, code.is_float)

    def call_text(self, call: ir.Call, block: Block) -> str:
        signature = self._signatures[call.function]
        arguments = [self.value(argument, block).text for argument in (*call.children, *signature.reads)]
        return f"{signature.name}({', '.join(arguments)})"

    def _short(self, code: Code, block: Block) -> Code:
        return self.atom(code, block) if len(code.text) > self.widest else code

    def _enter(self, node: Node, block: Block) -> Node:
        """Emits the charges and bindings around a node, and returns the node inside them."""
        while True:
            match node:
                case ir.Charge():
                    block.steps += node.steps
                case ir.BulkCharge():
                    times = self.value(node.children[0], block)
                    block.lines.append(f"steps += {node.steps} * {times.within(Precedence.PRIMARY)}")
                case ir.Bind():
                    for variable, value in node.bindings:
                        self._assign([variable], value, block)
                case ir.Unpack():
                    self._assign(node.variables, node.children[0], block)
                case _:
                    return node
            node = node.children[-1]

    def _assign(self, variables: Sequence[Var], value: Node, block: Block) -> None:
        value = self._enter(value, block)
        if isinstance(value, ir.Call):
            text, floats = self.call_text(value, block), self._signatures[value.function].floats
        else:
            code = self.value(value, block)
            text, floats = code.text, (code.is_float,)
        targets = ", ".join(map(self.declare, variables, floats))
        note = f"  # {variables[0].note}" if len(variables) == 1 and variables[0].note else ""
        if isinstance(value, ir.Call) and value.function.body.charges:
            block.lines += [f"{targets}, cost = {text}{note}", "steps += cost"]
        else:
            block.lines.append(f"{targets} = {text}{note}")

    def _call(self, call: ir.Call, block: Block) -> Code:
        if not call.function.body.charges:
            return Code(self.call_text(call, block), Precedence.PRIMARY, *self._signatures[call.function].floats)
        result = Var("value", call.type)
        self._assign([result], call, block)
        return self.value(result, block)

    def _operation(self, node: ir.Op, block: Block) -> Code:
        template = read_template(text := template_of(node.opcode))
        operands = []
        for child, context in zip(node.children, template.contexts, strict=True):
            code = self._operand(node, child, block)
            operands.append(self.atom(code, block).text if context is Precedence.ATOM else code.within(context))
        return Code(text.format(*operands), template.precedence, gives_float(node.opcode))

    def _chain(self, chain: ir.Chain, block: Block) -> Code:
        first, *rest = (ir.Const(n.value, chain.type) if isinstance(n, ir.Const) else n for n in chain.children)
        left = self.value(first, block)
        for operator, operand in zip(chain.operators, rest, strict=True):
            left = self._combined(self._short(left, block), operator, self.value(operand, block), operand, block)
        return left

    def _combined(self, left: Code, operator: ir.Operator, right: Code, operand: Node, block: Block) -> Code:
        """`right` is the code of `operand`."""
        if operator in ir.SELECTIONS:
            kept, other = self.atom(left, block).text, self.atom(right, block).text
            text = f"{other} if {other} {'<' if operator is ir.Operator.MIN else '>'} {kept} else {kept}"
            return Code(text, Precedence.LOOSE, left.is_float and right.is_float)
        if not (left.is_float or right.is_float):  # Python's ints would neither round nor overflow as doubles do
            left = Code(f"float({left.text})", Precedence.PRIMARY)
        if operator is ir.Operator.DIVIDE and not (isinstance(operand, ir.Const) and operand.value):
            divisor = self.atom(right, block, "divisor").text
            text, level = f"{left.within(Precedence.PRODUCT)} / {divisor} if {divisor} else 0.0", Precedence.LOOSE
        else:
            level = Precedence.SUM if operator in (ir.Operator.ADD, ir.Operator.SUBTRACT) else Precedence.PRODUCT
            text = f"{left.within(level)} {operator.value} {right.within(Precedence(level + 1))}"
        return Code(text, level, is_float=True)

    def _operand(self, node: ir.Op, child: Node, block: Block) -> Code:
        return self.value(child, block)

    def _branch(self, node: Node, block: Block) -> Code:
        """For code that may not run, which has `block` to itself."""
        return self.value(node, block)

    def _conditional(self, node: ir.If, block: Block) -> Code:
        taken, untaken = Block(), Block()
        test, then, otherwise = (
            self.value(node.children[0], block),
            *map(self._branch, node.children[1:], (taken, untaken)),
        )
        is_float = then.is_float and otherwise.is_float
        if not (taken or untaken):
            then_text, test_text = then.within(Precedence.SUM), test.within(Precedence.SUM)
            return Code(f"{then_text} if {test_text} else {otherwise.text}", Precedence.LOOSE, is_float)
        name = self._namer.fresh("value")
        block.nest(f"if {test.text}:", [*taken, f"{name} = {then.text}"])
        block.nest("else:", [*untaken, f"{name} = {otherwise.text}"])
        return Code(name, Precedence.ATOM, is_float)

    def _logic(self, node: ir.Logic, block: Block) -> Code:
        left, name, word = self.value(node.children[0], block), "", "and" if node.is_and else "or"
        for operand in node.children[1:]:
            undecided = Block()
            right = self._branch(operand, undecided)
            if not undecided and len(left.text) <= self.widest:
                left = Code(f"{left.within(Precedence.SUM)} {word} {right.within(Precedence.SUM)}", Precedence.LOOSE)
                continue
            name = name or self._namer.fresh("holds")
            if left.text != name:
                block.lines.append(f"{name} = {left.text}")
            block.nest(f"if {name}:" if node.is_and else f"if not {name}:", [*undecided, f"{name} = {right.text}"])
            left = Code(name, Precedence.ATOM)
        return left

    def _reduce(self, walk: ir.Reduce, block: Block) -> Code:
        name = self._namer.fresh(walk.reduction.value)
        count = self._namer.fresh("count") if walk.reduction is ir.Reduction.AVG else ""

        def add(value: Code, inner: Block) -> None:
            inner.lines.append(f"{name} += {value.text}")
            if count:
                inner.lines.append(f"{count} += 1")

        def keep_best(value: Code, inner: Block) -> None:
            other, sign = self.atom(value, inner).text, "<" if walk.reduction is ir.Reduction.MIN else ">"
            inner.nest(f"if {name} is None or {other} {sign} {name}:", [f"{name} = {other}"])

        def stop_if_true(value: Code, inner: Block) -> None:
            inner.nest(f"if {value.text}:", [f"{name} = True", "break"])

        match walk.reduction:
            case ir.Reduction.SUM:
                start, total = f"{name} = 0.0", _Accumulator(add)
                result = Code(name, Precedence.ATOM, is_float=True)
            case ir.Reduction.AVG:
                start, total = f"{name}, {count} = 0.0, 0", _Accumulator(add)
                result = Code(f"{name} / {count} if {count} else 0.0", Precedence.LOOSE, is_float=True)
            case ir.Reduction.ANY:
                start, total = f"{name} = False", _Accumulator(stop_if_true, name)
                result = Code(name, Precedence.ATOM)
            case ir.Reduction.MIN | ir.Reduction.MAX:
                start, total = f"{name} = None", _Accumulator(keep_best)
                result = Code(f"{name} or 0.0", Precedence.LOOSE)
        block.lines.append(start)
        self._stream(walk.children[0], total, block, nested=False)
        return result

    def _stream(self, node: Node, total: _Accumulator, block: Block, *, nested: bool) -> None:
        inner = Block()
        match node := self._enter(node, block):
            case ir.ForEach():
                source = self.value(node.children[0], block)
                item = self.declare(node.variable)
                self._stream(node.children[1], total, inner, nested=True)
                block.nest(f"for {item} in {source.text}:", inner)
                if total.stop and nested:
                    block.nest(f"if {total.stop}:", ["break"])
            case ir.Filter():
                test = self.value(node.children[0], block)
                block.nest(f"if not {test.within(Precedence.SUM)}:", ["continue"])
                self._stream(node.children[1], total, inner, nested=True)
                block.lines += inner
            case _:
                total.take(self.value(node, block), block)
