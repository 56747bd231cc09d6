"""What `serve` and `worker` share."""

import argparse
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hlsl_check.errors import InputError
from hlsl_check.server.logs import configure_logging
from hlsl_check.server.service import Service
from hlsl_check.server.settings import Settings


def add_service_options(parser: argparse.ArgumentParser, fewest_jobs: int) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="listen there (default: %(default)s)")
    parser.add_argument(
        "--jobs",
        type=int,
        choices=range(fewest_jobs, 13),
        default=4,
        metavar="N",
        help=f"run up to N jobs at once, from {fewest_jobs} to 12 (default: %(default)s)",
    )


def port_number(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


@contextmanager
def listening(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    except TypeError, UnicodeError:  # How `socket` refuses a name that it cannot encode.
        raise InputError(f"cannot listen on {host}: it is no host name") from None


@contextmanager
def running_service(jobs: int) -> Iterator[Service]:
    """Until the block ends, or the process is asked to stop, which is no error."""
    configure_logging()
    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    service = Service(Settings.read(os.environ), jobs)
    try:
        with suppress(KeyboardInterrupt):
            service.start()
            yield service
    finally:
        service.stop()
