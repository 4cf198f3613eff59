"""The two engines by name. They play the same games, so the Python one stands in where the other cannot load."""

import logging
from functools import cache
from typing import TYPE_CHECKING, Literal, get_args

if TYPE_CHECKING:
    from catanbot_runtime.native.kernel import Kernel

Engine = Literal["native", "python"]

_log = logging.getLogger(__name__)


class NativeUnavailable(RuntimeError):
    """The native engine cannot be built or loaded on this machine."""


def checked_engine(engine: object) -> Engine:
    names: tuple[Engine, ...] = get_args(Engine)
    if engine not in names:
        raise ValueError(f"engine is 'native' or 'python', not {engine!r}")
    return names[names.index(engine)]


def usable_engine(wanted: Engine) -> Engine:
    """Builds the kernel now if it is wanted, so that workers find it ready."""
    return "native" if kernel_for(checked_engine(wanted)) else "python"


@cache
def kernel_for(engine: Engine) -> "Kernel | None":
    """None if the Python engine is to play. If that is because the native one cannot load, it says why, once."""
    try:
        return load_kernel() if engine == "native" else None
    except NativeUnavailable as error:
        _log.warning("playing the same games on the slower Python engine, because %s", error)
        return None


def required_kernel(feature: str) -> "Kernel":
    """For what only the native engine does. Raises `ValueError` where it cannot load."""
    if not (kernel := kernel_for("native")):
        raise ValueError(f"{feature} needs the native engine, which cannot load on this machine")
    return kernel


def load_kernel(*, checked: bool = False) -> "Kernel":
    """Raises `NativeUnavailable`. A `checked` kernel, for tests, ends the process at an index that is out of range."""
    try:
        from catanbot.engines.kernel_cache import kernel_code
        from catanbot_runtime.native.kernel import Kernel

        return Kernel(kernel_code(checked=checked))
    except (ImportError, OSError) as error:
        raise NativeUnavailable(f"the native engine cannot load: {error}") from error
