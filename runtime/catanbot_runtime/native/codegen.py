"""LLVM code for the structs of `memory`, and the machine that it runs on. The kernel and compiled bots share both."""

import ctypes
from collections.abc import Sequence
from functools import cache

from llvmlite import binding, ir

from catanbot_runtime.native.memory import CType, fields_of, is_pointer

BOOL, INT8, INT32, INT64, INT128 = map(ir.IntType, (1, 8, 32, 64, 128))
DOUBLE = ir.DoubleType()
POINTER = INT8.as_pointer()
ENTRY = ir.FunctionType(DOUBLE, (POINTER, INT64, POINTER))

_GOLDEN, _MIXER = 0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93


def stored_type(ctype: CType) -> ir.Type:
    return (
        POINTER if is_pointer(ctype) else DOUBLE if ctype is ctypes.c_double else ir.IntType(8 * ctypes.sizeof(ctype))
    )


def field(builder: ir.IRBuilder, address: ir.Value, struct: CType, name: str) -> tuple[ir.Value, CType]:
    return offset(builder, address, getattr(struct, name).offset), fields_of(struct)[name]


def item(builder: ir.IRBuilder, address: ir.Value, array: CType, index: ir.Value) -> tuple[ir.Value, CType]:
    place = builder.mul(index, INT64(ctypes.sizeof(array._type_)), flags=["nuw", "nsw"])
    return builder.gep(address, [place], inbounds=True), array._type_


def offset(builder: ir.IRBuilder, address: ir.Value, bytes_: int) -> ir.Value:
    return builder.gep(address, [INT64(bytes_)], inbounds=True)


def load_as(builder: ir.IRBuilder, address: ir.Value, type_: ir.Type) -> ir.Value:
    return builder.load(builder.bitcast(address, type_.as_pointer()), align=1)


def store_as_is(builder: ir.IRBuilder, address: ir.Value, value: ir.Value) -> None:
    builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=1)


def load(builder: ir.IRBuilder, address: ir.Value, ctype: CType) -> ir.Value:
    """A narrow integer widens to 64 bits."""
    value = load_as(builder, address, stored_type(ctype))
    return resized(builder, value, INT64) if ctypes.sizeof(ctype) < 8 else value


def store(builder: ir.IRBuilder, address: ir.Value, ctype: CType, value: ir.Value) -> None:
    store_as_is(builder, address, resized(builder, value, stored_type(ctype)))


def resized(builder: ir.IRBuilder, value: ir.Value, type_: ir.Type) -> ir.Value:
    if value.type == type_:
        return value
    return builder.zext(value, type_) if value.type.width < type_.width else builder.trunc(value, type_)


def is_nonzero(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    return builder.icmp_unsigned("!=", value, value.type(0))


def has(builder: ir.IRBuilder, members: ir.Value, member: ir.Value) -> ir.Value:
    places = resized(builder, builder.and_(member, INT64(members.type.width - 1)), members.type)
    return builder.trunc(builder.lshr(members, places), BOOL)


def size(builder: ir.IRBuilder, members: ir.Value) -> ir.Value:
    return resized(builder, builder.ctpop(members), INT64)


def pop_lowest(builder: ir.IRBuilder, members: ir.Value) -> tuple[ir.Value, ir.Value]:
    """The lowest member of a set, and the set without it."""
    lowest = resized(builder, builder.cttz(members, BOOL(0)), INT64)
    return lowest, builder.and_(members, builder.sub(members, members.type(1)))


def hash_of(builder: ir.IRBuilder, words: Sequence[ir.Value]) -> ir.Value:
    """Hashes 64-bit words to 32 bits. The multiplications are independent, so they overlap."""
    total = INT64(0)
    for place, word in enumerate(words):
        total = builder.add(total, builder.mul(word, INT64(pow(_GOLDEN, place + 1, 2**64))))
    folded = builder.xor(total, builder.lshr(total, INT64(32)))
    return builder.lshr(builder.mul(folded, INT64(_MIXER)), INT64(32))


def call_intrinsic(builder: ir.IRBuilder, name: str, result: ir.Type, *operands: ir.Value) -> ir.Value:
    declared = builder.module.globals.get(name) or ir.Function(
        builder.module, ir.FunctionType(result, [operand.type for operand in operands]), name
    )
    return builder.call(declared, operands)


def trap_if(builder: ir.IRBuilder, failed: ir.Value) -> None:
    with builder.if_then(failed, likely=False):
        call_intrinsic(builder, "llvm.trap", ir.VoidType())
        builder.unreachable()


@cache
def host() -> tuple[str, str, str]:
    """This process's target triple, its processor, and that processor's features."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding.get_process_triple(), binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
