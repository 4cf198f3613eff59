"""Bearer tokens. The server stores only their digests; 256 random bits need no salt or key stretching."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from catanbot.support.atomic_write import atomic_write
from catanbot.support.files import BadFile, as_bad_file

TOKEN_FORM = "16 or more letters, digits or ASCII signs, with no spaces"

_TOKEN = re.compile(r"[!-~]{16,}")


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def seat_of(token: str, digests: Sequence[str | None]) -> int | None:
    digest = digest_of(token)
    return next((seat for seat, stored in enumerate(digests) if stored and hmac.compare_digest(stored, digest)), None)


def is_well_formed(token: str) -> bool:
    """Whether a token that an operator chose fits in a header, and is too long to guess."""
    return _TOKEN.fullmatch(token) is not None


def stored_operator_token(folder: Path) -> str:
    """Makes one if the file is missing or empty. Raises `BadFile`."""
    path = folder / "operator-token"
    with as_bad_file(path):
        if not path.exists():
            path.touch(mode=0o600)
        token = path.read_text("utf-8-sig", "replace").strip()
        if not token:
            atomic_write(path, f"{(token := new_token())}\n", overwrite=True, keep_access=True)
    if not is_well_formed(token):
        raise BadFile(path, f"it must hold only a token of {TOKEN_FORM}; delete it to get a new one")
    return token
