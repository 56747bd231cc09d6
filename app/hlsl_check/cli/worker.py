"""Do the GitHub App's jobs without taking webhooks. Any number of workers and servers can
share one PostgreSQL database, or one SQLite file on one machine.

It takes the same HLSL_CHECK_* variables as `serve`.

examples:
  hlsl-check worker
  hlsl-check worker --jobs 8 --metrics-port 9100
"""

import argparse
import logging
import time

from prometheus_client import start_http_server

from hlsl_check.cli.service import add_service_options, listening, port_number, running_service

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_service_options(parser, fewest_jobs=1)
    parser.add_argument(
        "--metrics-port", type=port_number, metavar="PORT", help="serve Prometheus metrics there"
    )


def run(arguments: argparse.Namespace) -> int:
    with running_service(arguments.jobs) as service:
        if arguments.metrics_port is not None:
            with listening(arguments.host, arguments.metrics_port):
                registry = service.metrics.registry(include_private=True)
                server, _ = start_http_server(arguments.metrics_port, arguments.host, registry)
            log.info("serving metrics", extra={"port": server.server_port})
        if service.credentials is None:
            log.warning("waiting for set-up: `hlsl-check serve` prints its link")
        while True:
            time.sleep(60)  # Unlike a wait on an event, Ctrl-C interrupts this on Windows.
    return 0
