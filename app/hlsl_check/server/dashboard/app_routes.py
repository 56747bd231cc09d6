"""The pages that only the GitHub App has."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse

from hlsl_check.server.dashboard.stored import StoredSource
from hlsl_check.server.dashboard.visit import Visitor
from hlsl_check.store.health import read_failures, read_health

pages = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)


def _source(request: Request) -> StoredSource:
    source: StoredSource = request.app.state.source
    return source


Stored = Annotated[StoredSource, Depends(_source)]


@pages.get("/pulls")
def pulls(visit: Visitor, before: int | None = None) -> str:
    return visit.pages.pulls(before)


@pages.get("/health")
def health(request: Request, visit: Visitor, source: Stored) -> str:
    store, include_private = source.store, visit.frame.is_signed_in
    visible = source.repositories(request)
    return visit.pages.render(
        "health",
        health=read_health(store.database, include_private=include_private),
        failures=read_failures(store.database, include_private=include_private),
        suspensions=store.app_state.suspensions(),
        webhook_failure=store.app_state.webhook_failure(),
        scans={one.full_name: store.scans.latest(one.id) for one in visible},
        not_llvm={one.full_name for one, known in visible.items() if known.is_llvm is False},
    )
