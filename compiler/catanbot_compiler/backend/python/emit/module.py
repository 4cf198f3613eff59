"""Emits a whole bot as one function, `build(memoise)`, which makes the closures and returns the entries by name.

An entry takes `(position, me, *part_values)` and returns `(value, steps)`. Any other function returns its values,
followed by its steps if it charges any.
"""

from collections.abc import Iterable, Mapping, Sequence

from catanbot_compiler.backend.python.emit.body import BodyWriter, Signature
from catanbot_compiler.backend.python.emit.code import Block, Namer, indented
from catanbot_compiler.backend.python.memos import cache_size
from catanbot_compiler.ir.inputs import ME, Input, rival_key
from catanbot_compiler.ir.nodes import Call, Function, Node, Var, descendants, in_call_order, uncharged
from catanbot_runtime.abi import LARGEST_VALUE

RIVAL_CACHE_KEY = "rival_cache_key"


def emit(entries: Sequence[Function], *, rival_key_of: Function | None = None) -> str:
    signatures: dict[Function, Signature] = {}
    namer, lines, functions = Namer(), [], in_call_order(entries)
    memos = sum(function.memoised for function in functions)
    for function in functions:
        if function.memoised:
            lines.append(f"@memoise({cache_size(function, memos)})")
        if function in entries:
            lines += _entry(function, signatures)
        else:
            lines += _helper(namer.fresh(function.hint), function, signatures)
        lines.append("")
    names = [entry.hint for entry in entries]
    if rival_key_of:
        lines += [*_rival_cache_key(rival_key_of), ""]
        names.append(RIVAL_CACHE_KEY)
    return build_function(lines, names)


def build_function(definitions: Sequence[str], names: Sequence[str]) -> str:
    result = "return {" + ", ".join(f'"{name}": {name}' for name in names) + "}"
    return "\n".join(["def build(memoise):", *indented([*definitions, result]), ""])


def inputs_among(reads: Iterable[Var]) -> list[Input]:
    return sorted((read for read in reads if isinstance(read, Input)), key=lambda read: read.hint)


def _ordered_reads(function: Function, signatures: Mapping[Function, Signature]) -> tuple[Var, ...]:
    """Orders the reads by first use, because a set's order would make the source differ from run to run."""
    order: dict[Var, None] = {}
    for node in descendants(function.body):
        if isinstance(node, Var):
            order[node] = None
        elif isinstance(node, Call):
            order |= dict.fromkeys(signatures[node.function].reads)
    return tuple(variable for variable in order if variable in function.reads)


def definition(name: str, parameters: Sequence[str], note: str, block: Block, results: str) -> list[str]:
    docstring = [f'"""{note[0].upper()}{note[1:]}."""'] if note else []
    return [f"def {name}({', '.join(parameters)}):", *indented([*docstring, *block.lines, f"return {results}"])]


def _step_count(body: Node, block: Block) -> str:
    """Returns the expression for the step count, and initialises the counter unless the count is constant."""
    if not uncharged(body)[1].charges:
        return str(block.steps)
    block.lines.insert(0, f"steps = {block.steps}")
    return "steps"


def _helper(name: str, function: Function, signatures: dict[Function, Signature]) -> list[str]:
    """Writes a function other than an entry, and records its signature for its callers."""
    writer, block, body, reads = BodyWriter(signatures), Block(), function.body, _ordered_reads(function, signatures)
    parameters = [writer.declare(variable) for variable in (*function.parameters, *reads)]
    if isinstance(body, Call) and not any(argument.charges for argument in body.children):
        results, floats = [writer.call_text(body, block)], signatures[body.function].floats
    else:
        values = writer.results(body, block)
        results, floats = [value.text for value in values], tuple(value.is_float for value in values)
        results += [_step_count(body, block)] if body.charges else []
    signatures[function] = Signature(name, reads, floats)
    return definition(name, parameters, function.note, block, ", ".join(results))


def _entry(function: Function, signatures: Mapping[Function, Signature]) -> list[str]:
    writer, block = BodyWriter(signatures), Block()
    parameters = ["position", *map(writer.declare, (ME, *function.parameters))]
    for read in inputs_among(function.reads - {ME}):
        text = writer.input_text(read, block)
        block.lines.append(f"{writer.declare(read)} = {text}")
    if any("board_state." in line for line in block.lines):
        block.lines.insert(0, "board_state = position.board_state")
    values = [clamped(writer.atom(result, block, "result").text) for result in writer.results(function.body, block)]
    results = ", ".join([*values, _step_count(function.body, block)])
    return definition(function.hint, parameters, function.note, block, results)


def clamped(value: str) -> str:
    """Clamps an entry's result. Adding 0.0 turns an int into a float, and -0 into 0."""
    return f"({value} + 0.0 if -{LARGEST_VALUE} <= {value} <= {LARGEST_VALUE} else clamp_result({value}))"


def _rival_cache_key(score: Function) -> list[str]:
    writer, block = BodyWriter({}), Block()
    key = [writer.input_text(read, block) for read in inputs_among(rival_key(score.reads))]
    note = "positions of one decision that agree in this give every rival the same score"
    return definition(RIVAL_CACHE_KEY, ["position"], note, block, ", ".join(key) or "()")
