"""The App with default settings, whose jobs the test runs itself on a clock that can jump."""

from contextlib import contextmanager

from hlsl_check.github.app import GitHubApp
from hlsl_check.server.handlers import handlers_for
from hlsl_check.server.runner import Runner
from hlsl_check.store.queue import JobKey
from tests.dashboard.world import App
from tests.support.server import Clock, running_server


class SteppedApp(App):
    def __init__(self, github, server):
        super().__init__(github, server)
        self.clock = Clock()
        # The server opens its own store, and nothing but a test changes its clock.
        object.__setattr__(self.store.database, "now", self.clock)
        handlers = handlers_for(server.service.settings)
        app = GitHubApp(github.app.id, github.app.private_key, github.api_url)
        self._runner = Runner(self.store, app, handlers, server.service.metrics)
        self.store.queue.add(*(JobKey(kind) for kind in handlers if handlers[kind].repeat))

    def settle(self):
        """Runs what is due now."""
        for _ in range(2):
            self.github.webhooks.flush()
            while self._runner.run_next():
                pass

    def wait(self, minutes, step=1):
        for _ in range(0, minutes, step):
            self.clock.advance(minutes=step)
            self.settle()


@contextmanager
def stepped_app(github, folder, **settings):
    with running_server(github, folder, jobs=0, **settings) as server:
        yield SteppedApp(github, server)
