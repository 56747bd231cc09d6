"""Write a checkout's dashboard as a static site, which works from disk and from any web server.

examples:
  hlsl-check dashboard --repo ../llvm-project --out site
  hlsl-check dashboard --out site --history 2025-01-01
"""

import argparse
from pathlib import Path

from hlsl_check.cli import options
from hlsl_check.cli.history import add_history_option, read_history
from hlsl_check.cli.terminal import working
from hlsl_check.dashboard.checkout import checkout_board
from hlsl_check.dashboard.site import write_site


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_repo_option(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="write there")
    add_history_option(parser)


def run(arguments: argparse.Namespace) -> int:
    root = options.require_checkout(arguments.repo).root
    history = read_history(root, arguments.history) if arguments.history else ()
    with working("Writing the dashboard"):
        write_site(checkout_board(root, history), arguments.out)
    print(arguments.out / "index.html")
    return 0
