"""Tells one version of an agent's program from another, so that a stored run does not pool their games."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from catanbot.support.imports import imported_files, module_files

# Any other file that a command names may be one that the agent writes, such as its log.
_SCRIPT = re.compile(r".+\.(bot|[cm]?js|dll|jar|java|jl|lua|php|pl|py|r|rb|sh|ts)", re.IGNORECASE)
_PYTHON_MODULE = re.compile(r"\b(?:python|pypy)[\d.]* (?:\S+ )*?-m ?(\w+(?:\.\w+)*)")


def program_fingerprint(command: Sequence[str]) -> str:
    """A hash of the scripts that the command names, or else of its program. Interpreters may differ between workers."""
    scripts = [*_scripts(command), *_module(command)]
    digest = hashlib.sha256()
    for path in scripts or map(Path, filter(None, [shutil.which(command[0])])):
        with suppress(OSError):  # it may be inside a container
            if path.is_file():
                status = path.stat()
                digest.update(_file_hash(path.absolute(), status.st_ctime_ns, status.st_size))
    return digest.hexdigest()


def _scripts(command: Sequence[str]) -> Iterator[Path]:
    for script in map(Path, filter(_SCRIPT.fullmatch, command)):
        yield script
        if script.suffix == ".py":
            yield from imported_files(Path(os.path.realpath(script)))  # Python looks beside a link's target


def _module(command: Sequence[str]) -> list[Path]:
    """The files of `python -m NAME`, if it is in the current folder or on PYTHONPATH."""
    if match := _PYTHON_MODULE.search(" ".join(command)):
        for root in map(Path, ["", *os.environ.get("PYTHONPATH", "").split(os.pathsep)]):
            if files := module_files(f"{match[1]}.__main__", root):
                main = files[-1]
                return [main, *imported_files(main, ".".join(main.parent.relative_to(root).parts))]
    return []


@lru_cache(maxsize=64)
def _file_hash(path: Path, *_version: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
