"""The dashboard as a folder of files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.exports import grid_csv, methods_csv, progress_badge
from hlsl_check.dashboard.links import StaticLinks, file_names, folder_of
from hlsl_check.dashboard.output import replace_output
from hlsl_check.dashboard.pages import Frame, Pages, static_files
from hlsl_check.report.json import as_json
from hlsl_check.rules import all_rules


def write_site(board: Board, folder: Path) -> None:
    replace_output(folder, {path: _encoded(content) for path, content in _files(board)})


def _files(board: Board) -> Iterator[tuple[str, str | bytes]]:
    methods = {name: board.in_full(row) for name, row in board.method_rows.items()}
    rows = {**board.rows, **methods}
    links = StaticLinks(function_files=file_names(rows))
    top = Pages(board, Frame(links))
    nested = Pages(board, Frame(replace(links, depth=1)))
    yield "index.html", top.overview()
    yield "methods.html", top.methods()
    yield "audit.html", top.audit()
    yield "rules.html", top.rules()
    for name, row in rows.items():
        yield f"{folder_of(name)}/{links.function_files[name]}.html", nested.function(row)
    for rule in all_rules().values():
        yield f"rules/{rule.id}.html", nested.rule(rule)
    yield "functions.csv", grid_csv(board)
    yield "methods.csv", methods_csv(board)
    yield "badge.svg", progress_badge(board)
    if board.snapshot:
        measured = tuple(row.progress for row in methods.values() if row.progress)
        review = replace(board.snapshot.review, methods=measured)
        if board.has_uncommitted_changes:
            review = replace(review, notes=(*review.notes, "This includes uncommitted changes."))
        yield "audit.json", as_json(review)
    for name, content in static_files().items():
        yield f"static/{name}", content


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
