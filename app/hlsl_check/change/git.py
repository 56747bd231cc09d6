"""The work in a checkout, as a change."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hlsl_check.change.commits import describe
from hlsl_check.change.diff import parse_diff
from hlsl_check.change.hunks import file_change_between
from hlsl_check.change.model import Change
from hlsl_check.errors import InputError
from hlsl_check.git import run_git
from hlsl_check.source.checkout import CheckoutTree

_MAIN_BRANCHES = (
    "refs/remotes/*/main",
    "refs/remotes/*/master",
    "refs/heads/main",
    "refs/heads/master",
)
# Unlike `git diff`, this heeds none of the user's settings for prefixes, colour and diff tools.
_DIFF = ("diff-index", "--patch", "--find-renames", "--relative")
_UNTRACKED = ("ls-files", "-z", "--others", "--exclude-standard")
_MESSAGES = ("log", "-z", "--reverse", "--no-merges", "--no-show-signature", "--encoding=UTF-8")
MAX_MESSAGES = 250


def working_change(checkout: CheckoutTree, base: str | None, paths: Sequence[str]) -> Change:
    """From the merge base to the working tree, untracked files included, below those paths."""
    root = checkout.root
    # Both commands read the whole index, which takes a while in LLVM.
    with ThreadPoolExecutor() as pool:
        untracked = pool.submit(run_git, root, *_UNTRACKED, "--", *paths)
        start = _merge_base(root, base)
        log = pool.submit(
            run_git, root, *_MESSAGES, f"-{MAX_MESSAGES}", "--format=%B", f"{start}..HEAD", "--"
        )
        diff = run_git(root, *_DIFF, start, "--", *paths)
    files = dict(parse_diff(diff).files) if diff else {}
    for path, text in checkout.read(_entries(untracked.result())).items():
        # Like git, show no lines of a binary file.
        files[path] = file_change_between(path, None, "" if "\0" in text else text)
    return Change(files, *describe(_entries(log.result())))


def _entries(output: bytes) -> list[str]:
    return output.decode(errors="replace").split("\0")[:-1]


def _merge_base(root: Path, base: str | None) -> str:
    bases = [base] if base else _main_branches(root)
    try:
        # Given several, git answers with the nearest, so a fork's stale main does no harm.
        return run_git(root, "merge-base", "--end-of-options", "HEAD", *bases).decode().strip()
    except InputError as error:
        raise InputError(f"HEAD has no merge base with {' or '.join(bases)}: {error}") from None


def _main_branches(root: Path) -> list[str]:
    listing = run_git(root, "for-each-ref", "--format=%(HEAD)%(refname)", *_MAIN_BRANCHES)
    branches = listing.decode(errors="replace").splitlines()
    if not branches:
        raise InputError("the checkout has no main branch to compare with; name one with --base")
    # Commits made on main itself count as work if a remote's main lacks them.
    return [branch[1:] for branch in branches if not branch.startswith("*")] or ["HEAD"]
