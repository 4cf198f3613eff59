"""The kernel's data types, and the primitives that it has beside Python's operators.

A `Struct` declares its fields by annotations, and is laid out by ctypes. In the kernel, a value of a struct or array
type is a pointer to it. Assigning one to a field copies it, unless the field is a `Ref`.
"""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])
CType = Any  # a ctypes class


class Uint128(ctypes.Structure):
    _fields_ = (("low", ctypes.c_uint64), ("high", ctypes.c_uint64))


class Array(Protocol[T]):
    """A field gives its length, as in `Annotated[Array[int], 6]`."""

    def __getitem__(self, index: int) -> T: ...

    def __setitem__(self, index: int, item: T) -> None: ...


Byte = Annotated[int, ctypes.c_uint8]
Word = Annotated[int, ctypes.c_uint32]
Bits = Annotated[int, Uint128]  # a set of corners or edges. A plain `int` has 64 bits and a sign.
Ref = Annotated[T, ctypes.POINTER]

_PLAIN = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


def ctype_of(annotation: Any) -> CType:
    if get_origin(annotation) is not Annotated:
        return _PLAIN.get(annotation, annotation)
    base, detail, *notes = get_args(annotation)  # nested annotations are one list, from the innermost on
    if detail is ctypes.POINTER:
        return ctypes.POINTER(ctype_of(base))
    ctype = ctype_of(*get_args(base)) * detail if isinstance(detail, int) else detail
    return ctypes.POINTER(ctype) if ctypes.POINTER in notes else ctype


@cache
def fields_of(struct: CType) -> dict[str, CType]:
    return {name: ctype_of(hint) for name, hint in get_type_hints(struct, include_extras=True).items()}


def is_array(ctype: CType) -> bool:
    return issubclass(ctype, ctypes.Array)


def is_pointer(ctype: CType) -> bool:
    return issubclass(ctype, ctypes._Pointer)


def is_aggregate(ctype: CType) -> bool:
    return is_array(ctype) or issubclass(ctype, Struct)


if TYPE_CHECKING:
    # Not a `Structure` here, whose stubs would let any attribute pass.
    class Struct: ...

else:

    class _StructType(type(ctypes.Structure)):
        def __init__(cls, *arguments):
            super().__init__(*arguments)
            if fields := fields_of(cls):
                cls._fields_ = list(fields.items())

    class Struct(ctypes.Structure, metaclass=_StructType):
        pass


def pointer_to(struct: T) -> T:
    """What a `Ref` field takes outside the kernel."""
    return cast(T, ctypes.pointer(cast(CType, struct)))


def set_address(struct: Any, field: str, address: int) -> None:
    """Points a `Ref` field at memory that the caller keeps alive."""
    ctypes.c_void_p.from_buffer(struct, getattr(type(struct), field).offset).value = address


def array_of(struct: type[T], count: int) -> Sequence[T]:
    """Of zeros."""
    return cast(Sequence[T], (cast(CType, struct) * count)())


def items_of(array: Array[T], count: int) -> list[T]:
    return cast(list[T], array)[:count]


def set_items(array: Array[T], items: Sequence[T]) -> None:
    cast(list[T], array)[: len(items)] = items


def address_of(struct: Any) -> int:
    return ctypes.addressof(struct)


def clear_bytes(struct: Any, count: int | None = None) -> None:
    ctypes.memset(address_of(struct), 0, ctypes.sizeof(struct) if count is None else count)


PRIMITIVES: list[Callable[..., object]] = []


def primitive(declaration: F) -> F:
    """Marks a function that has no body, because `build.primitives` generates its code."""
    PRIMITIVES.append(declaration)
    return declaration


@primitive
def new(struct: type[T]) -> T:
    """A struct of zeros on the stack. Like the next two, it lasts until the caller returns or runs this line again."""
    raise NotImplementedError


@primitive
def uninitialised(struct: type[T]) -> T:
    raise NotImplementedError


@primitive
def copy(original: T) -> T:
    raise NotImplementedError


@primitive
def masked(original: T, mask: T) -> T:
    """A copy with only the bits that are set in `mask`."""
    raise NotImplementedError


@primitive
def clear(target: object) -> None:
    raise NotImplementedError


@primitive
def same(first: T, second: T) -> bool:
    """Whether every byte is equal."""
    raise NotImplementedError


@primitive
def hash_of(key: object) -> int:
    """Never negative. It takes every byte, or the first eight of each field that the struct lists as `hashed`."""
    raise NotImplementedError


@primitive
def bit(member: int) -> Bits:
    raise NotImplementedError


@primitive
def has(members: int, member: int) -> bool:
    """This and the next two take a set in an `int` or in `Bits`."""
    raise NotImplementedError


@primitive
def size(members: int) -> int:
    raise NotImplementedError


@primitive
def indices(members: int) -> Iterator[int]:
    """The members of a set, ascending."""
    raise NotImplementedError


@primitive
def tally(members: int, counts: Array[Byte]) -> None:
    """Adds one to the count of each member of a set, without a branch."""
    raise NotImplementedError


@primitive
def store_bytes(number: int, target: Array[Byte]) -> None:
    """Fills a short array with a number's bytes, from the lowest on."""
    raise NotImplementedError


@primitive
def prefetch(target: object) -> None:
    """Asks the processor to load all of it into its cache."""
    raise NotImplementedError


@primitive
def call(address: int, position: object, seat: int, frame: object) -> float:
    """Calls an entry of a compiled bot."""
    raise NotImplementedError
