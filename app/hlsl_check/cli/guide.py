"""Plan what is left of an HLSL function in a checkout. With no name, suggest one to do next.

examples:
  hlsl-check guide InstanceIndex
  hlsl-check guide WaveActiveProduct --repo ../llvm-project --format markdown
  hlsl-check guide WaveActiveSum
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
from hlsl_check.report.guide import guide_markdown, guide_text, ranking_markdown, ranking_text
from hlsl_check.review import status

MAX_SUGGESTED = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="an HLSL function")
    options.add_repo_option(parser)
    options.add_issue_option(parser)
    add_format_option(parser, PROGRESS_FORMATS)


def run(arguments: argparse.Namespace) -> int:
    checkout = options.require_checkout(arguments.repo)
    with working("Following the functions"):
        analysis = Analysis(checkout, options.load_checklists(arguments.issue))
        name = None if arguments.name is None else str(analysis.tracer.resolve(arguments.name)[0])
        config = options.config_for_progress(checkout)
        progress = status(analysis, config=config, steps_only=True).intrinsics
        plans = guides(analysis, progress, with_overloads=[name] if name else [])
    if name:
        print(_guide(plans[name], arguments.format))
    else:
        print(_ranking(next_functions(plans.values())[:MAX_SUGGESTED], arguments.format))
    return 0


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
