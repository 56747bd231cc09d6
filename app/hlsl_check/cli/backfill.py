"""Fill in the served dashboard's history from a checkout's commits.

It takes the settings of `serve`, and may run beside it. The repository must have been scanned.

examples:
  hlsl-check backfill llvm/llvm-project --repo ../llvm-project
  hlsl-check backfill llvm/llvm-project --since 2025-01-01
"""

import argparse
import os
from contextlib import closing
from pathlib import Path

from hlsl_check.cli import options
from hlsl_check.cli.history import BEFORE_HLSL, day, read_history
from hlsl_check.errors import InputError
from hlsl_check.git import run_git
from hlsl_check.history.entries import Entry
from hlsl_check.plurals import plural
from hlsl_check.server.settings import Settings
from hlsl_check.store import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="OWNER/NAME", help="a repository that has the App")
    options.add_repo_option(parser)
    parser.add_argument(
        "--since", type=day, default=BEFORE_HLSL, metavar="DAY", help="default: %(default)s"
    )


def run(arguments: argparse.Namespace) -> int:
    root = options.require_checkout(arguments.repo).root
    with closing(Store.open(Settings.read(os.environ).database_url)) as store:
        installed = store.repositories.installed(include_private=True)
        ids = {repository.full_name.lower(): repository.id for repository in installed}
        repository_id = ids.get(arguments.name.lower())
        if repository_id is None:
            raise InputError(f"the App is not installed on {arguments.name}")
        stored = store.scans.history(repository_id)
        if not stored:
            raise InputError(f"{arguments.name} has not been scanned yet; let `serve` run first")
        # Ending at a scanned commit keeps other branches and other repositories out.
        last = _newest_held(root, stored)
        if last is None:
            raise InputError(f"{root} has no scanned commit of {arguments.name}; fetch it first")
        filled = read_history(root, arguments.since, last.commit.sha)
        store.scans.back_fill(repository_id, filled, last)
        print(f"The history has {plural(len(store.scans.history(repository_id)), 'point')}.")
    return 0


def _newest_held(root: Path, entries: list[Entry]) -> Entry | None:
    shas = "".join(f"{entry.commit.sha}\n" for entry in entries).encode()
    kinds = run_git(root, "cat-file", "--batch-check=%(objecttype)", stdin=shas).splitlines()
    held = [entry for entry, kind in zip(entries, kinds, strict=True) if kind == b"commit"]
    return held[-1] if held else None
