"""Bearer tokens. The server stores only their digests; 256 random bits need no salt or key stretching."""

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
    return next((seat for seat, stored in enumerate(digests) if stored and hmac.compare_digest(stored, digest)), None)
