"""What the commands that read a checkout's history share."""

import argparse
from datetime import date
from pathlib import Path

from hlsl_check.cli.terminal import working
from hlsl_check.dashboard.backfill import CheckoutHistory
from hlsl_check.history.entries import Entry

# Clang had no HLSL before this, and no commit before it needs tracing.
BEFORE_HLSL = date(2022, 3, 1)


def add_history_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--history",
        nargs="?",
        const=BEFORE_HLSL,
        type=day,
        metavar="SINCE",
        help="chart the checkout's commits, or those since a day; each takes about half a second",
    )


def day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a day such as 2025-01-31") from None


def read_history(root: Path, since: date, tip: str = "HEAD") -> list[Entry]:
    return trace_history(CheckoutHistory(root, since), tip)


def trace_history(history: CheckoutHistory, tip: str = "HEAD") -> list[Entry]:
    commits = history.commits(tip)
    with working(f"Tracing {len(commits):,} commits"):
        return history.entries(commits)
