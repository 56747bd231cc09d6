"""The responses of set-up's pages. All values are escaped."""

from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from hlsl_check.server.dashboard.visit import links_for

_TEMPLATES = Environment(
    loader=PackageLoader("hlsl_check.server"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "strict-origin",
}


def setup_page(
    request: Request, name: str, status: HTTPStatus = HTTPStatus.OK, /, **values: Any
) -> Response:
    template = _TEMPLATES.get_template(f"setup/{name}.html")
    return HTMLResponse(template.render(values, links=links_for(request)), status, _HEADERS)


def redirect(url: str) -> Response:
    return RedirectResponse(url, HTTPStatus.SEE_OTHER, _HEADERS)
