"""Generates the code of the primitives in `memory`."""

import ctypes
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.extending import lower_builtin, models, register_model

from catanbot_runtime.native import codegen, memory
from catanbot_runtime.native.build.types import BITS, BitsType, Pointer, StructClass, builtin
from catanbot_runtime.native.codegen import BOOL, INT8, INT32, INT64, INT128, POINTER
from catanbot_runtime.native.memory import CType

_CACHE_LINE = 64
_SET = (types.Integer, BitsType)


class _Members(types.SimpleIteratorType):
    """A pointer to the members that are still to come."""

    def __init__(self, members: types.Type) -> None:
        self.members = members
        super().__init__(f"members of {members}", types.int64)


register_model(_Members)(
    lambda manager, type_: models.PrimitiveModel(manager, type_, manager[type_.members].get_value_type().as_pointer())
)


def _allocate(builder: ir.IRBuilder, ctype: CType) -> ir.Value:
    with builder.goto_entry_block():
        slot = builder.alloca(ir.ArrayType(INT8, ctypes.sizeof(ctype)))
        slot.align = 16
        return builder.bitcast(slot, POINTER)


def _cleared(builder: ir.IRBuilder, address: ir.Value, ctype: CType) -> ir.Value:
    cgutils.memset(builder, address, INT64(ctypes.sizeof(ctype)), 0)
    return address


def _hashed_words(builder: ir.IRBuilder, address: ir.Value, struct: CType) -> list[ir.Value]:
    assert ctypes.sizeof(struct) % 8 == 0
    places = [getattr(struct, name).offset for name in getattr(struct, "hashed", ())]
    return [
        codegen.load_as(builder, codegen.offset(builder, address, at), INT64)
        for at in places or range(0, ctypes.sizeof(struct), 8)
    ]


