"""The dashboard as a folder of files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.exports import grid_csv, progress_badge
from hlsl_check.dashboard.links import StaticLinks, file_names
from hlsl_check.dashboard.pages import Frame, Pages, static_files
from hlsl_check.errors import InputError
from hlsl_check.report.json import as_json
from hlsl_check.rules import all_rules

# Lists what the last run wrote, which is all that the next may replace or remove.
MANIFEST = ".hlsl-check-files"


def write_site(board: Board, folder: Path) -> None:
    contents = {path: _encoded(content) for path, content in _files(board)}
    manifest = folder / MANIFEST
    ours = set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.exists() else set()
    for path in contents.keys() - ours:
        if (folder / path).exists():
            raise InputError(f"{folder / path} is not from an earlier run; name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for page in list(folder.glob("*/*.html")):
        if page.relative_to(folder).as_posix() in ours - contents.keys():
            page.unlink()
    # First, so that a run that is cut off leaves nothing that the next would refuse.
    manifest.write_text("".join(f"{path}\n" for path in contents), encoding="utf-8")
    for path, content in contents.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_bytes(content)


def _files(board: Board) -> Iterator[tuple[str, str | bytes]]:
    links = StaticLinks(function_files=file_names(board.rows))
    top = Pages(board, Frame(links))
    nested = Pages(board, Frame(replace(links, depth=1)))
    yield "index.html", top.overview()
    yield "audit.html", top.audit()
    yield "rules.html", top.rules()
    for row in board.rows.values():
        yield f"functions/{links.function_files[row.name]}.html", nested.function(row)
    for rule in all_rules().values():
        yield f"rules/{rule.id}.html", nested.rule(rule)
    yield "functions.csv", grid_csv(board)
    yield "badge.svg", progress_badge(board)
    if board.snapshot:
        yield "audit.json", as_json(board.snapshot.review)
    for name, content in static_files().items():
        yield f"static/{name}", content


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
