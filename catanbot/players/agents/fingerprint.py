"""Tells one version of an agent's program from another, so that a stored run does not pool their games."""

import hashlib
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

# Any other file that a command names may be one that the agent writes, such as its log.
_SCRIPT = re.compile(r".+\.(bot|[cm]?js|dll|jar|java|jl|lua|php|pl|py|r|rb|sh|ts)", re.IGNORECASE)


def program_fingerprint(command: Sequence[str]) -> str:
    """A hash of the scripts that the command names, or else of its program. Interpreters may differ between workers."""
    scripts = [word for word in command if _SCRIPT.fullmatch(word)]
    digest = hashlib.sha256()
    for path in map(Path, scripts or filter(None, [shutil.which(command[0])])):
        with suppress(OSError):  # it may be inside a container
            if path.is_file():
                status = path.stat()
                digest.update(_file_hash(path.absolute(), status.st_ctime_ns, status.st_size))
    return digest.hexdigest()


@lru_cache(maxsize=64)
def _file_hash(path: Path, *_version: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
