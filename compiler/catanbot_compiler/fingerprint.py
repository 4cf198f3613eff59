"""A hash of the compiler's own files, which identifies stored object code without a hand-kept version number."""

import hashlib
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

# Generated code holds the runtime's constants and reads its attributes, so a change there counts too.
_PACKAGES = ("catanbot_compiler", "catanbot_runtime")


def fingerprint(*folders: Traversable) -> bytes:
    """The SHA-256 of every file's name and contents. The default folders are those that generated code depends on."""
    digest = hashlib.sha256()
    for folder in folders or map(files, _PACKAGES):
        for name, contents in _files_under(folder, ""):
            digest.update(f"{name}\0{len(contents)}\0".encode(errors="surrogatepass"))
            digest.update(contents)
    return digest.digest()


def _files_under(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.name == "__pycache__" or entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from _files_under(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry.read_bytes()


# Computed on import, because an upgrade can replace the files while a process still runs the old compiler.
FINGERPRINT = fingerprint()
