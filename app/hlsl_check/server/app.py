"""The HTTP routes, put together."""

import logging
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy.exc import SQLAlchemyError
from starlette.types import ASGIApp, Receive, Scope, Send

from hlsl_check.github.client import web_url
from hlsl_check.server.dashboard import app_routes, sign_in
from hlsl_check.server.dashboard.access import Gate
from hlsl_check.server.dashboard.app import create_dashboard
from hlsl_check.server.dashboard.stored import StoredSource
from hlsl_check.server.probe import WriteProbe
from hlsl_check.server.service import Service
from hlsl_check.server.setup import Setup
from hlsl_check.server.webhook import Webhook

log = logging.getLogger(__name__)


def create_app(service: Service, setup: Setup) -> ASGIApp:
    webhook, pages = Webhook(service), _pages(service, setup)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        # Ahead of FastAPI, whose middleware a webhook would pay for and not use.
        if (scope.get("method"), scope.get("path")) == ("POST", "/webhook"):
            response = await webhook.receive(Request(scope, receive))
            await response(scope, receive, send)
        else:
            await pages(scope, receive, send)

    return app


def _pages(service: Service, setup: Setup) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(title="hlsl-check", docs=None, openapi_url=None)
    setup.add_to(app)
    gate = Gate(service.store.sessions, service.settings.dashboard_token)
    github_url = web_url(service.settings.api_url)
    source = StoredSource(service.store, gate, github_url, lambda: service.app is not None)
    dashboard = create_dashboard(source, [app_routes.pages, sign_in.pages])
    probe = WriteProbe(service.store)

    @app.get("/healthz", include_in_schema=False)
    async def health() -> Response:
        if not await probe.passes():
            return _no_database()
        return JSONResponse({"status": "ok", "set_up": service.credentials is not None})

    @app.get("/metrics", include_in_schema=False)
    def metrics(request: Request) -> Response:
        registry = service.metrics.registry(include_private=gate.admits(request))
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    @dashboard.exception_handler(SQLAlchemyError)
    @app.exception_handler(SQLAlchemyError)
    def database_unavailable(_request: object, error: SQLAlchemyError) -> Response:
        log.error("could not use the database", exc_info=error)
        return _no_database()

    app.mount("/", dashboard)
    return app


def _no_database() -> Response:
    return JSONResponse({"status": "database unavailable"}, HTTPStatus.SERVICE_UNAVAILABLE)
