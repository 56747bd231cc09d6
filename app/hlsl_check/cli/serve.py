"""Run the GitHub App: take webhooks at /webhook, review pull requests, and show the dashboard.

With no credentials it prints a link to a page that creates the App. With --repo it only shows
the dashboard of that checkout, as it is on each visit, and needs neither GitHub nor a database.

settings:
  HLSL_CHECK_DATA_DIR            the App's key and the SQLite file (default: ~/.hlsl-check)
  HLSL_CHECK_DATABASE_URL        sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME
  HLSL_CHECK_APP_ID, HLSL_CHECK_PRIVATE_KEY_FILE, HLSL_CHECK_WEBHOOK_SECRET
                                 for an App that you made yourself
  HLSL_CHECK_DASHBOARD_TOKEN     signs a visitor in, who then sees private repositories too
  HLSL_CHECK_GITHUB_API_URL      for GitHub Enterprise Server
  HLSL_CHECK_CATCH_UP_SECONDS    how often to look for missed events (default: 300)

examples:
  hlsl-check serve
  hlsl-check serve --host 0.0.0.0 --port 8080
  hlsl-check serve --repo ../llvm-project
"""

import argparse
import gc
import socket
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import uvicorn
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp

from hlsl_check.cli.history import add_history_option, trace_history
from hlsl_check.cli.options import require_checkout
from hlsl_check.cli.service import add_service_options, listening, port_number, running_service
from hlsl_check.dashboard.backfill import CheckoutHistory
from hlsl_check.errors import InputError
from hlsl_check.server.app import create_app
from hlsl_check.server.dashboard.app import create_dashboard
from hlsl_check.server.dashboard.local import LocalSource
from hlsl_check.server.data_folder import prepare_folder
from hlsl_check.server.setup import Setup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_service_options(parser, fewest_jobs=0)
    parser.add_argument(
        "--port", type=port_number, default=8000, help="0 picks a free one (default: %(default)s)"
    )
    parser.add_argument("--repo", type=Path, metavar="DIR", help="show this llvm-project checkout")
    add_history_option(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.history and not arguments.repo:
        raise InputError("--history needs --repo; for the App, run `hlsl-check backfill`")
    with _listen(arguments.host, arguments.port) as listener:
        (_show_checkout if arguments.repo else _run_app)(arguments, listener)
    return 0


def _run_app(arguments: argparse.Namespace, listener: socket.socket) -> None:
    with running_service(arguments.jobs) as service:
        setup = Setup(service)
        app = create_app(service, setup)
        address = _address(listener)
        print(f"Listening on {address}", flush=True)
        if service.credentials is None:
            prepare_folder(service.settings.data_folder)
            print(
                f"Create the GitHub App with this one-time link: {address}{setup.link_path}",
                flush=True,
            )
        elif not service.store.repositories.installed(include_private=True):
            print(f"No repository is known yet: see {address}/setup/installed", flush=True)
        _serve(app, listener)


def _show_checkout(arguments: argparse.Namespace, listener: socket.socket) -> None:
    root = require_checkout(arguments.repo).root
    history = CheckoutHistory(root, arguments.history) if arguments.history else None
    if history:
        trace_history(history)
    app = create_dashboard(LocalSource(root, history))
    if ip_address(listener.getsockname()[0]).is_loopback:
        # Or any web page could read the checkout, by pointing its own name at this machine.
        hosts = ["localhost", "127.0.0.1", "[::1]", arguments.host]
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)
    print(f"Listening on {_address(listener)}", flush=True)
    with suppress(KeyboardInterrupt):
        _serve(app, listener)


def _serve(app: ASGIApp, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,  # It would hold the set-up link.
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=2,
    )
    gc.freeze()  # Or each full collection walks all that was imported, while a request waits.
    uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    with listening(host, port):
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    # Connections inherit it. asyncio sets it only on sockets of its own making.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    """Where a browser on this machine reaches it."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
