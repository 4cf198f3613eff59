"""Caches a function in a direct-mapped table. An entry holds the whole key, the results, and the steps plus one."""

import ctypes
from collections.abc import Callable, Iterable, Iterator, Sequence

from llvmlite import ir

from catanbot_compiler.backend.native.values import Place, Value
from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir.inputs import Input, Volatility, volatility
from catanbot_compiler.ir.nodes import Var
from catanbot_runtime.native import codegen
from catanbot_runtime.native.codegen import DOUBLE, INT64, INT128, POINTER

LOOK_UP = 40  # its work, in the IR's simple operations
MOST_ENTRIES = 256


def key_variables(reads: Iterable[Var]) -> list[Var]:
    """The engine clears the tables for a new board or new rules, so no key holds those."""
    key: list[Var] = []
    for read in reads:
        if isinstance(read, Input) and read.definition and op.ROAD_DISTANCES.matches(read.definition):
            key += key_variables(child for child in read.definition.children if isinstance(child, Var))
        elif volatility(read) is not Volatility.GAME:
            key.append(read)
    return key


def words_of(builder: ir.IRBuilder, values: Iterable[Value]) -> Iterator[ir.Value]:
    for value in values:
        if isinstance(value, Place):
            size = ctypes.sizeof(value.ctype)
            for at in range(0, size, 8):
                part = codegen.load_as(
                    builder, codegen.offset(builder, value.address, at), ir.IntType(8 * min(8, size - at))
                )
                yield codegen.resized(builder, part, INT64)
        elif value.type == INT128:
            yield builder.trunc(value, INT64)
            yield builder.trunc(builder.lshr(value, INT128(64)), INT64)
        else:
            yield builder.bitcast(value, INT64) if value.type == DOUBLE else codegen.resized(builder, value, INT64)


def emit_look_up(
    builder: ir.IRBuilder, table: ir.Value, room: int, key: Sequence[ir.Value], compute: Callable[[], ir.Value]
) -> int:
    """Emits code that returns the cached result, or computes and caches it. Returns the bytes that it uses."""
    returned = builder.function.function_type.return_type
    types = [*(word.type for word in key), *returned]
    offsets = [0]
    for type_ in types:
        offsets.append(offsets[-1] + (16 if type_ == INT128 else 8))
    entries = min(MOST_ENTRIES, 1 << (room // offsets[-1]).bit_length() >> 1)
    if not entries:
        builder.ret(compute())
        return 0
    index = builder.and_(codegen.hash_of(builder, key), INT64(entries - 1))
    entry = builder.inttoptr(builder.add(table, builder.mul(index, INT64(offsets[-1]))), POINTER)
    slots = [codegen.offset(builder, entry, at) for at in offsets[:-1]]
    difference = INT64(0)
    for word, slot in zip(key, slots, strict=False):
        difference = builder.or_(difference, builder.xor(word, codegen.load_as(builder, slot, INT64)))
    is_empty = builder.not_(codegen.is_nonzero(builder, codegen.load_as(builder, slots[-1], INT64)))
    with builder.if_then(builder.or_(codegen.is_nonzero(builder, difference), is_empty)):
        computed = compute()
        *results, steps = (builder.extract_value(computed, place) for place in range(len(returned)))
        for value, slot in zip([*key, *results, builder.add(steps, INT64(1))], slots, strict=True):
            codegen.store_as_is(builder, slot, value)
        builder.ret(computed)
    *results, steps = (codegen.load_as(builder, *pair) for pair in zip(slots[len(key) :], returned, strict=True))
    builder.ret(aggregate(builder, [*results, builder.sub(steps, INT64(1))]))
    return entries * offsets[-1]


def aggregate(builder: ir.IRBuilder, values: Sequence[ir.Value]) -> ir.Value:
    whole = ir.LiteralStructType([value.type for value in values])(ir.Undefined)
    for place, value in enumerate(values):
        whole = builder.insert_value(whole, value, place)
    return whole
