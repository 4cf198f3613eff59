"""Bearer tokens. Only their digests are kept, and 256 random bits need no salt or stretching."""

import hashlib
import hmac
import secrets
from collections.abc import Sequence


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def seat_of(token: str, digests: Sequence[str | None]) -> int | None:
    digest = digest_of(token)
    return next((seat for seat, kept in enumerate(digests) if kept and hmac.compare_digest(kept, digest)), None)
