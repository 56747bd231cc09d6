"""The fake's state, and the way from a request to its reply."""

import itertools
import re
import secrets
import threading
import time
from importlib import import_module
from pathlib import Path

from tests.support.fake_github import access, payloads
from tests.support.fake_github.faults import Faults
from tests.support.fake_github.git import Git
from tests.support.fake_github.git_server import GitServer
from tests.support.fake_github.listener import Listener
from tests.support.fake_github.repository import App, Installation, Repository
from tests.support.fake_github.schemas import Schemas
from tests.support.fake_github.web import API_PREFIX, HttpError, find_route
from tests.support.fake_github.webhooks import Webhooks

for routes in ("app_pages", "graph", "rest_app", "rest_reads", "rest_writes"):
    import_module(f"{__package__}.{routes}")

API_VERSIONS = ("2022-11-28", "2026-03-10")


class FakeGitHub:
    def __init__(self, folder):
        self._folder = Path(folder)
        # Past 32 bits, as the ids of comments and check runs are.
        self._ids = itertools.count(5_000_000_001)
        self.lock = threading.RLock()
        self.app = App(id=4242)
        self.repositories = []
        self.installations = []
        # The caller and the expiry time of each.
        self.tokens = {}
        self.manifest_codes = {}
        # The slugs of the Apps that manifests have made.
        self.created_apps = []
        # Whether the person at the install page may only ask an organisation's owner.
        self.needs_approval = False
        # The repositories that each asks for, by its id.
        self.installation_requests = {}
        # API requests only.
        self.requests = []
        self.anonymous_requests = 0
        self.latency = 0.0
        # A GraphQL query that reads more blobs than this times out.
        self.graphql_blob_limit = 250
        # Whether a review that gets 422 leaves its body behind. Reports differ.
        self.keeps_refused_reviews = False
        self.faults = Faults()
        self.git_server = GitServer()
        self.schemas = Schemas()
        self.webhooks = Webhooks(self)
        self._listener = Listener(self)
        self.url = f"http://127.0.0.1:{self._listener.server_port}"
        self.api_url = self.url + API_PREFIX

    def __enter__(self):
        threading.Thread(target=self._listener.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown()
        self._listener.server_close()
        self.webhooks.close()
        with self.lock:
            for git in {repo.git for repo in self.repositories}:
                git.close()
        problems = self.schemas.violations + self._listener.crashes
        assert not problems, "\n".join(problems)

    @property
    def writes(self):
        return [request for request in self.requests if request.is_write]

    def new_id(self):
        return next(self._ids)

    def repository(self, full_name):
        """By its name, or else by one that it had."""
        name = full_name.lower()
        now = [repo for repo in self.repositories if repo.full_name.lower() == name]
        then = [repo for repo in self.repositories if name in map(str.lower, repo.former_names)]
        return next(iter(now + then), None)

    def create_repository(self, full_name, files, private=False):
        """`files` maps paths to contents, or is a git checkout whose head becomes `main`."""
        git = Git(self._folder / f"{self.new_id()}.git")
        head = git.borrow(files) if isinstance(files, Path) else git.commit(None, files)
        self.repositories.append(Repository(self, full_name, git, head, private))
        return self.repositories[-1]

    def fork(self, parent, full_name):
        head = parent.branches["main"]
        fork = Repository(self, full_name, parent.git, head, parent.private, parent)
        self.repositories.append(fork)
        return fork

    def request_installation(self, *repositories):
        self.installation_requests[self.new_id()] = repositories

    def approve_installation(self):
        return self.install(*self.installation_requests.popitem()[1])

    def install(self, *repositories):
        account = repositories[0].owner if repositories else "owner"
        number, permissions = self.new_id() % 1_000_000_000, dict(self.app.permissions)
        installation = Installation(number, account, list(repositories), permissions)
        self.installations.append(installation)
        self._announce_installation("created", installation)
        return installation

    def uninstall(self, installation):
        with self.lock:
            self.installations.remove(installation)
            self.tokens = {key: own for key, own in self.tokens.items() if own[0] != installation}
        self._announce_installation("deleted", installation)

    def grant(self, installation, *repositories):
        installation.repositories += repositories
        self._announce(
            "installation_repositories",
            installation,
            action="added",
            repositories_added=[payloads.short_repository(repo) for repo in repositories],
            repositories_removed=[],
            repository_selection="selected",
            requester=None,
        )

    def suspend(self, installation):
        installation.is_suspended = True
        self._announce_installation("suspend", installation)

    def unsuspend(self, installation):
        installation.is_suspended = False
        self._announce_installation("unsuspend", installation)

    def personal_token(self, login="alice"):
        token = f"ghp_{secrets.token_hex(18)}"
        self.tokens[token] = (login, float("inf"))
        return token

    def serve_page(self, request):
        return self._dispatch(request)[1]

    def serve_api(self, request):
        """None means hanging up."""
        self.requests.append(request)
        time.sleep(self.latency)
        fault = self.faults.draw(request)
        if fault is None or fault.endswith("after"):
            template, reply = self._dispatch(request, is_api=True)
            if template:
                self.schemas.check_exchange(template, request, reply)
        if fault:
            reply = self.faults.reply(fault, request)
        request.status = reply.status
        return None if fault == "hang-up-after" else reply

    def _dispatch(self, request, is_api=False):
        template = None
        with self.lock:
            try:
                if is_api:
                    self._admit(request)
                template, handler, parameters = find_route(request)
                return template, handler(self, request, *parameters)
            except HttpError as error:
                return template, error.reply

    def _admit(self, request):
        if request.headers.get("x-github-api-version", API_VERSIONS[0]) not in API_VERSIONS:
            raise HttpError(400, "The version in X-GitHub-Api-Version is not supported.")
        request.caller = access.identify(self, request)
        if match := re.match(r"/repositories/(\d+)", request.path):
            names = {str(repo.id): repo.full_name for repo in self.repositories}
            request.path = f"/repos/{names.get(match[1], '-/-')}{request.path[match.end() :]}"

    def _announce_installation(self, action, installation):
        repositories = [payloads.short_repository(repo) for repo in installation.repositories]
        self._announce("installation", installation, action=action, repositories=repositories)

    def _announce(self, event, installation, **payload):
        payload |= {
            "installation": payloads.installation(self, installation),
            "sender": payloads.user(self, installation.account),
        }
        self.webhooks.announce(event, payload)
