"""The pages that lead to the App's installation, and tell how it stands.

Anyone can open them with any query, so they go by GitHub's answer alone.
"""

from http import HTTPStatus

from fastapi import Request, Response

from hlsl_check.server.installation_watch import InstallationWatch, Look, Sighting, Standing
from hlsl_check.server.service import Service
from hlsl_check.server.setup_progress import ProgressFile
from hlsl_check.server.templating import redirect, setup_page


class InstallationPages:
    def __init__(self, service: Service, progress: ProgressFile) -> None:
        self._service = service
        self._progress = progress
        self._watch = InstallationWatch(service)

    def install(self, request: Request) -> Response:
        """Leads to GitHub's page. Its address has the App's name, which can be changed there."""
        look = self._look()
        if look and isinstance(look.answer, Sighting):
            return redirect(look.answer.install_url)
        return self._tell(request, look, HTTPStatus.OK)

    def installed(self, request: Request) -> Response:
        """GitHub sends the browser here after an install, a request for one, or a change."""
        return self.page(request, HTTPStatus.OK)

    def page(self, request: Request, status: HTTPStatus) -> Response:
        return self._tell(request, self._look(), status)

    def _look(self) -> Look | None:
        """None while there is no App."""
        app = self._service.activate()
        return self._watch.look(app) if app else None

    def _tell(self, request: Request, look: Look | None, status: HTTPStatus) -> Response:
        if look is None:
            may_go_on = self._progress.of(request) is not None
            return setup_page(request, "no-app", status, may_go_on=may_go_on)
        if isinstance(look.answer, Sighting):
            return setup_page(request, "installed", status, look=look, Standing=Standing)
        return setup_page(request, "unknown", HTTPStatus.BAD_GATEWAY, look=look)
