"""The pages and files that every dashboard has."""

from http import HTTPStatus
from pathlib import PurePosixPath

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse

from hlsl_check.dashboard.exports import function_badge, grid_csv, methods_csv, progress_badge
from hlsl_check.dashboard.pages import static_files
from hlsl_check.rules import all_rules
from hlsl_check.server.dashboard.visit import Visitor

# Not from `mimetypes`, which on Windows repeats whatever the registry says.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

pages = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)
files = APIRouter()


class SvgResponse(Response):
    media_type = _MEDIA_TYPES[".svg"]


class CsvResponse(Response):
    media_type = "text/csv"


@pages.get("/")
def overview(visit: Visitor) -> str:
    return visit.pages.overview()


@pages.get("/methods")
def methods(visit: Visitor) -> str:
    return visit.pages.methods()


@pages.get("/methods/{name}")
@pages.get("/functions/{name}")
def function(visit: Visitor, name: str) -> str:
    row = visit.row(name)
    return visit.pages.function(row, visit.view.finished_pulls(row.name))


@pages.get("/audit")
def audit(visit: Visitor) -> str:
    return visit.pages.audit()


@pages.get("/rules")
def rules(visit: Visitor) -> str:
    return visit.pages.rules(visit.view.rule_outcomes())


@pages.get("/rules/{rule}")
def rule(visit: Visitor, rule: str) -> str:
    if rule not in all_rules():
        raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such rule.")
    return visit.pages.rule(all_rules()[rule])


@pages.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in static_files():
        raise HTTPException(HTTPStatus.NOT_FOUND)
    headers = {"Cache-Control": "public, max-age=604800"}
    media_type = _MEDIA_TYPES[PurePosixPath(name).suffix]
    return Response(static_files()[name], headers=headers, media_type=media_type)


@files.get("/functions.csv", response_class=CsvResponse)
def functions_csv(visit: Visitor) -> str:
    """The grid, with no cell that a spreadsheet would take for a formula."""
    return grid_csv(visit.board)


@files.get("/methods.csv", response_class=CsvResponse)
def every_method_csv(visit: Visitor) -> str:
    """The same for methods."""
    return methods_csv(visit.board)


@files.get("/badge.svg", response_class=SvgResponse)
def badge(visit: Visitor, function: str | None = None) -> str:
    """A badge with the number of complete functions, or the status of a function or method."""
    board = visit.board
    return function_badge(board, visit.row(function)) if function else progress_badge(board)
