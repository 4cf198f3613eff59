"""Optimises LLVM modules, and loads machine code in a way that lets it be freed."""

import weakref
from threading import Lock

from llvmlite import binding
from llvmlite.binding import ffi

from catanbot_runtime.native.codegen import host

_ONE_AT_A_TIME = Lock()


def _target_machine(level: int) -> binding.TargetMachine:
    """A new one each time: an engine owns its machine, and LLVM aborts if it is used again."""
    triple, processor, features = host()
    target = binding.Target.from_triple(triple)
    return target.create_target_machine(
        processor, features, opt=level, reloc="default", codemodel="jitdefault", jit=True
    )


def object_code(module: binding.ModuleRef, *, level: int) -> bytes:
    with _ONE_AT_A_TIME, _target_machine(level) as machine:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        options = binding.create_pipeline_tuning_options(speed_level=level)
        options.loop_vectorization = options.slp_vectorization = False
        with binding.create_pass_builder(machine, options) as builder:
            passes = builder.getModulePassManager()
            passes.run(module, builder)
            # Its `close` frees nothing, which would leak 57 kB for each bot.
            ffi.lib.LLVMPY_DisposeNewModulePassManger(passes)
            passes.detach()
        return bytes(machine.emit_object(module))


def _free(engine: binding.ExecutionEngine, context: binding.ContextRef, code: bytes) -> None:
    """The engine uses the other two. The garbage collector would free them in any order."""
    engine.close()
    context.close()


class Library:
    """Loaded object code. It is freed with this object, so keep this for as long as its addresses are in use."""

    def __init__(self, code: bytes) -> None:
        with _ONE_AT_A_TIME:
            context = binding.create_context()
            self._engine = binding.create_mcjit_compiler(binding.parse_assembly("", context), _target_machine(0))
            weakref.finalize(self, _free, self._engine, context, code).atexit = False
            self._engine.add_object_file(binding.ObjectFileRef.from_data(code))
            self._engine.finalize_object()

    def address_of(self, name: str) -> int:
        return int(self._engine.get_function_address(name))
