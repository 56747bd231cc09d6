"""The pages that create the App by GitHub's manifest flow.

The link that `serve` prints works once. It gives that browser a cookie, which every later step
needs, so nobody else can put an App of their own in its place.
"""

import json
import logging
import secrets
from dataclasses import replace
from http import HTTPStatus
from threading import Lock
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import Response

from hlsl_check.errors import InputError
from hlsl_check.github.client import Client
from hlsl_check.github.errors import GitHubError
from hlsl_check.server.credentials import Credentials, save_credentials
from hlsl_check.server.dashboard.access import is_secret
from hlsl_check.server.installation_pages import InstallationPages
from hlsl_check.server.installation_watch import install_url
from hlsl_check.server.logs import redact
from hlsl_check.server.manifest import apps_url, build_manifest, is_loopback, registration_url
from hlsl_check.server.service import Service
from hlsl_check.server.setup_progress import COOKIE, Answers, Progress, ProgressFile
from hlsl_check.server.templating import redirect, setup_page

log = logging.getLogger(__name__)

# The cookie outlasts the browser's window, as the link cannot be opened again.
_COOKIE_SECONDS = 7 * 24 * 3600
# How GitHub answers a code that it will never exchange.
_SPENT_CODE = (HTTPStatus.NOT_FOUND, HTTPStatus.UNPROCESSABLE_ENTITY)


class Setup:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._token: str | None = secrets.token_urlsafe(24)
        self._progress = ProgressFile(service.settings.data_folder)
        self._installation = InstallationPages(service, self._progress)
        # By code. GitHub hands an App over once, and the disk may refuse it at first.
        self._handed_over: dict[str, dict[str, Any]] = {}
        self._lock = Lock()
        self.link_path = f"/setup?token={self._token}"

    def add_to(self, app: FastAPI) -> None:
        router = APIRouter(prefix="/setup", include_in_schema=False)
        router.get("")(self.begin)
        router.get("/confirm")(self.confirm)
        router.get("/created")(self.created)
        router.get("/install")(self._installation.install)
        router.get("/installed")(self._installation.installed)
        app.include_router(router)
        app.add_exception_handler(InputError, _explain)

    def begin(self, request: Request, token: str = "") -> Response:
        with self._lock:
            progress = self._admitted(request, token=token)
        if progress is None:
            return self._refuse(request)
        if progress.code:
            return redirect(f"setup/created?state={progress.state}")
        response = self._form(request, progress)
        is_secure = request.url.scheme == "https"
        response.set_cookie(
            COOKIE, progress.cookie, _COOKIE_SECONDS, path="/setup", httponly=True, secure=is_secure
        )
        return response

    def confirm(
        self,
        request: Request,
        state: str = "",
        name: str = "",
        organisation: str = "",
        public_url: str = "",
    ) -> Response:
        answers = Answers(name.strip(), organisation.strip(), public_url.strip())
        with self._lock:
            progress = self._admitted(request)
            if progress and is_secret(state, progress.state):
                return self._offer_manifest(request, progress, answers)
        return self._refuse(request)

    def created(self, request: Request, state: str = "", code: str = "") -> Response:
        """GitHub sends the browser here. With no code, it tries the last one again."""
        with self._lock:
            progress = self._admitted(request)
            if progress and is_secret(state, progress.state):
                return self._hand_over(request, progress, code or progress.code)
        return self._refuse(request)

    def _admitted(self, request: Request, token: str = "") -> Progress | None:
        """None unless there is an App to create, and this browser may do so."""
        if self._service.activate():
            return None
        progress = self._progress.of(request)
        if is_secret(token, self._token):
            progress = progress or self._progress.take_over()
            self._token = None
        return progress

    def _refuse(self, request: Request) -> Response:
        if self._service.app:
            return self._installation.page(request, HTTPStatus.GONE)
        may_go_on = self._progress.of(request) is not None
        return setup_page(request, "refused", HTTPStatus.FORBIDDEN, may_go_on=may_go_on)

    def _offer_manifest(self, request: Request, progress: Progress, answers: Answers) -> Response:
        api_url = self._service.settings.api_url
        try:
            manifest = build_manifest(answers.name, answers.public_url, _own_url(request), api_url)
            action = f"{registration_url(api_url, answers.organisation)}?state={progress.state}"
        except InputError as error:
            return self._form(request, progress, str(error), answers)
        self._progress.save(replace(progress, answers=answers))
        encoded = json.dumps(manifest)
        return setup_page(request, "confirm", action=action, manifest=manifest, encoded=encoded)

    def _hand_over(self, request: Request, progress: Progress, code: str | None) -> Response:
        if not code:
            return self._form(request, progress, "GitHub has given no code for the App's key.")
        self._progress.save(replace(progress, code=code))
        try:
            app = self._exchange(code)
        except GitHubError as error:
            cause = redact(str(error))
            if error.status not in _SPENT_CODE:
                status = HTTPStatus.BAD_GATEWAY
                return setup_page(request, "hand-over", status, cause=cause, state=progress.state)
            self._progress.save(replace(progress, code=None))
            refusal = f"The code for the App's key was used or has expired ({cause})."
            return self._form(request, progress, refusal)
        credentials = Credentials(app["id"], app["pem"], app["webhook_secret"])
        save_credentials(self._service.settings.data_folder, credentials)
        log.info("the App was created", extra={"app_id": app["id"]})
        self._progress.delete()
        self._service.activate()
        return redirect(install_url(app))

    def _exchange(self, code: str) -> dict[str, Any]:
        if code not in self._handed_over:
            with Client(self._service.settings.api_url) as client:
                path = f"/app-manifests/{quote(code, safe='')}/conversions"
                self._handed_over[code] = client.post(path)
        return self._handed_over[code]

    def _form(
        self, request: Request, progress: Progress, refusal: str = "", typed: Answers | None = None
    ) -> Response:
        earlier, own_url = progress.answers, _own_url(request)
        # Names are unique across GitHub.
        answers = typed or earlier or Answers(f"hlsl-check-{secrets.token_hex(2)}")
        if not (typed or answers.public_url or is_loopback(own_url)):
            answers = replace(answers, public_url=own_url)
        return setup_page(
            request,
            "form",
            HTTPStatus.BAD_REQUEST if refusal else HTTPStatus.OK,
            state=progress.state,
            refusal=refusal,
            answers=answers,
            earlier=earlier,
            apps_url=earlier and apps_url(self._service.settings.api_url, earlier.organisation),
        )


def _own_url(request: Request) -> str:
    return str(request.base_url).rstrip("/")


def _explain(request: Request, error: Exception) -> Response:
    return setup_page(request, "stopped", HTTPStatus.INTERNAL_SERVER_ERROR, cause=str(error))
