"""Emits one function's body. The step counter is a local, which LLVM keeps in a register."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from llvmlite import ir as ll

from catanbot_compiler.backend.native.operations import TAKE_WHOLE_NUMBERS, Context, arithmetic, operation
from catanbot_compiler.backend.native.values import Place, Value, converted, entry, field, llvm_type
from catanbot_compiler.ir import nodes as ir
from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.inputs import ME, Input
from catanbot_compiler.ir.nodes import Node, Operator, Reduction, Var
from catanbot_runtime.native import codegen
from catanbot_runtime.native.codegen import BOOL, DOUBLE, INT64


class Callee(NamedTuple):
    """It takes the position, `me`, the frame, its parameters and then `captured`. It returns its results and steps."""

    function: ll.Function
    captured: tuple[Var, ...]  # what it reads beside the inputs


class BodyWriter:
    def __init__(self, context: Context, callees: Mapping[ir.Function, Callee]) -> None:
        self._context, self._builder, self._callees = context, context.builder, callees
        self._values: dict[Var, Value] = {ME: context.me}
        self._steps = self._local(INT64(0))

    def bind(self, variable: Var, value: ll.Value) -> None:
        self._values[variable] = self._as(value, variable.type)

    def read(self, variable: Var) -> Value:
        """Call it for each input before any branch, so that the value is there wherever it is used."""
        if variable not in self._values:
            assert isinstance(variable, Input)
            if variable.definition:
                for each in variable.definition.free:
                    self.read(each)
                value = self._value(variable.definition)
            else:
                value = field(self._builder, self._context.position, *variable.path)
            self._values[variable] = self._as(value, variable.type)
        return self._values[variable]

    def results(self, node: Node) -> list[ll.Value]:
        node = self._enter(node)
        if isinstance(node, ir.Call):
            return self._call(node)
        return [self._value(each) for each in (node.children if isinstance(node, ir.Tuple) else [node])]

    def steps(self) -> ll.Value:
        return self._builder.load(self._steps)

    def _as(self, value: Value, type_: t.Type) -> Value:
        return value if isinstance(value, Place) else converted(self._builder, value, llvm_type(type_))

    def _typed(self, node: Node, type_: t.Type) -> Value:
        return self._as(self._value(node), type_)

    def _local(self, start: ll.Value) -> ll.Value:
        with self._builder.goto_entry_block():
            slot = self._builder.alloca(start.type)
        self._builder.store(start, slot)
        return slot

    def _charge(self, steps: ll.Value) -> None:
        self._builder.store(self._builder.add(self.steps(), steps), self._steps)

    def _enter(self, node: Node) -> Node:
        """Emits the charges and bindings around a node, and returns the node inside them."""
        while True:
            match node:
                case ir.Charge():
                    self._charge(INT64(node.steps))
                case ir.BulkCharge():
                    self._charge(self._builder.mul(INT64(node.steps), self._typed(node.children[0], t.INT)))
                case ir.Bind():
                    for variable, value in node.bindings:
                        self.bind(variable, self._value(value))
                case ir.Unpack():
                    for variable, result in zip(node.variables, self.results(node.children[0]), strict=True):
                        self.bind(variable, result)
                case _:
                    return node
            node = node.children[-1]

    def _value(self, node: Node) -> Value:
        match node := self._enter(node):
            case Var():
                return self._values[node]
            case ir.Const():
                return llvm_type(node.type)(node.value if node.type is t.NUMBER else int(node.value))
            case ir.Slot():
                return entry(self._builder, field(self._builder, self._context.frame, "numbers"), INT64(node.index))
            case ir.Op():
                return self._as(self._operation(node), node.type)
            case ir.Chain():
                value = self._typed(node.children[0], node.type)
                for operator, operand in zip(node.operators, node.children[1:], strict=True):
                    value = arithmetic(self._context, operator, value, self._typed(operand, node.type))
                return value
            case ir.If():
                return self._conditional(node)
            case ir.Logic():
                return self._logic(node)
            case ir.Call():
                return self._call(node)[0]
            case ir.Reduce():
                return self._reduce(node)
        raise AssertionError(node)

    def _operation(self, node: ir.Op) -> Value:
        types = node.opcode.signature(tuple(child.type for child in node.children))[0]
        if node.opcode in TAKE_WHOLE_NUMBERS and all(map(_is_whole, node.children)):
            operands = [
                INT64(int(each.value)) if isinstance(each, ir.Const) else self._typed(each, t.INT)
                for each in node.children
            ]
        else:
            operands = list(map(self._typed, node.children, types))
        return operation(self._context, node.opcode, operands)

    def _call(self, call: ir.Call) -> list[ll.Value]:
        callee, context = self._callees[call.function], self._context
        given = [
            self._typed(*pair)
            for pair in zip(call.children, (each.type for each in call.function.parameters), strict=True)
        ]
        captured = [self._values[each] for each in callee.captured]
        returned = self._builder.call(
            callee.function, [context.position.address, context.me, context.frame.address, *given, *captured]
        )
        *results, steps = (self._builder.extract_value(returned, place) for place in range(len(returned.type)))
        self._charge(steps)
        return results

    def _conditional(self, node: ir.If) -> ll.Value:
        result = self._local(llvm_type(node.type)(0))
        with self._builder.if_else(self._typed(node.children[0], t.BOOL)) as branches:
            for branch, child in zip(branches, node.children[1:], strict=True):
                with branch:
                    self._builder.store(self._typed(child, node.type), result)
        return self._builder.load(result)

    def _logic(self, node: ir.Logic) -> ll.Value:
        builder, result = self._builder, self._local(BOOL(not node.is_and))
        with self._until_end() as decided:
            for operand in node.children:
                test = self._typed(operand, t.BOOL)
                self._leave_if(builder.not_(test) if node.is_and else test, decided)
            builder.store(BOOL(node.is_and), result)
        return builder.load(result)

    @contextmanager
    def _until_end(self) -> Iterator[ll.Block]:
        """Gives the block that follows, for the code inside to jump to."""
        end = self._builder.append_basic_block()
        yield end
        self._builder.branch(end)
        self._builder.position_at_end(end)

    def _leave_if(self, test: ll.Value, target: ll.Block) -> None:
        rest = self._builder.append_basic_block()
        self._builder.cbranch(test, target, rest)
        self._builder.position_at_end(rest)

    def _reduce(self, walk: ir.Reduce) -> ll.Value:
        builder, reduction = self._builder, walk.reduction
        if reduction is Reduction.ANY:
            found = self._local(BOOL(1))
            with self._until_end() as stopped:
                self._stream(walk.children[0], t.BOOL, lambda value: self._leave_if(value, stopped))
                builder.store(BOOL(0), found)
            return builder.load(found)
        # A sum of whole numbers is exact either way, and integers add sooner.
        type_ = t.INT if _is_whole(_yielded(walk)) and not isinstance(_yielded(walk), ir.Const) else t.NUMBER
        total, count = self._local(llvm_type(type_)(0)), self._local(INT64(0))

        def take(value: ll.Value) -> None:
            before, taken = builder.load(total), builder.load(count)
            if reduction in (Reduction.MIN, Reduction.MAX):
                best = arithmetic(self._context, Operator(reduction.value), before, value)
                after = builder.select(codegen.is_nonzero(builder, taken), best, value)
            else:
                after = builder.add(before, value) if type_ is t.INT else builder.fadd(before, value)
            builder.store(after, total)
            builder.store(builder.add(taken, INT64(1), flags=["nuw"]), count)

        self._stream(walk.children[0], type_, take)
        result, items = (converted(builder, builder.load(each), DOUBLE) for each in (total, count))
        return arithmetic(self._context, Operator.DIVIDE, result, items) if reduction is Reduction.AVG else result

    def _stream(self, node: Node, type_: t.Type, take: Callable[[ll.Value], None]) -> None:
        builder = self._builder
        match node := self._enter(node):
            case ir.ForEach():
                left = self._local(self._value(node.children[0]))
                with self._until_end() as head:
                    pass
                done = builder.append_basic_block()
                members = builder.load(left)
                self._leave_if(builder.not_(codegen.is_nonzero(builder, members)), done)
                item, rest = codegen.pop_lowest(builder, members)
                builder.store(rest, left)
                self.bind(node.variable, item)
                self._stream(node.children[1], type_, take)
                builder.branch(head)
                builder.position_at_end(done)
            case ir.Filter():
                with builder.if_then(self._typed(node.children[0], t.BOOL)):
                    self._stream(node.children[1], type_, take)
            case _:
                take(self._typed(node, type_))


def _is_whole(node: Node) -> bool:
    """Whether it is a whole number from 0 to the limit of `INT`."""
    if isinstance(node, ir.Const) and node.type is t.NUMBER:
        return 0 <= node.value < 2**31 and node.value.is_integer()
    return t.fits(node.type, t.INT)


def _yielded(node: Node) -> Node:
    """The expression whose values a walk combines."""
    node = node.children[-1]
    return _yielded(node) if node.type is t.STREAM else node