def _as_vector(builder: ir.IRBuilder, address: ir.Value, ctype: CType) -> list[tuple[int, ir.Value]]:
    """Covers the bytes with vectors, of which the last may overlap the one before."""
    size = ctypes.sizeof(ctype)
    width = 32 if size >= 32 else 8
    places = sorted({*range(0, size - width, width), size - width})
    vector = ir.VectorType(INT64, width // 8)
    return [(at, codegen.load_as(builder, codegen.offset(builder, address, at), vector)) for at in places]


@builtin(memory.uninitialised, lambda given: Pointer(given.struct)(given), StructClass)
def _uninitialised(builder: ir.IRBuilder, signature: Any, _: ir.Value) -> ir.Value:
    return _allocate(builder, signature.return_type.target)


@builtin(memory.new, lambda given: Pointer(given.struct)(given), StructClass)
def _new(builder: ir.IRBuilder, signature: Any, _: ir.Value) -> ir.Value:
    return _cleared(builder, _allocate(builder, signature.return_type.target), signature.return_type.target)


@builtin(memory.copy, lambda given: given(given), Pointer)
def _copy(builder: ir.IRBuilder, signature: Any, original: ir.Value) -> ir.Value:
    address = _allocate(builder, signature.return_type.target)
    cgutils.raw_memcpy(builder, address, original, INT64(ctypes.sizeof(signature.return_type.target)), 1)
    return address


@builtin(memory.masked, lambda given, _: given(given, given), Pointer, Pointer)
def _masked(builder: ir.IRBuilder, signature: Any, original: ir.Value, mask: ir.Value) -> ir.Value:
    ctype = signature.return_type.target
    address = _allocate(builder, ctype)
    for (at, kept), (_, bits) in zip(
        _as_vector(builder, original, ctype), _as_vector(builder, mask, ctype), strict=True
    ):
        codegen.store_as_is(builder, codegen.offset(builder, address, at), builder.and_(kept, bits))
    return address


@builtin(memory.clear, lambda given: types.none(given), Pointer)
def _clear(builder: ir.IRBuilder, signature: Any, target: ir.Value) -> None:
    _cleared(builder, target, signature.args[0].target)


@builtin(memory.same, lambda given, _: types.boolean(given, given), Pointer, Pointer)
def _same(builder: ir.IRBuilder, signature: Any, first: ir.Value, second: ir.Value) -> ir.Value:
    ctype, differences = signature.args[0].target, None
    for (_, left), (_, right) in zip(
        _as_vector(builder, first, ctype), _as_vector(builder, second, ctype), strict=True
    ):
        difference = builder.xor(left, right)
        differences = difference if differences is None else builder.or_(differences, difference)
    assert differences is not None
    return builder.not_(
        codegen.is_nonzero(builder, builder.bitcast(differences, ir.IntType(64 * differences.type.count)))
    )


@builtin(memory.hash_of, lambda given: types.int64(given), Pointer)
def _hash_of(builder: ir.IRBuilder, signature: Any, key: ir.Value) -> ir.Value:
    return codegen.hash_of(builder, _hashed_words(builder, key, signature.args[0].target))


@builtin(memory.bit, lambda _: BITS(types.int64), types.Integer)
def _bit(builder: ir.IRBuilder, signature: Any, member: ir.Value) -> ir.Value:
    return builder.shl(INT128(1), builder.zext(builder.and_(member, INT64(127)), INT128))


@builtin(memory.has, lambda members, _: types.boolean(members, types.int64), _SET, types.Integer)
def _has(builder: ir.IRBuilder, signature: Any, members: ir.Value, member: ir.Value) -> ir.Value:
    return codegen.has(builder, members, member)


@builtin(memory.size, lambda members: types.int64(members), _SET)
def _size(builder: ir.IRBuilder, signature: Any, members: ir.Value) -> ir.Value:
    return codegen.size(builder, members)


@builtin(memory.indices, lambda members: _Members(members)(members), _SET)
def _indices(builder: ir.IRBuilder, signature: Any, members: ir.Value) -> ir.Value:
    return cgutils.alloca_once_value(builder, members)


@lower_builtin("iternext", _Members)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_member(context: Any, builder: ir.IRBuilder, signature: Any, operands: list[ir.Value], result: Any) -> None:
    members = builder.load(operands[0])
    lowest, rest = codegen.pop_lowest(builder, members)
    builder.store(rest, operands[0])
    result.set_valid(codegen.is_nonzero(builder, members))
    result.yield_(lowest)


@builtin(memory.tally, lambda members, counts: types.none(members, counts), _SET, Pointer)
def _tally(builder: ir.IRBuilder, signature: Any, members: ir.Value, counts: ir.Value) -> None:
    length = ctypes.sizeof(signature.args[1].target)
    for first in range(0, length, 32):  # LLVM is slow and wasteful with long vectors of an odd length
        width, address = min(32, length - first), codegen.offset(builder, counts, first)
        part = builder.trunc(builder.lshr(members, members.type(first)), ir.IntType(width))
        ones = builder.zext(builder.bitcast(part, ir.VectorType(BOOL, width)), ir.VectorType(INT8, width))
        codegen.store_as_is(builder, address, builder.add(codegen.load_as(builder, address, ones.type), ones))


@builtin(memory.store_bytes, lambda _, target: types.none(types.int64, target), types.Integer, Pointer)
def _store_bytes(builder: ir.IRBuilder, signature: Any, number: ir.Value, target: ir.Value) -> None:
    codegen.store_as_is(builder, target, builder.trunc(number, ir.IntType(8 * ctypes.sizeof(signature.args[1].target))))


@builtin(memory.prefetch, lambda given: types.none(given), Pointer)
def _prefetch(builder: ir.IRBuilder, signature: Any, target: ir.Value) -> None:
    for at in range(0, ctypes.sizeof(signature.args[0].target), _CACHE_LINE):
        hints = INT32(0), INT32(3), INT32(1)  # to read, into every level, as data
        codegen.call_intrinsic(builder, "llvm.prefetch.p0", ir.VoidType(), codegen.offset(builder, target, at), *hints)


@builtin(
    memory.call,
    lambda _, position, seat, frame: types.float64(types.int64, position, types.int64, frame),
    types.Integer,
    Pointer,
    types.Integer,
    Pointer,
)
def _call(builder: ir.IRBuilder, signature: Any, address: ir.Value, *arguments: ir.Value) -> ir.Value:
    return builder.call(builder.inttoptr(address, codegen.ENTRY.as_pointer()), arguments)
