"""Standard output and standard error, on any console or pipe."""

import io
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from hlsl_check.report.escape import printable

SECONDS_BEFORE_PROGRESS = 0.5


def prepare_streams() -> None:
    """Files and pipes get UTF-8, whatever the locale. A console keeps its own encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR"):
        return True
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()
    return True


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def working(activity: str) -> Iterator[None]:
    """On a terminal, show the activity and its running time once it has taken a while."""
    if not sys.stderr.isatty():
        yield
        return
    finished = threading.Event()
    ticker = threading.Thread(target=_tick, args=(activity, finished), daemon=True)
    ticker.start()
    try:
        yield
    finally:
        finished.set()
        ticker.join()


def _tick(activity: str, finished: threading.Event) -> None:
    started = time.monotonic()
    line = ""
    while not finished.wait(SECONDS_BEFORE_PROGRESS):
        line = f"{activity}... {time.monotonic() - started:.0f} s"
        print(f"\r{line}", end="", file=sys.stderr, flush=True)
    if line:
        print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
