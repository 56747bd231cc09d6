"""The dashboard as an application of its own, so that webhooks pass through none of it."""

from collections.abc import Sequence
from http import HTTPStatus
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.pages import CONTENT_SECURITY_POLICY, Pages, prepare_overview
from hlsl_check.errors import InputError
from hlsl_check.server.dashboard import api, routes
from hlsl_check.server.dashboard.answers import Error
from hlsl_check.server.dashboard.visit import Source, frame_for

_HEADERS = {
    # No cache may go on showing a repository that has turned private.
    "Cache-Control": "no-store",
    "Content-Security-Policy": f"{CONTENT_SECURITY_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def create_dashboard(source: Source, more_pages: Sequence[APIRouter] = ()) -> FastAPI:
    app = FastAPI(
        title="hlsl-check",
        version=version("hlsl-check"),
        description=api.DESCRIPTION,
        openapi_url="/api/openapi.json",
        # FastAPI's own documentation pages load their scripts from another host.
        docs=None,
        responses={"default": {"model": Error, "description": "What is wrong with the request"}},
    )
    app.state.source = source
    prepare_overview()
    for router in (routes.pages, *more_pages, api.router, routes.files):
        app.include_router(router)
    for error in (HTTPException, RequestValidationError, InputError):
        app.add_exception_handler(error, _explain)
    app.add_middleware(GZipMiddleware, compresslevel=5)
    app.add_middleware(_WithHeaders)
    return app


def _explain(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, detail, headers = HTTPStatus(error.status_code), error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, detail = HTTPStatus.BAD_REQUEST, f"`{first['loc'][-1]}`: {first['msg']}."
    else:
        status, detail = HTTPStatus.SERVICE_UNAVAILABLE, f"The checkout cannot be read: {error}."
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": detail}, status, headers)
    may_be_private = status == HTTPStatus.NOT_FOUND and "repo" in request.query_params
    blank = Pages(Board(), frame_for(request))
    page = blank.render("error", title=status.phrase, detail=detail, may_be_private=may_be_private)
    return HTMLResponse(page, status, headers)


class _WithHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive, send_with_headers)
