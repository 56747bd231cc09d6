"""The HTTP routes, put together."""

import logging
from http import HTTPStatus

from fastapi import FastAPI
from fastapi.responses import JSONResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from hlsl_check.server.service import Service
from hlsl_check.server.setup import Setup
from hlsl_check.server.webhook import Webhook

log = logging.getLogger(__name__)


def create_app(service: Service, setup: Setup) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(title="hlsl-check", docs_url=None, redoc_url=None, openapi_url=None)
    # A plain route, and the first: it needs none of FastAPI's work on parameters.
    app.add_route("/webhook", Webhook(service).receive, methods=["POST"], include_in_schema=False)
    app.include_router(setup.router)

    @app.get("/healthz", include_in_schema=False)
    def health() -> Response:
        with service.store.database.read() as connection:
            connection.execute(select(1))
        return JSONResponse({"status": "ok", "set_up": service.credentials is not None})

    @app.get("/metrics", include_in_schema=False)
    def metrics() -> Response:
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @app.exception_handler(SQLAlchemyError)
    def database_unavailable(_request: object, error: SQLAlchemyError) -> Response:
        log.error("could not use the database", exc_info=error)
        return JSONResponse({"status": "database unavailable"}, HTTPStatus.SERVICE_UNAVAILABLE)

    return app
