"""The real server, in this process or as a command, talking to the fake GitHub."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit
from uuid import uuid4

import uvicorn
from sqlalchemy import select

from hlsl_check.server.app import create_app
from hlsl_check.server.handlers import handlers_for
from hlsl_check.server.service import Service
from hlsl_check.server.settings import Settings
from hlsl_check.server.setup import Setup
from hlsl_check.store.tables import JobRow


class Clock:
    """It runs with the real one, and can jump ahead of it."""

    def __init__(self):
        self._ahead = timedelta(0)

    def __call__(self):
        return datetime.now(UTC) + self._ahead

    def advance(self, **duration):
        self._ahead += timedelta(**duration)


def wait_until(condition, seconds=180):
    """The condition's first true value. The deadline is far off, for machines under load."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s: {condition}"
        time.sleep(0.02)
    return value


def environment_for(github, folder, *, with_credentials=True, **more):
    """`more` are further settings, without their prefix."""
    settings = {"DATA_DIR": folder / "data", "GITHUB_API_URL": github.api_url}
    settings["WRITES_PER_MINUTE"] = 60_000
    if with_credentials:
        key_file = folder / "app.pem"
        key_file.write_text(github.app.private_key)
        settings |= {
            "APP_ID": github.app.id,
            "PRIVATE_KEY_FILE": key_file,
            "WEBHOOK_SECRET": github.app.webhook_secret,
        }
    return {f"HLSL_CHECK_{name}": str(value) for name, value in (settings | more).items()}


def unfinished_jobs(store, settings):
    """All but those that were given up, or that sleep until their next round."""
    is_wanted = (JobRow.run_at <= store.database.now()) | JobRow.error.is_not(None)
    is_handled = JobRow.kind.in_(handlers_for(settings))
    with store.database.read() as connection:
        query = select(JobRow).where(is_wanted, is_handled, JobRow.failed_at.is_(None))
        return connection.execute(query).all()


@dataclass
class Server:
    url: str
    service: Service
    setup_link: str

    @property
    def store(self):
        return self.service.store

    @property
    def port(self):
        return urlsplit(self.url).port

    def settle(self):
        wait_until(lambda: not unfinished_jobs(self.store, self.service.settings))


@contextmanager
def running_server(github, folder, *, jobs=2, port=0, **settings):
    """The fake's webhooks go to it. With `jobs=0` they are only queued."""
    service = Service(Settings.read(environment_for(github, folder, **settings)), jobs)
    service.settings.data_folder.mkdir(exist_ok=True)
    setup = Setup(service)
    server = uvicorn.Server(
        uvicorn.Config(create_app(service, setup), log_config=None, lifespan="off", ws="none")
    )
    with socket.create_server(("127.0.0.1", port)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        github.app.webhook_url = f"{url}/webhook"
        service.start()
        try:
            yield Server(url, service, url + setup.link_path)
        finally:
            github.app.webhook_url = None
            server.should_exit = True
            thread.join()
            service.stop()


class Process:
    """`hlsl-check ARGUMENTS`, with its output in files under `folder`."""

    def __init__(self, arguments, environment, folder):
        name = f"{arguments[0]}-{uuid4().hex[:8]}"
        self._output, self._log = folder / f"{name}.out", folder / f"{name}.log"
        self.was_killed = False
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("HLSL_CHECK_")}
        script = "import sys; from hlsl_check.cli import main; sys.exit(main())"
        with self._output.open("w") as output, self._log.open("w") as log:
            self.child = subprocess.Popen(
                [sys.executable, "-c", script, *arguments],
                env=inherited | environment,
                stdout=output,
                stderr=log,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.was_killed = True
        self.child.kill()
        self.child.wait()

    @property
    def output(self):
        return self._output.read_text(encoding="utf-8")

    @property
    def errors(self):
        return self._log.read_text(encoding="utf-8")

    @property
    def log(self):
        return [json.loads(line) for line in self.errors.split("\n")[:-1]]

    def printed_url(self, after="Listening on "):
        def find():
            assert self.child.poll() is None, self.errors
            line, end, _ = self.output.partition(after)[2].partition("\n")
            return end and line

        return wait_until(find)
