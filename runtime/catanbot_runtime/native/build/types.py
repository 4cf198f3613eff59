"""Teaches Numba the kernel's types: pointers to structs and arrays, and sets of 128 bits."""

import ctypes
import operator
from collections.abc import Callable
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.extending import lower_builtin, lower_cast, models, register_model, typeof_impl

from catanbot_runtime.native import codegen
from catanbot_runtime.native.memory import (
    CType,
    Struct,
    Uint128,
    ctype_of,
    fields_of,
    is_aggregate,
    is_array,
    is_pointer,
)

POINTER = ir.IntType(8).as_pointer()
CHECKS_INDEXES = False  # `compile_kernel` sets it


class Pointer(types.Type):
    def __init__(self, target: CType) -> None:
        self.target = target
        super().__init__(f"*{target.__module__}.{target.__name__}")


class StructClass(types.Dummy):
    def __init__(self, struct: CType) -> None:
        self.struct = struct
        super().__init__(f"class {struct.__module__}.{struct.__name__}")


class BitsType(types.Type):
    def can_convert_from(self, context: Any, other: types.Type) -> Conversion | None:
        return Conversion.safe if isinstance(other, types.Integer) else None


BITS = BitsType("bits")

register_model(Pointer)(lambda manager, type_: models.PrimitiveModel(manager, type_, POINTER))
register_model(BitsType)(lambda manager, type_: models.PrimitiveModel(manager, type_, codegen.INT128))
register_model(StructClass)(models.OpaqueModel)
typeof_impl.register(type(Struct))(lambda struct, _: StructClass(struct))
imputils.lower_constant(StructClass)(lambda context, *_: context.get_dummy_value())
lower_cast(types.Integer, BITS)(lambda context, builder, source, target, value: builder.zext(value, codegen.INT128))
lower_cast(BITS, types.Boolean)(lambda context, builder, source, target, value: codegen.is_nonzero(builder, value))


def numba_type(annotation: Any) -> types.Type:
    if annotation is type(None):
        return types.none
    if get_origin(annotation) is tuple:
        return types.Tuple(list(map(numba_type, get_args(annotation))))
    return _value_type(ctype_of(annotation))


def _value_type(ctype: CType) -> types.Type:
    """The type of what is read from a field. A narrow integer widens to 64 bits."""
    if is_pointer(ctype) or is_aggregate(ctype):
        return Pointer(ctype._type_ if is_pointer(ctype) else ctype)
    return {Uint128: BITS, ctypes.c_double: types.float64, ctypes.c_bool: types.boolean}.get(ctype, types.int64)


def builtin(function: Callable[..., object], typer: Callable[..., Any], *operands: Any) -> Callable[[Any], None]:
    """Declares a function for operands of these Numba classes, and decorates what generates its code.

    `typer` gives a signature from the operands' types. The generator takes the builder, the signature and the operands.
    """

    def typed(self: object, given: tuple[types.Type, ...], keywords: object) -> Any:
        fits = len(given) == len(operands) and all(map(isinstance, given, operands))
        return typer(*map(types.unliteral, given)) if fits else None

    def register(generate: Callable[..., Any]) -> None:
        def lowered(context: Any, builder: ir.IRBuilder, signature: Any, values: tuple[ir.Value, ...]) -> ir.Value:
            result = generate(builder, signature, *values)
            return context.get_dummy_value() if result is None else result

        template = type("Template", (templates.AbstractTemplate,), {"key": function, "generic": typed})
        templates.infer_global(function, types.Function(template))
        lower_builtin(function, *(types.Any if isinstance(each, tuple) else each for each in operands))(lowered)

    return register


def _load(builder: ir.IRBuilder, address: ir.Value, ctype: CType) -> ir.Value:
    if is_aggregate(ctype):
        return address
    value = codegen.load(builder, address, ctype)
    if ctype is ctypes.c_bool:
        return codegen.is_nonzero(builder, value)
    return value


def _store(builder: ir.IRBuilder, address: ir.Value, ctype: CType, value: ir.Value) -> None:
    if is_aggregate(ctype):
        cgutils.raw_memmove(builder, address, value, codegen.INT64(ctypes.sizeof(ctype)), 1)
    else:
        codegen.store(builder, address, ctype, value)


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):
    key = Pointer

    def generic_resolve(self, pointer: Pointer, name: str) -> types.Type | None:
        fields = {} if is_array(pointer.target) else fields_of(pointer.target)
        return _value_type(fields[name]) if name in fields else None


@imputils.lower_getattr_generic(Pointer)
def _get_field(context: Any, builder: ir.IRBuilder, pointer: Pointer, struct: ir.Value, name: str) -> ir.Value:
    return _load(builder, *codegen.field(builder, struct, pointer.target, name))


@imputils.lower_setattr_generic(Pointer)
def _set_field(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value], name: str) -> None:
    address, ctype = codegen.field(builder, values[0], signature.args[0].target, name)
    _store(builder, address, ctype, context.cast(builder, values[1], signature.args[1], _value_type(ctype)))


def _item(builder: ir.IRBuilder, array: ir.Value, ctype: CType, index: ir.Value) -> tuple[ir.Value, CType]:
    if CHECKS_INDEXES:
        codegen.trap_if(builder, builder.icmp_unsigned(">=", index, index.type(ctype._length_)))
    return codegen.item(builder, array, ctype, index)


def _item_type(array: Pointer) -> types.Type:
    return _value_type(array.target._type_)


@builtin(operator.getitem, lambda array, _: _item_type(array)(array, types.int64), Pointer, types.Integer)
def _get_item(builder: ir.IRBuilder, signature: Any, array: ir.Value, index: ir.Value) -> ir.Value:
    return _load(builder, *_item(builder, array, signature.args[0].target, index))


@builtin(
    operator.setitem,
    lambda array, *_: types.none(array, types.int64, _item_type(array)),
    Pointer,
    types.Integer,
    (types.Type,),
)
def _set_item(builder: ir.IRBuilder, signature: Any, array: ir.Value, index: ir.Value, value: ir.Value) -> None:
    _store(builder, *_item(builder, array, signature.args[0].target, index), value)


def _declare_bits_operator(function: Callable[..., object], result: types.Type, generate: Callable[..., Any]) -> None:
    builtin(function, lambda *_: result(BITS, BITS), BitsType, BitsType)(
        lambda builder, _, left, right: generate(builder, left, right)
    )


for _name in ("and_", "or_", "xor"):
    for _function in (getattr(operator, _name), getattr(operator, f"i{_name.rstrip('_')}")):
        _declare_bits_operator(_function, BITS, getattr(ir.IRBuilder, _name))
_declare_bits_operator(operator.eq, types.boolean, lambda builder, *both: builder.icmp_unsigned("==", *both))
builtin(operator.invert, lambda _: BITS(BITS), BitsType)(lambda builder, _, bits: builder.not_(bits))
builtin(bool, lambda _: types.boolean(BITS), BitsType)(lambda builder, _, bits: codegen.is_nonzero(builder, bits))
