"""The processes of a fault run."""

import threading
from contextlib import ExitStack, closing, contextmanager

from hlsl_check.server.settings import Settings
from hlsl_check.store import Store
from tests.support.server import Process, environment_for, unfinished_jobs, wait_until

COMMANDS = [["serve", "--port", "0", "--jobs", "0"], *[["worker", "--jobs", "2"]] * 3]
EVERYONE = range(len(COMMANDS))


class Cluster:
    """A server that only takes webhooks, and three workers. Each is restarted once it is dead."""

    def __init__(self, github, environment, folder, stack):
        self._github = github
        self._settings = Settings.read(environment)
        self._start = lambda command: stack.enter_context(Process(command, environment, folder))
        # Kills come from the fake's threads.
        self._lock = threading.Lock()
        self._running = [self._start(command) for command in COMMANDS]
        self._started = [*self._running]
        self.store = stack.enter_context(closing(Store.open(self._settings.database_url)))
        wait_until(self.restart_the_dead)

    def restart_the_dead(self):
        """Tells whether the server is listening."""
        with self._lock:
            for index, process in enumerate(self._running):
                if process.child.poll() is not None:
                    assert process.was_killed, process.errors
                    self._running[index] = self._start(COMMANDS[index])
                    self._started.append(self._running[index])
            server = self._running[0]
            is_up = "\n" in server.output
            self._github.app.webhook_url = f"{server.printed_url()}/webhook" if is_up else None
            return is_up

    def kill(self, indices):
        with self._lock:
            if 0 in indices:
                self._github.app.webhook_url = None  # Its port is free for anyone now.
            for index in indices:
                self._running[index].kill()

    def is_idle(self):
        self.restart_the_dead()
        return not unfinished_jobs(self.store, self._settings)

    @property
    def killed(self):
        return sum(process.was_killed for process in self._started)

    @property
    def log(self):
        return [line for process in self._started for line in process.log]


@contextmanager
def running_cluster(github, database_url, folder):
    environment = environment_for(github, folder, DATABASE_URL=database_url, CATCH_UP_SECONDS=30)
    with ExitStack() as stack:
        yield Cluster(github, environment, folder, stack)
