"""Plan what is left of an HLSL function or method. With no name, suggest a function to do next.

examples:
  hlsl-check guide InstanceIndex
  hlsl-check guide WaveActiveProduct --repo ../llvm-project --format markdown
  hlsl-check guide WaveActiveSum
  hlsl-check guide Texture3D::Sample
  hlsl-check guide
"""

import argparse
import json
from dataclasses import asdict

from hlsl_check.analysis import Analysis
from hlsl_check.cli import options
from hlsl_check.cli.output import PROGRESS_FORMATS, add_format_option
from hlsl_check.cli.terminal import wants_colour, working
from hlsl_check.guide.model import Guide
from hlsl_check.guide.plan import guides
from hlsl_check.guide.ranking import next_functions
from hlsl_check.report.colour import ansi_colour, no_colour
from hlsl_check.report.guide import (
    guide_markdown,
    guide_text,
    matches_markdown,
    matches_text,
    ranking_markdown,
    ranking_text,
)
from hlsl_check.review import status
from hlsl_check.trace.subject import Subject

MAX_SUGGESTED = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        metavar="NAME",
        help="a function, Type::Method, or a type or a method to list those that match",
    )
    options.add_repo_option(parser)
    options.add_issue_option(parser)
    add_format_option(parser, PROGRESS_FORMATS)


def run(arguments: argparse.Namespace) -> int:
    checkout = options.require_checkout(arguments.repo)
    with working("Following the functions"):
        analysis = Analysis(checkout, options.load_checklists(arguments.issue))
        meant = [] if arguments.name is None else analysis.tracer.resolve(arguments.name)
        names = list(map(str, meant))
        config = options.config_for_progress(checkout)
        review = status(
            analysis, [*_possible_siblings(analysis, meant), *names], config, steps_only=True
        )
        plans = guides(analysis, review.all_progress, with_overloads=names)
    if len(names) == 1:
        print(_guide(plans[names[0]], arguments.format))
    elif names:
        print(_matches([plans[name] for name in names], arguments.format))
    else:
        print(_ranking(next_functions(plans.values())[:MAX_SUGGESTED], arguments.format))
    return 0


def _possible_siblings(analysis: Analysis, meant: list[Subject]) -> list[str]:
    """Functions for a function or the ranking, and declared methods for a method."""
    names: list[str] = []
    if any(each.is_method for each in meant):
        names += analysis.source.methods.overloads
    if not meant or not all(each.is_method for each in meant):
        names += [chain.name for chain in analysis.tracer.all_chains()]
    return names


def _matches(matches: list[Guide], format: str) -> str:
    if format == "json":
        return json.dumps({"matches": list(map(asdict, matches))}, indent=2)
    return matches_markdown(matches) if format == "markdown" else matches_text(matches)


def _guide(guide: Guide, format: str) -> str:
    if format == "json":
        return json.dumps(asdict(guide), indent=2)
    if format == "markdown":
        return guide_markdown(guide)
    return guide_text(guide, ansi_colour if wants_colour() else no_colour)


def _ranking(ranked: list[Guide], format: str) -> str:
    if format == "json":
        return json.dumps({"next": list(map(asdict, ranked))}, indent=2)
    return ranking_markdown(ranked) if format == "markdown" else ranking_text(ranked)
