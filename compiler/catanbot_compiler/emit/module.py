"""Writes a whole bot: `build(remember)` makes its closures and returns the entries by name.

An entry takes `(position, me, *part_values)` and returns `(value, steps)`. Any other function returns its value, and
its steps after it unless it charges none.
"""

from collections.abc import Mapping, Sequence

from catanbot_compiler.emit.body import BodyWriter, Signature
from catanbot_compiler.emit.code import Block, Namer, indented
from catanbot_compiler.ir.inputs import Changes, Input
from catanbot_compiler.ir.nodes import Call, Function, Var, descendants, in_call_order, uncharged
from catanbot_runtime.position import LARGEST_VALUE

RIVAL_SIGHT = "rival_sight"

# A bot's memos share one allowance of entries, so its memory is bounded whatever it says and however long it plays.
_ENTRIES_FOR_A_BOT = 12_000
_ENTRIES_FOR_A_MEMO = 1024
# An author can pick numbers that all hash alike, and then every look-up goes through the whole memo.
_ENTRIES_UNDER_ARBITRARY_KEYS = 32


def emit(entries: Sequence[Function], *, rival_sight_of: Function | None = None) -> str:
    signatures: dict[Function, Signature] = {}
    namer, lines, functions = Namer(), [], in_call_order(entries)
    memos = sum(function.remembered for function in functions)
    for function in functions:
        if function.remembered:
            lines.append(f"@remember({_memo_entries(function, memos)})")
        if function in entries:
            lines += _entry(function, signatures)
        else:
            signatures[function] = Signature(namer.fresh(function.hint), _ordered_reads(function, signatures))
            lines += _helper(function, signatures)
        lines.append("")
    names = [entry.hint for entry in entries]
    if rival_sight_of:
        lines += [*_rival_sight(rival_sight_of), ""]
        names.append(RIVAL_SIGHT)
    lines.append("return {" + ", ".join(f'"{name}": {name}' for name in names) + "}")
    return "\n".join(["def build(remember):", *indented(lines), ""])


def _memo_entries(function: Function, memos: int) -> int:
    arbitrary = any(variable.arbitrary for variable in (*function.parameters, *function.reads))
    return min(_ENTRIES_UNDER_ARBITRARY_KEYS if arbitrary else _ENTRIES_FOR_A_MEMO, _ENTRIES_FOR_A_BOT // memos)


def _inputs(function: Function) -> list[Input]:
    return sorted((read for read in function.reads if isinstance(read, Input)), key=lambda read: read.hint)


def _ordered_reads(function: Function, signatures: Mapping[Function, Signature]) -> tuple[Var, ...]:
    """In order of first use, since a set's order would make the source differ from run to run."""
    order: dict[Var, None] = {}
    for node in descendants(function.body):
        if isinstance(node, Var):
            order[node] = None
        elif isinstance(node, Call):
            order |= dict.fromkeys(signatures[node.function].reads)
    return tuple(variable for variable in order if variable in function.reads)


def _definition(name: str, parameters: Sequence[str], note: str, block: Block, results: str) -> list[str]:
    docstring = [f'"""{note[0].upper()}{note[1:]}."""'] if note else []
    return [f"def {name}({', '.join(parameters)}):", *indented([*docstring, *block.lines, f"return {results}"])]


def _step_count(function: Function, block: Block) -> str:
    """Starts the counter, unless the count is a constant."""
    if not uncharged(function.body)[1].charges:
        return str(block.steps)
    block.lines.insert(0, f"steps = {block.steps}")
    return "steps"


def _helper(function: Function, signatures: Mapping[Function, Signature]) -> list[str]:
    signature, writer, block = signatures[function], BodyWriter(signatures), Block()
    parameters = [writer.declare(variable) for variable in (*function.parameters, *signature.reads)]
    results = [code.text for code in writer.results(function.body, block)]
    if function.body.charges:
        results.append(_step_count(function, block))
    return _definition(signature.name, parameters, function.note, block, ", ".join(results))


def _entry(function: Function, signatures: Mapping[Function, Signature]) -> list[str]:
    writer, block, inputs = BodyWriter(signatures), Block(), _inputs(function)
    parameters = ["position", "me", *map(writer.declare, function.parameters)]
    if any(read.changes is not Changes.OFTEN for read in inputs):
        block.lines.append("tableau = position.tableau")
    for read in inputs:
        name = writer.declare(read)
        if read.source:
            block.lines.append(f"{name} = {read.source}")
    values = [writer.atom(result, block, "result").text for result in writer.results(function.body, block)]
    return _definition(
        function.hint, parameters, function.note, block, ", ".join([*map(_safe, values), _step_count(function, block)])
    )


def _safe(value: str) -> str:
    """Adding 0.0 makes a float of a whole number, and 0 of -0."""
    return f"({value} + 0.0 if -{LARGEST_VALUE} <= {value} <= {LARGEST_VALUE} else made_safe({value}))"


def _rival_sight(score: Function) -> list[str]:
    sights = sorted({read.sight for read in _inputs(score)} - {""})
    note = "positions of one decision that agree in this give every rival the same score"
    return _definition(RIVAL_SIGHT, ["position"], note, Block(), ", ".join(sights) or "()")
