"""A review in the format that was asked for."""

import argparse
from collections.abc import Sequence

from hlsl_check.cli.terminal import wants_colour
from hlsl_check.model import Review
from hlsl_check.report.colour import ansi_colour, no_colour
from hlsl_check.report.inline import Link
from hlsl_check.report.text import as_text
from hlsl_check.rules import all_rules
from hlsl_check.source.tree import Sight, Tree

PROGRESS_FORMATS = ("text", "json", "markdown")
FINDING_FORMATS = (*PROGRESS_FORMATS, "sarif", "github")
# GitHub Actions takes a job summary of up to 1 MiB.
MAX_MARKDOWN_BYTES = 1_000_000


def add_format_option(parser: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    parser.add_argument("--format", choices=formats, default="text", help="default: text")


def render(
    review: Review,
    format: str,
    tree: Tree,
    link: Link | None = None,
    *,
    detailed: bool = False,
    lists_nits: bool = True,
) -> str:
    """JSON and SARIF are for programs, so they have every finding whatever `lists_nits` says."""
    match format:
        case "json":
            from hlsl_check.report.json import as_json

            return as_json(review)
        case "markdown":
            from hlsl_check.report.markdown import progress_comment

            return progress_comment(
                review,
                link=link,
                max_bytes=MAX_MARKDOWN_BYTES,
                detailed=detailed,
                lists_nits=lists_nits,
            )
        case "sarif":
            from hlsl_check.report.sarif import as_sarif

            whole = filter(Sight(tree).can_see, _paths_of_findings(review))
            return as_sarif(review, all_rules(), tree.read(list(whole)))
        case "github":
            from hlsl_check.report.annotations import as_annotations

            return as_annotations(review, lists_nits=lists_nits)
    sources = tree.read(_paths_of_findings(review))
    paint = ansi_colour if wants_colour() else no_colour
    return as_text(review, sources, paint, detailed=detailed, lists_nits=lists_nits)


def _paths_of_findings(review: Review) -> set[str]:
    return {finding.path for finding in review.findings if finding.path}
