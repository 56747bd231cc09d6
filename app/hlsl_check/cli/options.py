"""Options that several commands take."""

import argparse
from pathlib import Path

from hlsl_check.errors import InputError
from hlsl_check.source.checkout import CheckoutTree, find_checkout


def add_repo_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--repo",
        type=Path,
        metavar="DIR",
        help="an llvm-project checkout (default: the one around the current folder)",
    )


def optional_checkout(folder: Path | None) -> CheckoutTree | None:
    if folder is not None and not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    return find_checkout(folder or Path.cwd())


def require_checkout(folder: Path | None) -> CheckoutTree:
    checkout = optional_checkout(folder)
    if checkout is None:
        place = folder or "the current folder"
        raise InputError(f"{place} is not in an llvm-project checkout; name one with --repo")
    return checkout
