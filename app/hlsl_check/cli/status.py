"""Show how far HLSL functions and methods are in a checkout: all in brief, or those named.

examples:
  hlsl-check status
  hlsl-check status firstbitlow WaveActiveSum
  hlsl-check status Texture2D::Sample
  hlsl-check status Texture2D GetDimensions
  hlsl-check status --repo ../llvm-project --format json
"""

import argparse

from hlsl_check.analysis import Analysis
from hlsl_check.cli import options
from hlsl_check.cli.output import PROGRESS_FORMATS, add_format_option, render
from hlsl_check.cli.terminal import working
from hlsl_check.review import status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="a function, Type::Method, or a type or a method for all that match",
    )
    options.add_repo_option(parser)
    options.add_issue_option(parser)
    add_format_option(parser, PROGRESS_FORMATS)


def run(arguments: argparse.Namespace) -> int:
    checkout = options.require_checkout(arguments.repo)
    with working("Following the functions"):
        analysis = Analysis(checkout, options.load_checklists(arguments.issue))
        config = options.config_for_progress(checkout)
        steps_only = not arguments.names and arguments.format != "json"
        result = status(analysis, arguments.names, config, steps_only=steps_only)
    print(render(result, arguments.format, checkout, detailed=bool(arguments.names)))
    return 0
