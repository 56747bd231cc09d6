"""One process's share of the work: the store, the credentials and the worker threads."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Lock, Thread

from hlsl_check.github.app import GitHubApp
from hlsl_check.server.credentials import Credentials, load_credentials
from hlsl_check.server.events import SYNC_INSTALLATIONS
from hlsl_check.server.handlers import handlers_for
from hlsl_check.server.metrics import Metrics
from hlsl_check.server.runner import Runner
from hlsl_check.server.settings import Settings
from hlsl_check.store import Store
from hlsl_check.store.deliveries import Delivery
from hlsl_check.store.queue import JobKey

log = logging.getLogger(__name__)

# How soon a worker notices what another process did.
_POLL_SECONDS = 0.5
_PAUSE_AFTER_ERROR_SECONDS = 5
# Docker kills a container 10 s after asking it to stop.
_STOP_GRACE_SECONDS = 7


class Service:
    def __init__(self, settings: Settings, workers: int) -> None:
        self.settings = settings
        self.credentials = load_credentials(settings)
        # Set once work has started.
        self.app: GitHubApp | None = None
        self.store = Store.open(settings.database_url)
        self.metrics = Metrics(self.store.database)
        self._worker_count = workers
        self._workers: list[Thread] = []
        self._has_work = Event()
        self._stopping = Event()
        self._activating = Lock()

    def start(self) -> None:
        if self.credentials:
            self._start_work(self.credentials)
        else:
            Thread(target=self._await_credentials, name="await-set-up", daemon=True).start()

    def activate(self) -> GitHubApp | None:
        """Starts work if set-up has left credentials, here or in another process. Gives the App."""
        with self._activating:
            if self.credentials is None and (credentials := load_credentials(self.settings)):
                self._start_work(credentials)
                self.credentials = credentials  # Last, so that a failure above is tried again.
            return self.app

    def record(self, deliveries: Sequence[Delivery]) -> None:
        self.store.deliveries.record(deliveries, on_contradiction=SYNC_INSTALLATIONS)
        self._has_work.set()

    def request_sync(self) -> None:
        self.store.queue.add(SYNC_INSTALLATIONS)
        self._has_work.set()

    def stop(self) -> None:
        """Lets running jobs end. One that takes too long is resumed when its lease expires."""
        self._stopping.set()
        self._has_work.set()
        deadline = time.monotonic() + _STOP_GRACE_SECONDS
        for worker in self._workers:
            worker.join(max(0, deadline - time.monotonic()))
        self.store.close()
        log.info("stopped")

    def _await_credentials(self) -> None:
        while self.credentials is None and not self._stopping.wait(_POLL_SECONDS):
            with self._surviving("could not start work"):
                self.activate()

    def _start_work(self, credentials: Credentials) -> None:
        app = GitHubApp(credentials.app_id, credentials.private_key, self.settings.api_url)
        if self._worker_count:
            self._start_workers(app)
        self.app = app

    def _start_workers(self, app: GitHubApp) -> None:
        handlers = handlers_for(self.settings)
        self.store.queue.add(*(JobKey(kind) for kind in handlers if handlers[kind].repeat))
        runner = Runner(self.store, app, handlers, self.metrics)
        for index in range(self._worker_count):
            worker = Thread(target=self._work, args=[runner], name=f"worker-{index}", daemon=True)
            worker.start()
            self._workers.append(worker)
        log.info("working", extra={"app_id": app.id, "jobs": self._worker_count})

    def _work(self, runner: Runner) -> None:
        while not self._stopping.is_set():
            with self._surviving("could not use the queue"):
                if not runner.run_next() and self._has_work.wait(_POLL_SECONDS):
                    self._has_work.clear()

    @contextmanager
    def _surviving(self, message: str) -> Iterator[None]:
        try:
            yield
        except Exception:
            log.exception(message)
            self._stopping.wait(_PAUSE_AFTER_ERROR_SECONDS)
