"""Plan what is left of an HLSL function or method. With no name, suggest a function to do next.

examples:
  hlsl-check guide InstanceIndex
  hlsl-check guide WaveActiveBitOr --apply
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
from hlsl_check.config import Config
from hlsl_check.errors import InputError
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
from hlsl_check.source.checkout import CheckoutTree
from hlsl_check.source.files import Relative
from hlsl_check.trace.subject import Subject

MAX_SUGGESTED = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        metavar="NAME",
        help="a function, Type::Method, or a type or a method to list those that match",
    )
    parser.add_argument(
        "--apply",
        action="store_true",
        help="write the function's tables and its DirectX test into the checkout",
    )
    options.add_repo_option(parser)
    options.add_issue_option(parser)
    add_format_option(parser, PROGRESS_FORMATS)


def run(arguments: argparse.Namespace) -> int:
    checkout = options.require_checkout(arguments.repo)
    analysis = Analysis(checkout, options.load_checklists(arguments.issue))
    config = options.config_for_progress(checkout)
    if arguments.apply:
        return _apply(checkout, analysis, config, arguments)
    with working("Following the functions"):
        meant = [] if arguments.name is None else analysis.tracer.resolve(arguments.name)
        plans = _plans(analysis, meant, config)
    names = list(map(str, meant))
    if len(names) == 1:
        print(_guide(plans[names[0]], arguments.format))
    elif names:
        print(_matches([plans[name] for name in names], arguments.format))
    else:
        print(_ranking(next_functions(plans.values())[:MAX_SUGGESTED], arguments.format))
    return 0


def _apply(
    checkout: CheckoutTree, analysis: Analysis, config: Config, arguments: argparse.Namespace
) -> int:
    from hlsl_check.change.fix import write_edits
    from hlsl_check.guide.apply.plan import plan_application
    from hlsl_check.report.applied import applied_markdown, applied_text

    if arguments.name is None:
        raise InputError("--apply needs the name of a function")
    with working("Writing the function"):
        subject = analysis.tracer.resolve(arguments.name)[0]
        application = plan_application(analysis, subject)
        for path, _ in application.written:
            if not (checkout.locate(path) or checkout.locate_new(path)):
                raise InputError(f"{path} is in the way: it is not a file within the checkout")
        changed = write_edits(checkout, application.edits)
        relative = Relative(analysis.source.files, changed)
        after = Analysis(checkout, [*analysis.checklists.values()], relative=relative)
        left = _plans(after, [subject], config)[str(subject)]
    if arguments.format == "json":
        written = [each._asdict() for each in application.written]
        skipped = [each._asdict() for each in application.skipped]
        print(json.dumps({"written": written, "skipped": skipped, "left": asdict(left)}, indent=2))
        return 0
    if arguments.format == "markdown":
        print(applied_markdown(application))
    else:
        print(applied_text(application, ansi_colour if wants_colour() else no_colour))
    print(f"\n{_guide(left, arguments.format)}")
    return 0


def _plans(analysis: Analysis, meant: list[Subject], config: Config) -> dict[str, Guide]:
    names = list(map(str, meant))
    subjects = [*_possible_siblings(analysis, meant), *names]
    review = status(analysis, subjects, config, steps_only=True)
    return guides(analysis, review.all_progress, with_overloads=names, only=names)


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
