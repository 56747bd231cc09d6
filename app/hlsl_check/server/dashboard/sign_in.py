"""Signing in to the dashboard, and out of it."""

from http import HTTPStatus
from typing import Annotated
from urllib.parse import parse_qs

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.pages import Pages
from hlsl_check.server.dashboard.access import COOKIE, SESSION_SECONDS
from hlsl_check.server.dashboard.app_routes import Stored
from hlsl_check.server.dashboard.stored import StoredSource
from hlsl_check.server.dashboard.visit import frame_for, links_for

MAX_FORM_BYTES = 4096

pages = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)


async def _posted_token(request: Request) -> str:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_FORM_BYTES:
            detail = f"The form is larger than the limit of {MAX_FORM_BYTES} bytes."
            raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, detail)
    return parse_qs(body.decode(errors="replace")).get("token", [""])[0]


@pages.get("/sign-in")
def sign_in_form(request: Request, source: Stored) -> str:
    return _form(request, source, is_refused=False)


@pages.post("/sign-in")
def sign_in(
    request: Request, source: Stored, token: Annotated[str, Depends(_posted_token)]
) -> Response:
    if not source.gate.is_token(token):
        return HTMLResponse(_form(request, source, is_refused=True), HTTPStatus.FORBIDDEN)
    response = RedirectResponse(links_for(request).back(), HTTPStatus.SEE_OTHER)
    # The browser's own word, as a proxy that ends TLS may not say that it did.
    is_secure = request.headers.get("origin", str(request.url)).startswith("https:")
    source.gate.end_session(request)  # Its cookie is replaced, so nobody could end it later.
    session = source.gate.new_session()
    response.set_cookie(COOKIE, session, SESSION_SECONDS, secure=is_secure, httponly=True)
    return response


@pages.post("/sign-out")
def sign_out(request: Request, source: Stored) -> Response:
    source.gate.end_session(request)
    response = RedirectResponse("./", HTTPStatus.SEE_OTHER)
    response.delete_cookie(COOKIE)
    return response


def _form(request: Request, source: StoredSource, is_refused: bool) -> str:
    blank = Pages(Board(), frame_for(request))
    return blank.render("sign-in", is_possible=bool(source.gate.token), is_refused=is_refused)
