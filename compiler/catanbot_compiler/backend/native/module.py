"""Emits a whole bot as one LLVM module. Its names are all generated, and each entry is named after its part."""

from collections.abc import Sequence

from llvmlite import ir as ll

from catanbot_compiler.backend.native import memos
from catanbot_compiler.backend.native.body import BodyWriter, Callee
from catanbot_compiler.backend.native.operations import Context
from catanbot_compiler.backend.native.values import Place, converted, field, llvm_type
from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.inputs import Input
from catanbot_compiler.ir.nodes import Function, Var, in_call_order
from catanbot_runtime.abi import LARGEST_VALUE
from catanbot_runtime.native import codegen, model
from catanbot_runtime.native.codegen import DOUBLE, ENTRY, INT64


class ModuleWriter:
    def __init__(self, entries: Sequence[Function], memo_room: int) -> None:
        self.module, self.memo_bytes = ll.Module(), 0
        self._callees: dict[Function, Callee] = {}
        functions = in_call_order(entries)
        self._room_for_a_memo = memo_room // max(1, sum(function.memoised for function in functions))
        for function in functions:
            if function in entries:
                self._entry(function)
            else:
                callee = self._helper(function)
                self._callees[function] = self._memoised(function, callee) if function.memoised else callee

    def _begin(self, function: ll.Function, variables: Sequence[Var] = ()) -> tuple[Context, BodyWriter]:
        function.attributes.add("nounwind")
        builder = ll.IRBuilder(function.append_basic_block())
        body = function.append_basic_block()
        builder.branch(body)
        builder.position_at_end(body)
        position, me, frame, *arguments = function.args
        context = Context(builder, Place(position, model.Position), me, Place(frame, model.Frame))
        writer = BodyWriter(context, self._callees)
        for variable, argument in zip(variables, arguments, strict=True):
            writer.bind(variable, argument)
        return context, writer

    def _internal(self, type_: ll.FunctionType) -> ll.Function:
        function = ll.Function(self.module, type_, f"f{len(self.module.globals)}")
        function.linkage = "internal"
        return function

    def _entry(self, function: Function) -> None:
        context, writer = self._begin(ll.Function(self.module, ENTRY, function.hint))
        builder = context.builder
        for parameter in function.parameters:
            writer.bind(parameter, field(builder, context.frame, parameter.hint))
        (result,) = _results(writer, function)
        codegen.store(builder, *codegen.field(builder, *context.frame, "steps"), writer.steps())
        builder.ret(_clamped(builder, converted(builder, result, DOUBLE)))

    def _helper(self, function: Function) -> Callee:
        captured = tuple(read for read in _in_order(function) if not isinstance(read, Input))
        variables, type_ = (*function.parameters, *captured), function.body.type
        returned = [*map(llvm_type, type_.of if type_.name == t.tuple_of().name else [type_]), INT64]
        parameters = [*ENTRY.args, *(llvm_type(variable.type) for variable in variables)]
        helper = self._internal(ll.FunctionType(ll.LiteralStructType(returned), parameters))
        context, writer = self._begin(helper, variables)
        results = [*_results(writer, function), writer.steps()]
        context.builder.ret(
            memos.aggregate(
                context.builder, [converted(context.builder, *pair) for pair in zip(results, returned, strict=True)]
            )
        )
        return Callee(helper, captured)

    def _memoised(self, function: Function, callee: Callee) -> Callee:
        wrapper = self._internal(callee.function.function_type)
        context, writer = self._begin(wrapper, (*function.parameters, *callee.captured))
        builder = context.builder
        key = list(
            memos.words_of(builder, map(writer.read, memos.key_variables([*function.parameters, *_in_order(function)])))
        )
        table = builder.add(field(builder, context.frame, "memos"), INT64(self.memo_bytes))
        self.memo_bytes += memos.emit_look_up(
            builder, table, self._room_for_a_memo, key, lambda: builder.call(callee.function, wrapper.args)
        )
        return Callee(wrapper, callee.captured)


def _in_order(function: Function) -> list[Var]:
    return sorted(function.reads, key=lambda read: read.hint)


def _results(writer: BodyWriter, function: Function) -> list[ll.Value]:
    for read in _in_order(function):
        writer.read(read)
    return writer.results(function.body)


def _clamped(builder: ll.IRBuilder, value: ll.Value) -> ll.Value:
    """NaN becomes 0, and so does -0 when 0 is added."""
    for sign, limit in ((">", LARGEST_VALUE), ("<", -LARGEST_VALUE)):
        value = builder.select(builder.fcmp_ordered(sign, value, DOUBLE(limit)), DOUBLE(limit), value)
    return builder.select(builder.fcmp_ordered("ord", value, value), builder.fadd(value, DOUBLE(0)), DOUBLE(0))
