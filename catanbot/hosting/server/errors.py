"""Every way in which a request is refused: a code for programs, its HTTP status, and a message for people."""

from collections.abc import Sequence
from typing import Literal

from catanbot_compiler.diagnostics.errors import Refusal
from catanbot_compiler.diagnostics.excerpt import printable

Code = Literal[
    "bad_request",
    "no_token",
    "wrong_token",
    "seed_refused",
    "not_found",
    "method_not_allowed",
    "slow_body",
    "stale",
    "out_of_turn",
    "game_over",
    "game_live",
    "damaged",
    "too_large",
    "not_json",
    "bot_refused",
    "bad_table",
    "illegal",
    "too_fast",
    "too_many_bots",
    "too_many_tables",
    "too_many_streams",
    "busy",
    "internal",
    "unavailable",
]

# The first code of a status stands for it when the framework refuses a request.
CODES: dict[int, tuple[Code, ...]] = {
    400: ("bad_request",),
    401: ("no_token", "wrong_token"),
    403: ("seed_refused",),
    404: ("not_found",),
    405: ("method_not_allowed",),
    408: ("slow_body",),
    409: ("stale", "out_of_turn", "game_over", "game_live"),
    410: ("damaged",),
    413: ("too_large",),
    415: ("not_json",),
    422: ("bot_refused", "bad_table", "illegal"),
    429: ("too_fast", "too_many_bots", "too_many_tables", "too_many_streams", "busy"),
    500: ("internal",),
    503: ("unavailable",),
}

_STATUSES = {code: status for status, codes in CODES.items() for code in codes}
_LONGEST_MESSAGE = 500  # it may quote the request


class ApiError(Exception):
    """The request is refused, and has changed nothing."""

    def __init__(self, code: Code, message: str, refusals: Sequence[Refusal] = ()) -> None:
        super().__init__(code, message, refusals)
        self.code, self.message, self.refusals = code, printable(message[:_LONGEST_MESSAGE]), refusals

    @property
    def status(self) -> int:
        return _STATUSES[self.code]
