"""Turns whatever went wrong into the one shape of error reply, and describes that shape to OpenAPI."""

import logging
import sqlite3
from http import HTTPStatus
from typing import Any

import msgspec
from litestar import Request, Response
from litestar.exceptions import HTTPException
from litestar.openapi.datastructures import ResponseSpec

from catanbot.hosting.server.errors import CODES, ApiError
from catanbot.hosting.server.schemas import Mistake, Refused
from catanbot.hosting.server.workers import WorkerLost

_log = logging.getLogger("catanbot.server")


def refusals(*statuses: int) -> dict[int, ResponseSpec]:
    return {
        status: ResponseSpec(
            Refused, generate_examples=False, description=f"{HTTPStatus(status).phrase}: {', '.join(CODES[status])}"
        )
        for status in statuses
    }


def refuse(request: Request[Any, Any, Any], error: Exception) -> Response[Refused]:
    problem, headers = _problem_of(request, error), {}
    status = problem.status
    if isinstance(error, HTTPException):
        status, headers = error.status_code, dict(error.headers or {})
    if status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    elif status == HTTPStatus.TOO_MANY_REQUESTS:
        headers["Retry-After"] = headers.get("RateLimit-Reset", "1")
    mistakes = [msgspec.convert(refusal.to_dict(), Mistake) for refusal in problem.refusals]
    return Response(Refused(problem.code, problem.message, mistakes or None), status_code=status, headers=headers)


def _problem_of(request: Request[Any, Any, Any], error: Exception) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, HTTPException) and error.status_code < HTTPStatus.INTERNAL_SERVER_ERROR:
        return ApiError(CODES.get(error.status_code, CODES[400])[0], _words_for(request, error))
    # The rest is for the operator's eyes alone: it might quote a hand.
    _log.error("%s %r failed", request.method, request.scope["path"], exc_info=error)
    if isinstance(error, sqlite3.Error | OSError | WorkerLost):
        return ApiError("unavailable", "the server cannot do that at the moment, and has changed nothing")
    return ApiError("internal", "the server failed; its log says how")


def _words_for(request: Request[Any, Any, Any], error: HTTPException) -> str:
    if error.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return f"a body may have {request.route_handler.resolve_request_max_body_size():,} bytes at most"
    if error.status_code == HTTPStatus.TOO_MANY_REQUESTS:
        return "too many requests like this one have come from your address in the last minute"
    if isinstance(error.extra, list) and error.extra:
        return "; ".join(f"{fault.get('key')}: {fault.get('message')}" for fault in error.extra)
    return error.detail
