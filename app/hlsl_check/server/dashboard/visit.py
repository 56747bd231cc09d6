"""What one request may see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Annotated, Protocol

from fastapi import Depends, HTTPException, Query, Request

from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.links import Address, Links
from hlsl_check.dashboard.pages import Frame, Pages, RuleOutcomes
from hlsl_check.dashboard.rows import Pull, Row
from hlsl_check.report.method_names import is_method


@dataclass(frozen=True)
class View:
    """One repository. What few pages need is only read when it is called for."""

    board: Board
    # The merged and the closed ones of a function.
    finished_pulls: Callable[[str], Sequence[Pull]] = lambda _function: ()
    rule_outcomes: Callable[[], RuleOutcomes | None] = lambda: None


class Source(Protocol):
    def frame(self, request: Request) -> Frame:
        """It lists the repositories that the visitor may see, the default one first."""

    def view(self, request: Request, repository: str | None) -> View | None:
        """Of the default repository if none is named. None if the visitor has no such one."""


@dataclass(frozen=True)
class Visit:
    view: View
    frame: Frame

    @property
    def board(self) -> Board:
        return self.view.board

    @property
    def pages(self) -> Pages:
        return Pages(self.board, self.frame)

    def row(self, name: str) -> Row:
        """A function or a method, in any letter case."""
        rows = self.board.rows_beside(name)
        row = rows.get(name) or {each.lower(): row for each, row in rows.items()}.get(name.lower())
        if row is None:
            kind = "method" if is_method(name) else "function"
            raise HTTPException(HTTPStatus.NOT_FOUND, f"There is no such {kind}.")
        return self.board.in_full(row)


def frame_for(request: Request, repository: str | None = None) -> Frame:
    source: Source = request.app.state.source
    frame = source.frame(request)
    named = repository if len(frame.repositories) > 1 else None
    return replace(frame, links=links_for(request, named))


def links_for(request: Request, repository: str | None = None) -> Links:
    path = request.scope["raw_path"].decode(errors="replace").removeprefix("/")
    if path == "sign-in":
        here = request.query_params.get("next", "")
    else:
        here = f"{path}?{request.query_params}"
    return Links(path.count("/"), repository, Address.parse(here))


def _visit(
    request: Request,
    repo: Annotated[
        str | None, Query(description="`owner/name`. The default is the first of the repositories.")
    ] = None,
) -> Visit:
    source: Source = request.app.state.source
    view = source.view(request, repo)
    if view is None:
        # The same for one that is private as for one that does not exist.
        raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such repository to show.")
    origin = view.board.origin
    return Visit(view, frame_for(request, origin.name if origin else None))


Visitor = Annotated[Visit, Depends(_visit)]
