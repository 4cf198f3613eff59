"""SHA-256's compression function in x86's SHA instructions, which take a sixth of the time."""

from typing import Any

from llvmlite import ir

from catanbot_runtime.native import codegen
from catanbot_runtime.native.codegen import INT8, INT32
from catanbot_runtime.native.rules.sha256 import ROUND_CONSTANTS, Hash

_WORDS, _BYTES = ir.VectorType(INT32, 4), ir.VectorType(INT8, 16)


def are_available() -> bool:
    return "+sha" in codegen.host()[2].split(",")


def compress(builder: ir.IRBuilder, signature: Any, hash_: ir.Value) -> None:
    def pick(first: ir.Value, second: ir.Value, *lanes: int) -> ir.Value:
        return builder.shuffle_vector(first, second, ir.VectorType(INT32, len(lanes))(list(lanes)))

    def sha(name: str, *operands: ir.Value) -> ir.Value:
        return codegen.call_intrinsic(builder, f"llvm.x86.sha256{name}", _WORDS, *operands)

    state, message = (codegen.field(builder, hash_, Hash, name)[0] for name in ("words", "block"))
    places = [codegen.offset(builder, state, at) for at in (0, 16)]
    abcd, efgh = (codegen.load_as(builder, place, _WORDS) for place in places)
    # The instructions keep the eight words in this order, with the last letter in the lowest lane.
    abef, cdgh = start = pick(abcd, efgh, 5, 4, 1, 0), pick(abcd, efgh, 7, 6, 3, 2)
    schedule: list[ir.Value] = []
    for at in range(0, 64, 16):
        block = codegen.load_as(builder, codegen.offset(builder, message, at), _BYTES)
        schedule.append(builder.bitcast(pick(block, block, *(lane ^ 3 for lane in range(16))), _WORDS))
    while len(schedule) < 16:
        oldest, older, old, last = schedule[-4:]
        schedule.append(sha("msg2", builder.add(sha("msg1", oldest, older), pick(old, last, 1, 2, 3, 4)), last))
    for place, words in enumerate(schedule):
        keyed = builder.add(words, _WORDS(list(ROUND_CONSTANTS[4 * place : 4 * place + 4])))
        cdgh = sha("rnds2", cdgh, abef, keyed)
        abef = sha("rnds2", abef, cdgh, pick(keyed, keyed, 2, 3, 0, 1))
    abef, cdgh = builder.add(abef, start[0]), builder.add(cdgh, start[1])
    codegen.store_as_is(builder, places[0], pick(abef, cdgh, 3, 2, 7, 6))
    codegen.store_as_is(builder, places[1], pick(abef, cdgh, 1, 0, 5, 4))
