"""Keeps the kernel's machine code on disk, so that a machine builds it once. A bad cache costs only time."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, suppress
from hashlib import sha256
from importlib import metadata
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

import catanbot_runtime
from catanbot.engines.choice import NativeUnavailable
from catanbot.support.atomic_write import atomic_write
from catanbot_runtime.native.codegen import host

_LONGEST_WAIT = 120  # seconds, for another process's build, which may have been suspended
_CHECKSUM_BYTES = sha256().digest_size


def kernel_path(*, checked: bool = False) -> Path:
    """Its name covers all that the code depends on, so releases and processors can share one folder."""
    folder = Path(os.environ.get("CATANBOT_CACHE") or user_cache_path("catanbot", appauthor=False))
    fingerprint = sha256(repr((checked, host(), metadata.version("numba"), metadata.version("llvmlite"))).encode())
    for source in sorted(Path(catanbot_runtime.__file__).parent.rglob("*.py")):
        fingerprint.update(source.read_bytes())
    return folder / f"kernel-{fingerprint.hexdigest()[:32]}.bin"


def kernel_code(*, checked: bool) -> bytes:
    path = kernel_path(checked=checked)
    if code := read_kernel(path):
        return code
    with ExitStack() as stack:
        with suppress(OSError):  # without the lock, two processes may each build the same code
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=_LONGEST_WAIT))
        if not (code := read_kernel(path)):
            code = _built(checked)
            with suppress(OSError):
                atomic_write(path, _checksum(path, code) + code, overwrite=True)
        return code


def read_kernel(path: Path) -> bytes | None:
    """None if the file is missing, unreadable or damaged. LLVM would crash on damaged code."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return code if checksum == _checksum(path, code) else None


def _checksum(path: Path, code: bytes) -> bytes:
    """It covers the name too, so another kernel's file cannot pass for this one."""
    return sha256(path.name.encode() + code).digest()


def _built(checked: bool) -> bytes:
    """Another process builds it. So this one never loads Numba, and its own Numba settings play no part."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    command = [sys.executable, "-P", "-m", "catanbot.engines.build", *["checked"] * checked]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=environment, cwd=Path(__file__).parent
    )
    # A sitecustomize, a profiler or a library may print too.
    printed = re.search(rb"<kernel>([0-9a-f]+)</kernel>", done.stdout)
    if done.returncode or not printed:
        reason = done.stdout.decode(errors="replace") or f"its build ended with status {done.returncode}"
        raise NativeUnavailable(f"the native engine cannot be built: {reason}")
    return bytes.fromhex(printed[1].decode())
