"""Finds the functions that the kernel's exports call, lowers each with Numba, and links them."""

from collections.abc import Callable, Iterable, Iterator
from types import FunctionType, ModuleType
from typing import Any, get_type_hints

from llvmlite import binding, ir
from numba.core import cgutils, compiler, compiler_machinery, typed_passes, types, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from catanbot_runtime.native import codegen, jit
from catanbot_runtime.native.build import primitives, sha_instructions  # noqa: F401 (importing registers them)
from catanbot_runtime.native.build import types as kernel_types
from catanbot_runtime.native.build.types import builtin, numba_type
from catanbot_runtime.native.exports import EXPORTS, symbol_of
from catanbot_runtime.native.memory import PRIMITIVES
from catanbot_runtime.native.rules import sha256

_being_lowered: list[FunctionType] = []


class _Pipeline(compiler.CompilerBase):
    """Only the passes that the kernel needs. It has no arrays, closures or exceptions."""

    def define_pipelines(self) -> list[compiler_machinery.PassManager]:
        passes = compiler_machinery.PassManager("kernel")
        for each in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            typed_passes.NativeLowering,
        ):
            passes.add_pass(each)
        passes.finalize()
        return [passes]


def compile_kernel(*, checked: bool, progress: Callable[[int, int], None]) -> bytes:
    """Call it once in a process, since it changes Numba's registries.

    A `checked` kernel traps at an index that is out of range, and uses no special instructions for SHA-256.
    """
    kernel_types.CHECKS_INDEXES = checked
    functions: list[Any] = list(_reached_from(EXPORTS, set()))
    if not checked and sha_instructions.are_available():
        functions.remove(sha256.compress)
        builtin(sha256.compress, lambda hash_: types.none(hash_), kernel_types.Pointer)(sha_instructions.compress)
    for function in functions:
        _declare(function, checked=checked)
    module = binding.parse_assembly("")
    for done, function in enumerate(functions):
        progress(done, len(functions))
        module.link_in(_lowered(function))
    exported = set(map(symbol_of, EXPORTS))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in exported:
            value.linkage = "internal"
    return jit.object_code(module, level=2)


def _reached_from(functions: Iterable[Any], seen: set[Any]) -> Iterator[FunctionType]:
    for function in functions:
        if isinstance(function, FunctionType) and function not in seen and function not in PRIMITIVES:
            seen.add(function)
            names = function.__code__.co_names
            named = [function.__globals__.get(name) for name in names]
            members = [getattr(each, name, None) for each in named if isinstance(each, ModuleType) for name in names]
            yield from _reached_from(named + members, seen)
            yield function


def _signature(function: FunctionType) -> Any:
    *parameters, result = map(numba_type, get_type_hints(function, include_extras=True).values())
    return result(*parameters)


def _declare(function: FunctionType, *, checked: bool) -> None:
    """Makes a call of the function a call of its symbol, so that the functions can be lowered in any order."""
    whole, convention = _signature(function), cpu_target.target_context.call_conv
    defaults = function.__defaults__ or ()

    def generate(builder: ir.IRBuilder, given: Any, *arguments: ir.Value) -> ir.Value:
        omitted = len(whole.args) - len(arguments)
        for default, type_ in zip(defaults[len(defaults) - omitted :], whole.args[len(arguments) :], strict=True):
            arguments += (cpu_target.target_context.get_constant(type_, default),)
        callee_type = convention.get_function_type(whole.return_type, whole.args)
        is_recursive = function is _being_lowered[-1]
        callee = (
            builder.function
            if is_recursive
            else cgutils.get_or_insert_function(builder.module, callee_type, symbol_of(function))
        )
        status, result = convention.call_function(builder, callee, whole.return_type, whole.args, arguments)
        if checked:
            codegen.trap_if(builder, status.is_error)
        return result

    for count in range(len(whole.args) - len(defaults), len(whole.args) + 1):
        signature = whole.return_type(*whole.args[:count])
        builtin(function, lambda *_, signature=signature: signature, *[(types.Type,)] * count)(generate)


def _lowered(function: FunctionType) -> binding.ModuleRef:
    _being_lowered[:] = [function]
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model = False, "numpy"  # nothing is allocated, and dividing by zero raises nothing
    signature, contexts = _signature(function), (cpu_target.typing_context, cpu_target.target_context)
    with global_compiler_lock:
        pipeline = _Pipeline(*contexts, None, signature.args, signature.return_type, flags, {})
        result, library = pipeline.compile_extra(function), pipeline.state.library
        module = library._final_module
        for helper in dict.fromkeys(library._linking_libraries):
            module.link_in(helper._get_module_for_linking(), preserve=True)
    module.get_function(result.fndesc.mangled_name).name = symbol_of(function)
    return module
