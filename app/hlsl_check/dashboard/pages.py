"""The pages. The server and the static site both render them here."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from typing import Any
from weakref import WeakKeyDictionary
from zlib import crc32

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hlsl_check.checklist.steps import Area, step_definitions
from hlsl_check.coverage.wording import PLURALS
from hlsl_check.dashboard import wording
from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.chart import draw_chart, draw_shapes, segments
from hlsl_check.dashboard.links import Links
from hlsl_check.dashboard.method_tables import method_tables
from hlsl_check.dashboard.overloads import boxes_of
from hlsl_check.dashboard.rows import Cells, Pull, Row, ShapeCells
from hlsl_check.history.shapes import LACKING, NEEDED, Support
from hlsl_check.history.status import Status
from hlsl_check.history.timeline import events_of
from hlsl_check.model import Severity, Shape, State
from hlsl_check.plurals import plural
from hlsl_check.reference.functions import all_stages
from hlsl_check.reference.methods import spirv_methods
from hlsl_check.report import overloads, summary
from hlsl_check.report.escape import printable
from hlsl_check.rules import Rule, all_rules

# `data:` is for the marks in the style sheet.
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'"
)

PULLS_A_PAGE = 50

# How often each outcome came about, by rule.
RuleOutcomes = Mapping[str, Counter[str]]

# By the overview's address, which the links in them depend on.
_GRID_ROWS: WeakKeyDictionary[Board, dict[str, Markup]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Frame:
    """What surrounds a page's content."""

    links: Links
    # Whether a server is behind the pages, and whether the GitHub App is behind that.
    is_served: bool = False
    is_app: bool = False
    # Whether the server has the App's credentials yet.
    is_set_up: bool = False
    # Those that the visitor may see.
    repositories: Sequence[str] = ()
    is_signed_in: bool = False
    now: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass(frozen=True)
class Pages:
    board: Board
    frame: Frame

    def overview(self) -> str:
        points = self.board.points
        chart = draw_chart(points, self.frame.now) if points else None
        shape_chart = draw_shapes(points, self.frame.now)
        return self.render("overview", chart=chart, shape_chart=shape_chart, rows=self._grid_rows())

    def _grid_rows(self) -> Markup:
        """They are half of the overview's work, and the same on each visit to a board."""
        rendered = _GRID_ROWS.setdefault(self.board, {})
        address = self.frame.links.page()
        if address not in rendered:
            rendered[address] = Markup(self.render("overview/rows"))
        return rendered[address]

    def methods(self) -> str:
        points = self.board.method_points
        return self.render(
            "methods",
            tables=method_tables(self.board.method_rows.values()),
            chart=draw_chart(points, self.frame.now) if points else None,
            latest=[point for point in reversed(points) if point.with_changed_steps],
        )

    def function(self, row: Row, finished: Sequence[Pull] = ()) -> str:
        """Or a method, whose row must be in full."""
        return self.render(
            "method" if row.is_method else "function",
            row=row,
            finished=finished,
            guide=self.board.guide_of(row.name),
            spirv=spirv_methods().get(row.name) if row.is_method else None,
            plans=self.board.overload_plans(row.name),
            findings=self.board.findings_of(row.name),
            events=events_of(row.name, self.board.history),
        )

    def pulls(self, before: int | None = None) -> str:
        pulls = [pull for pull in self.board.pulls if before is None or pull.number < before]
        return self.render("pulls", shown=pulls[:PULLS_A_PAGE], older=pulls[PULLS_A_PAGE:])

    def audit(self) -> str:
        by_rule = sorted(self.board.findings, key=lambda finding: finding.rule)
        groups = groupby(summary.by_severity(by_rule), lambda each: (each.severity, each.rule))
        return self.render("audit", groups=[(*key, list(group)) for key, group in groups])

    def rules(self, outcomes: RuleOutcomes | None = None) -> str:
        return self.render("rules", outcomes=outcomes)

    def rule(self, rule: Rule) -> str:
        return self.render("rule", rule=rule, findings=self.board.findings_by(rule))

    def render(self, page: str, /, **values: Any) -> str:
        template = _templates().get_template(f"{page}.html")
        board, frame = self.board, self.frame
        return template.render(values, page=page, board=board, frame=frame, links=frame.links)


@cache
def static_files() -> Mapping[str, bytes]:
    return {file.name: file.read_bytes() for file in (files(__package__) / "static").iterdir()}


def prepare_overview() -> None:
    """Compiles its templates and loads the catalogue, so that no visitor waits for that."""
    Pages(Board(), Frame(Links())).overview()
    for name in _templates().list_templates(filter_func=lambda name: name.startswith("overview")):
        _templates().get_template(name)


@lru_cache(maxsize=1024)
def _cells(cells: Cells | ShapeCells, kind: str) -> Markup:
    """Most of the grid is these, and most rows have the same ones as some other."""
    return Markup(_templates().get_template("overview/cells.html").render(cells=cells, kind=kind))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    filters = (
        *(wording.prose, wording.breakable, wording.markdown, wording.label),
        *(wording.day, wording.minute, wording.ago, wording.stages_of, wording.brief_stages),
        *(plural, summary.score, summary.count_findings, summary.by_severity),
        *(summary.suggestion_label, summary.is_in_deleted_file, printable, segments),
        *(boxes_of, wording.overloads_text, summary.standing, wording.data_attributes),
        *(overloads.remarks_on_status, overloads.remarks_on_change),
    )
    templates.filters.update({function.__name__: function for function in filters})
    templates.globals.update(
        Area=Area,
        Severity=Severity,
        Shape=Shape,
        State=State,
        Status=Status,
        Support=Support,
        LACKING=LACKING,
        NEEDED=NEEDED,
        plurals=PLURALS,
        meanings=wording.SUPPORT_MEANINGS,
        cells=_cells,
        steps=step_definitions(),
        rules=all_rules(),
        all_stages=all_stages(),
        all_shader_models=wording.all_shader_models(),
        policy=CONTENT_SECURITY_POLICY,
        # A browser may keep the files for long, as this changes with them.
        static_version=f"{crc32(b''.join(sorted(static_files().values()))):08x}",
    )
    return templates
