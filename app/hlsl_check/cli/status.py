"""Show how far HLSL functions and methods are in a checkout: all in brief, or those named.

examples:
  hlsl-check status
  hlsl-check status firstbitlow WaveActiveSum
  hlsl-check status Texture2D::Sample
  hlsl-check status Texture2D GetDimensions
  hlsl-check status --unfinished --stage compute --up-to-sm 6.6
  hlsl-check status --repo ../llvm-project --format json
"""

import argparse
import re

from hlsl_check.analysis import Analysis
from hlsl_check.cli import options
from hlsl_check.cli.output import PROGRESS_FORMATS, add_format_option, render
from hlsl_check.cli.terminal import working
from hlsl_check.reference.functions import all_stages
from hlsl_check.reference.model import ShaderModel
from hlsl_check.review import status
from hlsl_check.selection import Selection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="a function, Type::Method, or a type or a method for all that match",
    )
    parser.add_argument("--unfinished", action="store_true", help="only those with a step left")
    parser.add_argument(
        "--up-to-sm",
        type=_shader_model,
        metavar="6.N",
        help="only those that this shader model has",
    )
    parser.add_argument(
        "--stage",
        type=str.lower,
        choices=all_stages(),
        metavar="STAGE",
        help=f"only those that this stage may call: {', '.join(all_stages())}",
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
        selection = Selection(arguments.up_to_sm, arguments.stage, arguments.unfinished)
        result = status(
            analysis, arguments.names, config, steps_only=steps_only, selection=selection
        )
    if result.is_empty and arguments.format != "json":
        print("No function or method passes these filters.")
    else:
        print(render(result, arguments.format, checkout, detailed=bool(arguments.names)))
    return 0


def _shader_model(text: str) -> ShaderModel:
    """Numbers, so that 6.10 comes after 6.9."""
    if found := re.fullmatch(r"6[._]([0-9]{1,2})", text):
        return 6, int(found[1])
    raise argparse.ArgumentTypeError(f"{text!r} is not a shader model such as 6.6")
