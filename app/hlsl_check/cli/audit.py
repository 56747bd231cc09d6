"""Run every rule over a whole checkout, not only over what has changed.

examples:
  hlsl-check audit
  hlsl-check audit --nits
  hlsl-check audit --repo ../llvm-project --format sarif > audit.sarif
"""

import argparse

from hlsl_check.analysis import Analysis
from hlsl_check.cli import options
from hlsl_check.cli.output import FINDING_FORMATS, add_format_option, render
from hlsl_check.cli.terminal import working
from hlsl_check.review import audit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_repo_option(parser)
    options.add_config_option(parser)
    add_format_option(parser, FINDING_FORMATS)
    parser.add_argument(
        "--nits", action="store_true", help="list the nits too; JSON and SARIF always have them"
    )


def run(arguments: argparse.Namespace) -> int:
    checkout = options.require_checkout(arguments.repo)
    with working("Auditing"):
        config = options.load_config(checkout, arguments.config)
        result = audit(Analysis(checkout), config, steps_only=arguments.format != "json")
    print(render(result, arguments.format, checkout, lists_nits=arguments.nits))
    return int(result.has_errors)
