"""How the pages put values into words and HTML."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup

from hlsl_check.coverage.wording import cells_text
from hlsl_check.dashboard.rows import Facets, dotted
from hlsl_check.expected.overloads import Cell
from hlsl_check.history.shapes import Support
from hlsl_check.model import OverloadCell
from hlsl_check.reference.functions import all_stages, functions
from hlsl_check.reference.methods import methods
from hlsl_check.report.escape import printable

SUPPORT_MEANINGS = {support: support.replace("-", " ") for support in Support} | {
    Support.DECLARED: "declared, not all tested",
    Support.INCOMPLETE: "lacks a type or size",
}

_RAY_STAGES = ("raygeneration", "intersection", "anyhit", "closesthit", "miss", "callable")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^_]_)(?=[^_])|(?<=/)")


def prose(text: str) -> Markup:
    """Untrusted text in which only `code` spans mean something."""
    parts = re.split(r"`([^`]+)`", printable(text))
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(parts)
    )


@lru_cache(maxsize=4096)
def breakable(name: str) -> Markup:
    """A symbol or a path that may wrap between its words."""
    return Markup("<wbr>").join(_WORD_BREAK.split(printable(name)))


def markdown(text: str) -> Markup:
    """Only for our own text. The path in a code block's first line becomes its caption."""
    captioned = re.sub(r"(?m)^(```\S+) (\S+)$", r"`\2`\n\1", text)
    html = MarkdownIt("commonmark", {"html": False}).render(captioned)
    # A block that scrolls must be within the keyboard's reach.
    return Markup(html.replace("<pre>", '<pre tabindex="0">'))


def label(value: str) -> str:
    """`not started` for `not-started`."""
    return value.replace("-", " ")


def overloads_text(cells: Iterable[OverloadCell]) -> str:
    return cells_text(Cell(cell.element, cell.shape) for cell in cells)


def day(moment: datetime) -> str:
    moment = moment.astimezone(UTC)
    return f"{moment.day} {moment:%b %Y}"


def minute(moment: datetime) -> str:
    return f"{day(moment)}, {moment.astimezone(UTC):%H:%M} UTC"


def ago(moment: datetime, now: datetime) -> str:
    seconds = (now - moment).total_seconds()
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit} ago"
    return "just now"


@lru_cache(maxsize=1024)
def data_attributes(facets: Facets) -> Markup:
    return Markup(" ").join(Markup('data-{}="{}"').format(*facet) for facet in facets)


@cache
def all_shader_models() -> Sequence[str]:
    models = {each.shader_model for each in (*functions().values(), *methods().values())}
    return list(map(dotted, sorted(models)))


@cache
def stages_of(stages: tuple[str, ...]) -> Sequence[str]:
    return [stage for stage in all_stages() if stage in stages or not stages]


@cache
def brief_stages(stages: tuple[str, ...]) -> str:
    """Fit for a narrow column."""
    named = stages_of(stages)
    if named == all_stages():
        return "all"
    if len(named) == 1:
        return named[0]
    return f"{len(named)} {'ray ' if set(named) <= set(_RAY_STAGES) else ''}stages"
