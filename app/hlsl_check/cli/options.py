"""Options that several commands take."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from hlsl_check.checklist.model import Checklist
from hlsl_check.cli.terminal import say
from hlsl_check.config import CONFIG_PATH, Config, parse_config
from hlsl_check.encoding import decode_saved
from hlsl_check.errors import InputError
from hlsl_check.source.checkout import MAX_FILE_BYTES, CheckoutTree, find_checkout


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


def add_config_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help=f"default: the checkout's {CONFIG_PATH}"
    )


def load_config(checkout: CheckoutTree | None, file: Path | None = None) -> Config:
    if file:
        return parse_config(_read_text(file), str(file))
    content = checkout and checkout.read_bytes(CONFIG_PATH)
    return parse_config(decode_saved(content)) if content else Config()


def config_for_progress(checkout: CheckoutTree) -> Config:
    """It says which findings are errors, and so which steps are wrong."""
    from hlsl_check.config_salvage import config_as_meant

    config, notes = config_as_meant(decode_saved(checkout.read_bytes(CONFIG_PATH) or b""))
    for note in notes:
        say(f"hlsl-check: {note}")
    return config


def add_issue_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--issue",
        action="append",
        default=[],
        metavar="FILE|URL",
        help="an issue that holds a function's checklist; may be repeated",
    )


def load_checklists(issues: Sequence[str]) -> list[Checklist]:
    return [_load_checklist(issue) for issue in issues]


def _load_checklist(issue: str) -> Checklist:
    if is_url(issue):
        from hlsl_check.github.public import read_checklist

        return read_checklist(issue)
    from hlsl_check.checklist.issue import parse_issue

    checklist = parse_issue(_read_text(Path(issue)))
    if checklist is None:
        raise InputError(f"{issue} is not the checklist of an HLSL function")
    return checklist


def is_url(argument: str) -> bool:
    return argument.lower().startswith(("https://", "http://"))


def _read_text(file: Path) -> str:
    with file.open("rb") as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{file} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    return decode_saved(content)
