"""Writes one function's body. Expressions are pure and temporaries are never reused, so order is free."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from catanbot_compiler.backend.python.emit.code import Block, Code, Namer, Precedence, read_template
from catanbot_compiler.ir.inputs import Input
from catanbot_compiler.ir.nodes import (
    Bind,
    BulkCharge,
    Call,
    Chain,
    Charge,
    Const,
    Filter,
    ForEach,
    Function,
    If,
    Logic,
    Node,
    Op,
    Reduce,
    Shape,
    Tuple,
    Unpack,
    Var,
)

# A longer expression goes into a temporary: it reads better, and CPython limits how deep one may nest.
_WIDEST = 72


class Signature(NamedTuple):
    name: str
    reads: tuple[Var, ...]  # passed after the parameters


class _Accumulator(NamedTuple):
    """How a walk takes in each value that its stream yields."""

    take: Callable[[Code, Block], None]
    stop: str | None = None


class BodyWriter:
    def __init__(self, signatures: Mapping[Function, Signature]) -> None:
        self._signatures = signatures
        self._namer = Namer()
        self._names: dict[Var, str] = {}

    def declare(self, variable: Var) -> str:
        name = self._names[variable] = (
            variable.hint if isinstance(variable, Input) else self._namer.fresh(variable.hint)
        )
        return name

    def results(self, node: Node, block: Block) -> list[Code]:
        node = self._enter(node, block)
        return [self.value(result, block) for result in (node.children if isinstance(node, Tuple) else [node])]

    def value(self, node: Node, block: Block) -> Code:
        match node := self._enter(node, block):
            case Var():
                return Code(self._names[node], Precedence.ATOM)
            case Const():
                return Code(
                    repr(node.value), Precedence.ATOM if math.copysign(1, node.value) > 0 else Precedence.PRODUCT
                )
            case Op():
                code = self._operation(node, block)
            case Chain():
                code = self._chain(node, block)
            case If():
                code = self._conditional(node, block)
            case Logic():
                code = self._logic(node, block)
            case Call():
                code = self._call(node, block)
            case Reduce():
                code = self._walk(node, block)
            case _:
                raise AssertionError(node)
        return self._short(code, block)

    def atom(self, code: Code, block: Block, hint: str = "value") -> Code:
        if code.precedence is Precedence.ATOM:
            return code
        name = self._namer.fresh(hint)
        block.lines.append(f"{name} = {code.text}")
        return Code(name, Precedence.ATOM)

    def call_text(self, call: Call, block: Block) -> str:
        signature = self._signatures[call.function]
        arguments = [self.value(argument, block).text for argument in (*call.children, *signature.reads)]
        return f"{signature.name}({', '.join(arguments)})"

    def _short(self, code: Code, block: Block) -> Code:
        return self.atom(code, block) if len(code.text) > _WIDEST else code

    def _enter(self, node: Node, block: Block) -> Node:
        """Writes the charges and bindings around a node, and returns what is inside them."""
        while True:
            match node:
                case Charge():
                    block.steps += node.steps
                case BulkCharge():
                    times = self.value(node.children[0], block)
                    block.lines.append(f"steps += {node.steps} * {times.within(Precedence.PRIMARY)}")
                case Bind():
                    for variable, value in node.bindings:
                        self._assign([variable], value, block)
                case Unpack():
                    self._assign(node.variables, node.children[0], block)
                case _:
                    return node
            node = node.children[-1]

    def _assign(self, variables: Sequence[Var], value: Node, block: Block) -> None:
        value = self._enter(value, block)
        text = self.call_text(value, block) if isinstance(value, Call) else self.value(value, block).text
        targets = ", ".join(map(self.declare, variables))
        note = f"  # {variables[0].note}" if len(variables) == 1 and variables[0].note else ""
        if isinstance(value, Call) and value.function.body.charges:
            block.lines += [f"{targets}, cost = {text}{note}", "steps += cost"]
        else:
            block.lines.append(f"{targets} = {text}{note}")

    def _call(self, call: Call, block: Block) -> Code:
        if not call.function.body.charges:
            return Code(self.call_text(call, block), Precedence.PRIMARY)
        result = Var("value")
        self._assign([result], call, block)
        return self.value(result, block)

    def _operation(self, node: Op, block: Block) -> Code:
        template = read_template(node.operator.template)
        operands = []
        for child, context in zip(node.children, template.contexts, strict=True):
            code = self.value(child, block)
            operands.append(self.atom(code, block).text if context is Precedence.ATOM else code.within(context))
        return Code(node.operator.template.format(*operands), template.precedence)

    def _chain(self, chain: Chain, block: Block) -> Code:
        first, second = chain.children[:2]
        left = self.value(first, block)
        if chain.operators[0] not in ("min", "max") and Shape.FLOAT not in (first.shape, second.shape):
            left = Code(f"float({left.text})", Precedence.PRIMARY)
        for operator, operand in zip(chain.operators, chain.children[1:], strict=True):
            left, right = self._short(left, block), self.value(operand, block)
            if operator in ("min", "max"):
                kept, rival = self.atom(left, block).text, self.atom(right, block).text
                left = Code(
                    f"{rival} if {rival} {'<' if operator == 'min' else '>'} {kept} else {kept}", Precedence.LOOSE
                )
            elif operator == "/" and not (isinstance(operand, Const) and operand.value):
                divisor = self.atom(right, block, "divisor").text
                left = Code(f"{left.within(Precedence.PRODUCT)} / {divisor} if {divisor} else 0.0", Precedence.LOOSE)
            else:
                precedence = Precedence.SUM if operator in "+-" else Precedence.PRODUCT
                left = Code(
                    f"{left.within(precedence)} {operator} {right.within(Precedence(precedence + 1))}", precedence
                )
        return left

    def _conditional(self, node: If, block: Block) -> Code:
        taken, untaken = Block(), Block()
        test, then, otherwise = map(self.value, node.children, (block, taken, untaken))
        if not (taken or untaken):
            then_text, test_text = then.within(Precedence.SUM), test.within(Precedence.SUM)
            return Code(f"{then_text} if {test_text} else {otherwise.text}", Precedence.LOOSE)
        name = self._namer.fresh("value")
        block.nest(f"if {test.text}:", [*taken, f"{name} = {then.text}"])
        block.nest("else:", [*untaken, f"{name} = {otherwise.text}"])
        return Code(name, Precedence.ATOM)

    def _logic(self, node: Logic, block: Block) -> Code:
        left, name = self.value(node.children[0], block), ""
        for operand in node.children[1:]:
            undecided = Block()
            right = self.value(operand, undecided)
            if not undecided and len(left.text) <= _WIDEST:
                left = Code(
                    f"{left.within(Precedence.SUM)} {node.word} {right.within(Precedence.SUM)}", Precedence.LOOSE
                )
                continue
            name = name or self._namer.fresh("holds")
            if left.text != name:
                block.lines.append(f"{name} = {left.text}")
            block.nest(
                f"if {name}:" if node.word == "and" else f"if not {name}:", [*undecided, f"{name} = {right.text}"]
            )
            left = Code(name, Precedence.ATOM)
        return left

    def _walk(self, walk: Reduce, block: Block) -> Code:
        name = self._namer.fresh(walk.total)
        count = self._namer.fresh("count") if walk.total == "avg" else ""

        def add(value: Code, inner: Block) -> None:
            inner.lines.append(f"{name} += {value.text}")
            if count:
                inner.lines.append(f"{count} += 1")

        def keep_best(value: Code, inner: Block) -> None:
            rival, sign = self.atom(value, inner).text, "<" if walk.total == "min" else ">"
            inner.nest(f"if {name} is None or {rival} {sign} {name}:", [f"{name} = {rival}"])

        def stop_if_true(value: Code, inner: Block) -> None:
            inner.nest(f"if {value.text}:", [f"{name} = True", "break"])

        match walk.total:
            case "sum":
                start, total, result = f"{name} = 0.0", _Accumulator(add), Code(name, Precedence.ATOM)
            case "avg":
                mean = Code(f"{name} / {count} if {count} else 0.0", Precedence.LOOSE)
                start, total, result = f"{name}, {count} = 0.0, 0", _Accumulator(add), mean
            case "any":
                start, total, result = f"{name} = False", _Accumulator(stop_if_true, name), Code(name, Precedence.ATOM)
            case _:
                start, total, result = (
                    f"{name} = None",
                    _Accumulator(keep_best),
                    Code(f"{name} or 0.0", Precedence.LOOSE),
                )
        block.lines.append(start)
        self._stream(walk.children[0], total, block, nested=False)
        return result

    def _stream(self, node: Node, total: _Accumulator, block: Block, *, nested: bool) -> None:
        inner = Block()
        match node := self._enter(node, block):
            case ForEach():
                source = self.value(node.children[0], block)
                item = self.declare(node.variable)
                self._stream(node.children[1], total, inner, nested=True)
                block.nest(f"for {item} in {source.text}:", inner)
                if total.stop and nested:
                    block.nest(f"if {total.stop}:", ["break"])
            case Filter():
                test = self.value(node.children[0], block)
                block.nest(f"if not {test.within(Precedence.SUM)}:", ["continue"])
                self._stream(node.children[1], total, inner, nested=True)
                block.lines += inner
            case _:
                total.take(self.value(node, block), block)
