"""Compiles the IR to machine code, and loads it."""

import ctypes
from collections.abc import Iterable, Sequence
from typing import cast

from llvmlite import binding

from catanbot_compiler.backend.native.module import ModuleWriter
from catanbot_compiler.ir.inputs import Input, Reads, rival_key
from catanbot_compiler.ir.nodes import Function, Var, in_call_order
from catanbot_compiler.ir.verify import verify
from catanbot_runtime.native import jit, model
from catanbot_runtime.native.kernel import NativeFormula
from catanbot_runtime.native.memory import CType, address_of, fields_of
from catanbot_runtime.native.model import MOST_MEMO_BYTES

# LLVM cannot be interrupted, so these keep it to about two seconds. Its optimiser takes quadratic time on branches.
MOST_NODES = 8_000
_MOST_BLOCKS_TO_OPTIMISE, _MOST_IN_A_FUNCTION = 600, 250


def link(entries: Sequence[Function], reads: Reads) -> NativeFormula | None:
    """None for a bot that is too large, which has to play on the closures."""
    if sum(function.body.size for function in in_call_order(entries)) > MOST_NODES:
        return None
    verify(entries)
    writer = ModuleWriter(entries, MOST_MEMO_BYTES)
    blocks = [len(function.blocks) for function in writer.module.functions]
    level = 2 if sum(blocks) <= _MOST_BLOCKS_TO_OPTIMISE and max(blocks) <= _MOST_IN_A_FUNCTION else 0
    with binding.create_context() as context, binding.parse_assembly(str(writer.module), context) as module:
        library = jit.Library(jit.object_code(module, level=level))
    formula = model.Formula(**reads._asdict())
    for entry in entries:
        setattr(formula, entry.hint, library.address_of(entry.hint))
    _set_mask(formula.rival_reads, rival_key(entries[0].reads))
    return NativeFormula(formula, writer.memo_bytes, library)


def _set_mask(mask: model.Position, reads: Iterable[Var]) -> None:
    for read in reads:
        assert isinstance(read, Input)
        if read.definition:
            _set_mask(mask, read.definition.free)
            continue
        address, ctype = address_of(mask), cast(CType, model.Position)
        for name in read.path:
            address, ctype = address + getattr(ctype, name).offset, fields_of(ctype)[name]
        ctypes.memset(address, 0xFF, ctypes.sizeof(ctype))
