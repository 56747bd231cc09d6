"""The command line. Each command is a module here, imported only when it is run.

A command's docstring is its `--help`. It has `add_arguments(parser)` and `run(arguments)`,
which returns the exit status.
"""

import argparse
import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from hlsl_check.cli.terminal import prepare_streams, say
from hlsl_check.errors import InputError

COMMANDS = {
    "review": "review a diff, a pull request or the work in a checkout",
    "status": "show how far each HLSL function and method is",
    "audit": "run every rule over a whole checkout",
    "guide": "plan the work that is left on one function",
    "rules": "list the rules, or explain one",
    "dashboard": "write the dashboard as a static site",
    "backfill": "fill in the served dashboard's history from a checkout",
    "serve": "run the GitHub App and the dashboard",
    "worker": "run one more worker for the GitHub App",
    "doctor": "check the GitHub App's set-up",
    "refresh": "regenerate the DXC and SPIR-V facts",
}

_BRIEF_COMMANDS = frozenset({"review", "status", "audit", "guide"})

EXAMPLES = """examples:
  hlsl-check review                 everything on this branch, committed or not
  hlsl-check review change.diff
  hlsl-check status firstbitlow
  hlsl-check review --help

exit status: 0 no error finding, 1 an error finding, 2 bad input or usage"""

BAD_INPUT = 2
INTERNAL_ERROR = 70
# As a shell reports the signals.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    if argv is None and _BRIEF_COMMANDS.intersection(sys.argv[1:2]):
        # They need nearly all that they allocate until they exit, so collecting is wasted time.
        gc.disable()
        atexit.register(gc.freeze)
    try:
        status = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except InputError as error:
        say(f"hlsl-check: {error}")
        return BAD_INPUT
    except OSError as error:
        if _is_closed_pipe(error):
            # Python flushes standard output once more when it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return PIPE_CLOSED
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        say(f"hlsl-check: {cause}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        # Python would exit with 1, which here means an error finding.
        sys.excepthook(*sys.exc_info())
        return INTERNAL_ERROR
    return status


def _is_closed_pipe(error: OSError) -> bool:
    code = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
    return error.errno in (errno.EPIPE, code) and not error.filename


def _run(argv: Sequence[str]) -> int:
    name = _overview().parse_args(argv[:1]).command
    command = import_module(f"{__name__}.{name}")
    parser = argparse.ArgumentParser(
        prog=f"hlsl-check {name}",
        description=command.__doc__,
        formatter_class=_help_formatter,
    )
    command.add_arguments(parser)
    status: int = command.run(parser.parse_intermixed_args(argv[1:]))
    return status


def _help_formatter(prog: str) -> argparse.HelpFormatter:
    # To ask the terminal for its width, argparse would import shutil in every run.
    return argparse.RawDescriptionHelpFormatter(prog, width=80)


def _overview() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="hlsl-check",
        usage="%(prog)s COMMAND ...",
        description="Reviews llvm-project changes that implement HLSL intrinsics."
        f"\n\ncommands:\n{commands}",
        epilog=EXAMPLES,
        formatter_class=_help_formatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of the above")
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version")
    return parser


class _ShowVersion(argparse.Action):
    """Unlike argparse's own action, this looks the version up only when it is asked for."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"hlsl-check {version('hlsl-check')}")
        parser.exit()
