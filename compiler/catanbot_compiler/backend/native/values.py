"""How LLVM holds each type of the IR. Every list is in ascending order, so it is held as the set of its items."""

from typing import NamedTuple, TypeAlias

from llvmlite import ir

from catanbot_compiler.ir import types as t
from catanbot_runtime.native import codegen
from catanbot_runtime.native.codegen import BOOL, DOUBLE, INT64, INT128
from catanbot_runtime.native.memory import CType, is_aggregate, is_pointer


class Place(NamedTuple):
    """A table or a struct in the kernel's memory."""

    address: ir.Value
    ctype: CType


Value: TypeAlias = ir.Value | Place


def llvm_type(type_: t.Type) -> ir.Type:
    if type_.name == "tuple":
        raise AssertionError(type_)
    if type_.name in ("set", "list"):
        return INT128 if type_.of[0] in (t.CORNER, t.EDGE) else INT64
    return DOUBLE if type_ is t.NUMBER else BOOL if type_ is t.BOOL else INT64


def converted(builder: ir.IRBuilder, value: ir.Value, type_: ir.Type) -> ir.Value:
    """Widens a value exactly. To `BOOL`, it tests for a value other than zero, which NaN is."""
    if value.type == type_:
        return value
    if type_ == BOOL:
        return (
            builder.fcmp_unordered("!=", value, DOUBLE(0))
            if value.type == DOUBLE
            else codegen.is_nonzero(builder, value)
        )
    if type_ == DOUBLE:
        return builder.sitofp(codegen.resized(builder, value, INT64), DOUBLE)
    return codegen.resized(builder, value, type_)


def field(builder: ir.IRBuilder, struct: Place, *path: str) -> Value:
    value: Value = struct
    for name in path:
        value = _read(builder, *codegen.field(builder, value.address, value.ctype, name))
    return value


def entry(builder: ir.IRBuilder, table: Place, index: ir.Value) -> Value:
    """The index is clamped, so no fault in a pass can make a bot read outside a table."""
    last = INT64(table.ctype._length_ - 1)
    return _read(
        builder, *codegen.item(builder, *table, builder.select(builder.icmp_unsigned("<", index, last), index, last))
    )


def _read(builder: ir.IRBuilder, address: ir.Value, ctype: CType) -> Value:
    if is_aggregate(ctype):
        return Place(address, ctype)
    value = codegen.load(builder, address, ctype)
    return Place(value, ctype._type_) if is_pointer(ctype) else value
