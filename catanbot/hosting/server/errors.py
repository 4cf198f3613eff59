"""The API's errors. Each has a code for programs, an HTTP status, and a message for people."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from catanbot_compiler.diagnostics.errors import Refusal
from catanbot_compiler.diagnostics.excerpt import printable

# Each group of codes has an HTTP status. The first of a group is also used for Litestar's own errors with that status.
Code = (
    Annotated[Literal["bad_request"], 400]
    | Annotated[Literal["no_token", "wrong_token", "wrong_invitation"], 401]
    | Annotated[Literal["seed_refused", "wrong_host", "wrong_origin"], 403]
    | Annotated[Literal["not_found", "unknown_bot"], 404]
    | Annotated[Literal["method_not_allowed"], 405]
    | Annotated[Literal["slow_body"], 408]
    | Annotated[Literal["stale", "out_of_turn", "game_over", "game_live", "invitation_used"], 409]
    | Annotated[Literal["damaged"], 410]
    | Annotated[Literal["too_large"], 413]
    | Annotated[Literal["not_json"], 415]
    | Annotated[Literal["bot_refused", "bad_table", "bad_view", "bad_player", "illegal"], 422]
    | Annotated[Literal["too_fast", "too_many_bots", "too_many_tables", "too_many_streams", "busy"], 429]
    | Annotated[Literal["internal"], 500]
    | Annotated[Literal["unavailable"], 503]
)

CODES: dict[int, tuple[Code, ...]] = {status: get_args(codes) for codes, status in map(get_args, get_args(Code))}
STATUSES = {code: status for status, codes in CODES.items() for code in codes}
_MAX_MESSAGE_LENGTH = 500  # a message may quote the request


class ApiError(Exception):
    """Refuses a request. It is raised before anything has changed."""

    def __init__(self, code: Code, message: str, refusals: Sequence[Refusal] = ()) -> None:
        super().__init__(code, message, refusals)
        self.code, self.message, self.refusals = code, printable(message[:_MAX_MESSAGE_LENGTH]), refusals
