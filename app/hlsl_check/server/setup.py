"""The pages that create the App by GitHub's manifest flow.

The link that `serve` prints works once. It gives that browser a cookie, which every later step
needs, so nobody else can put an App of their own in its place.
"""

import hmac
import json
import logging
import secrets
from http import HTTPStatus
from threading import Lock
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from hlsl_check.errors import InputError
from hlsl_check.github.client import Client
from hlsl_check.github.errors import GitHubError
from hlsl_check.server.credentials import Credentials, save_credentials
from hlsl_check.server.logs import redact
from hlsl_check.server.manifest import build_manifest, is_loopback, registration_url
from hlsl_check.server.service import Service
from hlsl_check.server.templating import render

log = logging.getLogger(__name__)

_COOKIE = "hlsl_check_setup"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "strict-origin",
}


class Setup:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._token: str | None = secrets.token_urlsafe(24)
        self._session = secrets.token_urlsafe(24)
        # Travels with each form, so that a link from another site cannot fill one in.
        self._state = secrets.token_urlsafe(24)
        self._lock = Lock()
        self.link_path = f"/setup?token={self._token}"
        self.router = APIRouter(prefix="/setup", include_in_schema=False)
        self.router.get("")(self.begin)
        self.router.get("/confirm")(self.confirm)
        self.router.get("/created")(self.created)
        self.router.get("/installed")(self.installed)

    def begin(self, request: Request, token: str = "") -> Response:
        with self._lock:
            is_first = _is_same(token, self._token)
            if is_first:
                self._token = None
        if refusal := self._refuse(request, self._state, has_link=is_first):
            return refusal
        own_url = _own_url(request)
        response = self._form(
            name=f"hlsl-check-{secrets.token_hex(2)}",  # Names are unique across GitHub.
            organisation="",
            public_url="" if is_loopback(own_url) else own_url,
        )
        is_secure = request.url.scheme == "https"
        response.set_cookie(_COOKIE, self._session, path="/setup", httponly=True, secure=is_secure)
        return response

    def confirm(
        self,
        request: Request,
        state: str = "",
        name: str = "",
        organisation: str = "",
        public_url: str = "",
    ) -> Response:
        if refusal := self._refuse(request, state):
            return refusal
        name, organisation, public_url = name.strip(), organisation.strip(), public_url.strip()
        api_url = self._service.settings.api_url
        try:
            manifest = build_manifest(name, public_url, _own_url(request), api_url)
            action = f"{registration_url(api_url, organisation)}?state={self._state}"
        except InputError as error:
            return self._form(
                str(error), name=name, organisation=organisation, public_url=public_url
            )
        return _page("confirm", action=action, manifest=manifest, encoded=json.dumps(manifest))

    def created(self, request: Request, state: str = "", code: str = "") -> Response:
        settings = self._service.settings
        with self._lock:
            if refusal := self._refuse(request, state):
                return refusal
            try:
                with Client(settings.api_url) as client:
                    app = client.post(f"/app-manifests/{quote(code, safe='')}/conversions")
            except GitHubError as error:
                return _message(
                    "GitHub did not hand over the App",
                    f"{redact(str(error))}. Reload this page to try again. After an hour, delete "
                    "the App on GitHub and start over.",
                    HTTPStatus.BAD_GATEWAY,
                )
            credentials = Credentials(app["id"], app["pem"], app["webhook_secret"])
            save_credentials(settings.data_folder, credentials)
            self._service.activate()
        log.info("the App was created", extra={"app_id": app["id"]})
        install_url = f"{app['html_url']}/installations/new"
        return RedirectResponse(install_url, HTTPStatus.SEE_OTHER, _HEADERS)

    def installed(self) -> Response:
        """GitHub sends the browser here. Anyone can, so it proves nothing and does nothing."""
        return _page("installed")

    def _refuse(self, request: Request, state: str, *, has_link: bool = False) -> Response | None:
        if self._service.credentials:
            text = "This server has its App. Run hlsl-check doctor to check it."
            return _message("Set-up is finished", text, HTTPStatus.GONE)
        has_cookie = _is_same(request.cookies.get(_COOKIE, ""), self._session)
        if not ((has_link or has_cookie) and _is_same(state, self._state)):
            text = (
                "Set-up needs the link that hlsl-check serve printed. It works once, in the "
                "browser that opens it first. Restart the server for a new one."
            )
            return _message("This link is not valid", text, HTTPStatus.FORBIDDEN)
        return None

    def _form(self, refusal: str = "", **answers: str) -> Response:
        status = HTTPStatus.BAD_REQUEST if refusal else HTTPStatus.OK
        return _page("form", status, state=self._state, refusal=refusal, **answers)


def _is_same(given: str, secret: str | None) -> bool:
    return secret is not None and hmac.compare_digest(given.encode(), secret.encode())


def _own_url(request: Request) -> str:
    return str(request.base_url).rstrip("/")


def _message(title: str, text: str, status: HTTPStatus) -> Response:
    return _page("message", status, title=title, text=text)


def _page(template: str, status: HTTPStatus = HTTPStatus.OK, /, **values: Any) -> Response:
    return HTMLResponse(render(f"setup/{template}.html", **values), status, _HEADERS)
