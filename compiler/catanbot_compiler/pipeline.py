"""The driver: `analyse` runs the front end, and `translate` or `translate_native` takes its result to code."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from catanbot_compiler.backend.python.emit.compact import emit_compact
from catanbot_compiler.backend.python.emit.module import emit
from catanbot_compiler.backend.python.link import ObjectCode, to_bytecode
from catanbot_compiler.backend.python.memos import LOOK_UP
from catanbot_compiler.check.checker import check
from catanbot_compiler.check.declarations import check_declarations
from catanbot_compiler.check.typed_ast import Analysis
from catanbot_compiler.cost.bound import Bounds
from catanbot_compiler.cost.least import least_steps
from catanbot_compiler.cost.too_slow import too_slow
from catanbot_compiler.diagnostics.errors import BotError, CompileAbort
from catanbot_compiler.ir import inputs
from catanbot_compiler.ir.nodes import Function, in_call_order
from catanbot_compiler.language.prices import MAX_STEPS
from catanbot_compiler.language.short_names import short_name_table
from catanbot_compiler.lower.program import lower
from catanbot_compiler.optimise.memoise import add_memos
from catanbot_compiler.optimise.passes import optimise
from catanbot_compiler.syntax import ast
from catanbot_compiler.syntax.reader import read
from catanbot_compiler.syntax.source import normalise, text_hash

if TYPE_CHECKING:
    from catanbot_runtime.native.kernel import NativeFormula

_MOST_NODES_TO_OPTIMISE = 10_000  # a larger bot would be too long afterwards, so the time is saved


def analyse(text: str, short_names: Mapping[str, str] | None = None) -> Analysis:
    """Parses, checks and bounds a bot. The first stage that finds a mistake raises `BotError`.

    `short_names` replaces the default table; a malformed one raises `ValueError`.
    """
    analysis, bot, bounds = _front_end(text, short_names)
    if analysis.max_steps > MAX_STEPS:
        raise BotError.from_diagnostics(analysis.text, [too_slow(bot, analysis.program, bounds)])
    return analysis


def analyse_unbounded(text: str) -> Analysis:
    """Like `analyse`, but with no limit on steps. Use it to show where the steps go, and never to compile."""
    return _front_end(text, None)[0]


def translate(analysis: Analysis, *, optimised: bool, slots: Sequence[int] = ()) -> ObjectCode:
    """Lowers a checked bot to the IR, optimises it if asked, and compiles it to Python bytecode.

    The numbers at the offsets in `slots` are left out of the code, which reads them from an array.
    """
    entries = lower(analysis, slots)
    source = _bounded_source(entries, longest_source(analysis.text)) if optimised else emit(entries)
    return ObjectCode(source, to_bytecode(source), *inputs.reads_of(entries))


def longest_source(text: str) -> int:
    """The most characters of optimised Python that a text may become. The fixed part is for the library."""
    return 40_000 + 16 * len(text)


def _bounded_source(entries: Sequence[Function], longest: int) -> str:
    if sum(function.body.size for function in in_call_order(entries)) <= _MOST_NODES_TO_OPTIMISE:
        optimised = add_memos(optimise(entries), LOOK_UP)
        if len(source := emit(optimised, rival_key_of=optimised[0])) <= longest:
            return source
    return emit_compact(entries)


def translate_native(
    analysis: Analysis, *, optimised: bool = True, slots: Sequence[int] = ()
) -> "NativeFormula | None":
    """The same, to loaded machine code. None for a bot that is too large. The first call imports LLVM."""
    from catanbot_compiler.backend.native import link, memos

    entries = lower(analysis, slots)
    return link.link(add_memos(optimise(entries), memos.LOOK_UP) if optimised else entries, inputs.reads_of(entries))


def _front_end(text: str, short_names: Mapping[str, str] | None) -> tuple[Analysis, ast.Bot, Bounds]:
    table = short_name_table(short_names)
    text = normalise(text)
    try:
        bot = read(text)
        check_declarations(bot)
        program = check(bot, table)
    except CompileAbort as abort:
        raise BotError.from_diagnostics(text, abort.diagnostics) from None
    bounds = Bounds(program)
    return Analysis(text, text_hash(text), program, bounds.of_program(), least_steps(program), table), bot, bounds
