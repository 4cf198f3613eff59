"""Turns every exception into a JSON error response, and describes those responses for OpenAPI."""

import sqlite3
from http import HTTPStatus
from typing import Any

import msgspec
from litestar import Request, Response
from litestar.exceptions import HTTPException
from litestar.openapi.datastructures import ResponseSpec

from catanbot.hosting.server.errors import CODES, STATUSES, ApiError
from catanbot.hosting.server.logs import failure, log
from catanbot.hosting.server.schemas import Mistake, Refused
from catanbot.hosting.server.work.workers import WorkerLost


def errors(*statuses: int) -> dict[int, ResponseSpec]:
    """The error responses of a route, for the OpenAPI document."""
    return {
        status: ResponseSpec(
            Refused, generate_examples=False, description=f"{HTTPStatus(status).phrase}: {', '.join(CODES[status])}"
        )
        for status in statuses
    }


def handle_error(request: Request[Any, Any, Any], error: Exception) -> Response[Refused]:
    api_error, headers = _as_api_error(request, error), {}
    status = STATUSES[api_error.code]
    if service := request.app.state.get("service"):
        service.metrics.errors.labels(api_error.code).inc()
    if isinstance(error, HTTPException):
        status, headers = error.status_code, dict(error.headers or {})
    if status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    elif status == HTTPStatus.TOO_MANY_REQUESTS:
        headers["Retry-After"] = headers.get("RateLimit-Reset", "1")
    mistakes = [msgspec.convert(refusal.to_dict(), Mistake) for refusal in api_error.refusals]
    return Response(Refused(api_error.code, api_error.message, mistakes or None), status_code=status, headers=headers)


def _as_api_error(request: Request[Any, Any, Any], error: Exception) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, HTTPException) and error.status_code < HTTPStatus.INTERNAL_SERVER_ERROR:
        return ApiError(CODES.get(error.status_code, CODES[400])[0], _message_for(request, error))
    log.error({"event": "request_failed", "method": request.method, "path": request.scope["path"], **failure(error)})
    if isinstance(error, sqlite3.Error | OSError | WorkerLost):
        return ApiError("unavailable", "the server cannot do that at the moment, and has changed nothing")
    return ApiError("internal", "the server failed; its log says how")


def _message_for(request: Request[Any, Any, Any], error: HTTPException) -> str:
    if error.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return f"a body may have {request.route_handler.resolve_request_max_body_size():,} bytes at most"
    if error.status_code == HTTPStatus.TOO_MANY_REQUESTS:
        return "too many requests like this one have come from your address in the last minute"
    if isinstance(error.extra, list) and error.extra:
        return "; ".join(f"{item.get('key')}: {item.get('message')}" for item in error.extra)
    return error.detail
