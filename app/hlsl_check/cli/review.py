"""Review a change that implements HLSL functions, or methods of the built-in types.

With no DIFF, the change is everything from the merge base to the working tree, untracked files
included. With a diff, the checkout may hold the change already or not. With a diff and no
checkout, steps that the diff does not show are unknown.

examples:
  hlsl-check review
  hlsl-check review --base upstream/main --fix
  hlsl-check review change.diff --repo ../llvm-project --issue issue.md
  git show | hlsl-check review - --format json
  hlsl-check review https://github.com/llvm/llvm-project/pull/111082
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from hlsl_check.change.compose import compose
from hlsl_check.change.diff import MAX_DIFF_BYTES, parse_diff
from hlsl_check.change.git import WorkingChange, working_change
from hlsl_check.change.model import Change
from hlsl_check.change.overlay import lay_over, tree_of_diff
from hlsl_check.cli import options
from hlsl_check.cli.output import FINDING_FORMATS, add_format_option, render
from hlsl_check.cli.terminal import say, working
from hlsl_check.errors import InputError
from hlsl_check.model import Review
from hlsl_check.report.escape import printable
from hlsl_check.report.inline import Link, links_below
from hlsl_check.report.summary import count_findings
from hlsl_check.source.checkout import CheckoutTree
from hlsl_check.source.layout import layout
from hlsl_check.source.tree import MemoryTree, Tree

DIFF_ALONE = "There is no llvm-project checkout here, so only what the diff shows was checked."
BASE_IS_HEAD = "Compared with {}, which is HEAD itself. To review earlier commits, use --base."
CONFLICTED = (
    "`{}` has unresolved conflicts. Their lines are not reviewed, and `--fix` skips the file."
)
# A suggestion that overlaps another waits for the next pass.
MAX_FIX_PASSES = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        metavar="DIFF | - | PR_URL",
        help="a diff or patch series, standard input, or a pull request on GitHub",
    )
    options.add_repo_option(parser)
    parser.add_argument(
        "--base",
        metavar="REF",
        help="with no diff (default: the nearest main that does not hold the work)",
    )
    options.add_issue_option(parser)
    options.add_config_option(parser)
    add_format_option(parser, FINDING_FORMATS)
    parser.add_argument("--fix", action="store_true", help="apply the suggestions to the checkout")
    parser.add_argument(
        "--summary", type=Path, metavar="FILE", help="also append the review to FILE as Markdown"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.source and arguments.base:
        raise InputError("--base is for a review without a diff; a diff has its own base")
    if arguments.source and options.is_url(arguments.source):
        return _review_pull_request(arguments)
    return _review_locally(arguments)


def _review_locally(arguments: argparse.Namespace) -> int:
    find = options.optional_checkout if arguments.source else options.require_checkout
    checkout = find(arguments.repo)
    config = options.load_config(checkout, arguments.config)
    checklists = options.load_checklists(arguments.issue)
    diff = _read_diff(arguments.source) if arguments.source else b""
    with working("Reviewing"), ThreadPoolExecutor() as pool:
        # Git takes a while in LLVM, so it works while the review's modules load.
        reading = pool.submit(_change_and_head, arguments, diff, checkout)
        from hlsl_check.review import review

        change, tree = reading.result()
        result = review(change, tree, checklists, config)
    conflicted: Sequence[str] = ()
    if isinstance(change, WorkingChange):
        _name_the_base(change, result, arguments)
        conflicted = change.conflicted
    if arguments.fix:
        if not isinstance(tree, CheckoutTree):
            raise InputError("--fix needs a checkout that holds the change; apply the diff first")
        review_again = partial(review, tree=tree, checklists=checklists, config=config)
        result = _fix(tree, change, result, review_again, conflicted)
    notes = [CONFLICTED.format(path) for path in conflicted] if checkout else [DIFF_ALONE]
    return _report(arguments, replace(result, notes=(*result.notes, *notes)), tree)


def _name_the_base(change: WorkingChange, result: Review, arguments: argparse.Namespace) -> None:
    line = f"Compared with {change.base}."
    if change.is_base_head and result.is_empty and not arguments.base:
        line = BASE_IS_HEAD.format(change.base)
    if arguments.format == "text":
        print(printable(line), end="\n\n")
    else:
        say(line)


def _read_diff(source: str) -> bytes:
    # One byte more than the limit is enough to refuse it.
    if source == "-":
        return sys.stdin.buffer.read(MAX_DIFF_BYTES + 1)
    with open(source, "rb") as file:
        return file.read(MAX_DIFF_BYTES + 1)


def _change_and_head(
    arguments: argparse.Namespace, diff: bytes, checkout: CheckoutTree | None
) -> tuple[Change, Tree]:
    if checkout and not arguments.source:
        folders = [*layout().source_folders, *layout().folders]
        return working_change(checkout, arguments.base, folders), checkout
    change = parse_diff(diff)
    return lay_over(change, checkout) if checkout else (change, tree_of_diff(change))


def _fix(
    checkout: CheckoutTree,
    change: Change,
    result: Review,
    review_again: Callable[[Change], Review],
    conflicted: Sequence[str],
) -> Review:
    """Returns what is left afterwards."""
    from hlsl_check.change.fix import write_edits

    for _ in range(MAX_FIX_PASSES):
        fixes = [finding.edits for finding in result.findings]
        possible = [fix for fix in fixes if not any(edit.path in conflicted for edit in fix)]
        written = write_edits(checkout, [edit for fix in possible for edit in fix])
        if not written:
            break
        change = replace(change, files=compose(change.files, written))
        before, result = result, review_again(change)
        left = {finding.identity for finding in result.findings}
        fixed = [finding for finding in before.findings if finding.identity not in left]
        say(f"Fixed {count_findings(fixed)} in {', '.join(written)}")
    return result


def _review_pull_request(arguments: argparse.Namespace) -> int:
    from hlsl_check.github.public import open_pull_request
    from hlsl_check.review import review

    if arguments.fix:
        raise InputError("--fix needs a checkout; check the pull request out and review that")
    checklists = options.load_checklists(arguments.issue)
    result = Review()
    tree: Tree = MemoryTree({})
    notes: Sequence[str] = ()
    with ExitStack() as stack:
        with working("Reading the pull request"):
            pull = stack.enter_context(open_pull_request(arguments.source))
            if checklists or pull.may_concern_hlsl:
                file = arguments.config
                config, notes = (options.load_config(None, file), ()) if file else pull.config
                change, tree = pull.change, pull.tree
                result = review(change, tree, [*checklists, *pull.checklists], config)
            result = replace(result, notes=(*pull.notes, *notes, *result.notes))
        return _report(arguments, result, tree, links_below(pull.blob_url))


def _report(
    arguments: argparse.Namespace, result: Review, tree: Tree, link: Link | None = None
) -> int:
    if arguments.summary:
        with arguments.summary.open("a", encoding="utf-8") as file:
            print(render(result, "markdown", tree, link), file=file)
    print(render(result, arguments.format, tree, link))
    return int(result.has_errors)
