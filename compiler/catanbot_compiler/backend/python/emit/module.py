"""Writes a whole bot: `build(memoise)` makes its closures and returns the entries by name.

An entry takes `(position, me, *part_values)` and returns `(value, steps)`. Any other function returns its value, and
its steps after it unless it charges none.
"""

from collections.abc import Iterable, Mapping, Sequence

from catanbot_compiler.backend.python.emit.body import BodyWriter, Signature
from catanbot_compiler.backend.python.emit.code import Block, Namer, indented
from catanbot_compiler.ir.inputs import BOARD_STATE, Changes, Input, changes
from catanbot_compiler.ir.nodes import Call, Function, Node, Var, descendants, in_call_order, uncharged
from catanbot_runtime.abi import LARGEST_VALUE

RIVAL_CACHE_KEY = "rival_cache_key"

# A bot's memos share one allowance of entries, so its memory is bounded whatever it says and however long it plays.
_ENTRIES_FOR_A_BOT = 12_000
_ENTRIES_FOR_A_MEMO = 1024
# A board that play has left behind never returns, and more entries would only crowd the processor's cache.
_ENTRIES_WITH_BOARD_KEYS = 256
# An author can pick numbers that all hash alike, and then every look-up goes through the whole memo.
_ENTRIES_WITH_USER_KEYS = 32


def emit(entries: Sequence[Function], *, rival_key_of: Function | None = None) -> str:
    signatures: dict[Function, Signature] = {}
    namer, lines, functions = Namer(), [], in_call_order(entries)
    memos = sum(function.memoised for function in functions)
    for function in functions:
        if function.memoised:
            lines.append(f"@memoise({_memo_entries(function, memos)})")
        if function in entries:
            lines += _entry(function, signatures)
        else:
            signatures[function] = Signature(namer.fresh(function.hint), _ordered_reads(function, signatures))
            lines += _helper(function, signatures)
        lines.append("")
    names = [entry.hint for entry in entries]
    if rival_key_of:
        lines += [*_rival_cache_key(rival_key_of), ""]
        names.append(RIVAL_CACHE_KEY)
    lines.append("return {" + ", ".join(f'"{name}": {name}' for name in names) + "}")
    return "\n".join(["def build(memoise):", *indented(lines), ""])


def _memo_entries(function: Function, memos: int) -> int:
    key = *function.parameters, *function.reads
    by_the_board = set(map(changes, key)) - {Changes.NEVER} == {Changes.WITH_THE_BOARD}
    entries = min(_ENTRIES_WITH_BOARD_KEYS if by_the_board else _ENTRIES_FOR_A_MEMO, _ENTRIES_FOR_A_BOT // memos)
    return min(entries, _ENTRIES_WITH_USER_KEYS) if any(each.user_controlled for each in key) else entries


def _inputs(reads: Iterable[Var]) -> list[Input]:
    return sorted((read for read in reads if isinstance(read, Input)), key=lambda read: read.hint)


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


def _step_count(body: Node, block: Block) -> str:
    """Starts the counter, unless the count is a constant."""
    if not uncharged(body)[1].charges:
        return str(block.steps)
    block.lines.insert(0, f"steps = {block.steps}")
    return "steps"


def _helper(function: Function, signatures: Mapping[Function, Signature]) -> list[str]:
    signature, writer, block, body = signatures[function], BodyWriter(signatures), Block(), function.body
    parameters = [writer.declare(variable) for variable in (*function.parameters, *signature.reads)]
    return _definition(signature.name, parameters, function.note, block, _results(body, writer, block))


def _results(body: Node, writer: BodyWriter, block: Block) -> str:
    if isinstance(body, Call) and not any(argument.charges for argument in body.children):
        return writer.call_text(body, block)
    results = [code.text for code in writer.results(body, block)]
    return ", ".join([*results, _step_count(body, block)] if body.charges else results)


def _entry(function: Function, signatures: Mapping[Function, Signature]) -> list[str]:
    writer, block, reads = BodyWriter(signatures), Block(), function.reads
    parameters = ["position", "me", *map(writer.declare, function.parameters)]
    if any("board_state." in read.source for read in _inputs(reads)):
        _read([BOARD_STATE], writer, block)
    _read(_inputs(reads), writer, block)
    values = [_safe(writer.atom(result, block, "result").text) for result in writer.results(function.body, block)]
    results = ", ".join([*values, _step_count(function.body, block)])
    return _definition(function.hint, parameters, function.note, block, results)


def _read(inputs: Iterable[Input], writer: BodyWriter, block: Block) -> None:
    for read in inputs:
        name = writer.declare(read)
        if read.source:
            block.lines.append(f"{name} = {read.source}")


def _safe(value: str) -> str:
    """Adding 0.0 makes a float of a whole number, and 0 of -0."""
    return f"({value} + 0.0 if -{LARGEST_VALUE} <= {value} <= {LARGEST_VALUE} else clamp_result({value}))"


def _rival_cache_key(score: Function) -> list[str]:
    sights = sorted({read.sight for read in _inputs(score.reads)} - {""})
    note = "positions of one decision that agree in this give every rival the same score"
    return _definition(RIVAL_CACHE_KEY, ["position"], note, Block(), ", ".join(sights) or "()")
