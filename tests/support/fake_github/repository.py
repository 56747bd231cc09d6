"""Repositories, and the App with its installations."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.fake_github import payloads
from tests.support.fake_github.conversation import Issue, Pull, now


@cache
def key_pair():
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    pem = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    return pem.decode(), key.public_key()


@dataclass
class App:
    id: int
    slug: str = "hlsl-check"
    permissions: dict = field(
        default_factory=lambda: {
            "checks": "write",
            "contents": "read",
            "issues": "write",
            "merge_queues": "read",
            "metadata": "read",
            "pull_requests": "write",
        }
    )
    events: list = field(
        default_factory=lambda: [
            "check_run",
            "check_suite",
            "issue_comment",
            "merge_group",
            "pull_request",
            "pull_request_review_thread",
            "push",
            "repository",
        ]
    )
    webhook_url: str | None = None
    webhook_secret: str = field(default_factory=lambda: secrets.token_hex(20))
    webhook_content_type: str = "json"
    manifest: dict = field(default_factory=dict)

    @property
    def private_key(self):
        return key_pair()[0]

    @property
    def login(self):
        return f"{self.slug}[bot]"


@dataclass(eq=False)
class Installation:
    id: int
    account: str
    repositories: list
    # What the account has accepted, which may lag behind what the App asks for.
    permissions: dict
    is_suspended: bool = False
    created_at: datetime = field(default_factory=now)


class Repository:
    def __init__(self, hub, full_name, git, head, private=False, parent=None):
        self.hub = hub
        self.id = hub.new_id() % 1_000_000_000
        self.full_name = full_name
        self.former_names = []
        self.git = git
        self.branches = {"main": head}
        self.default_branch = "main"
        self.created_at = self.pushed_at = now()
        self.private = private
        self.archived = False
        self.parent = parent
        self.has_issues = parent is None
        # What an issue's number answers while issues are off. Both have been seen.
        self.disabled_issue_status = 410
        # An organisation's IP allow list: valid credentials get 403, and anonymous reads pass.
        self.refuses_tokens = False
        self.collaborators = {self.owner: "admin"}
        self.conversations = {}
        self.check_runs = []
        # The commits whose check suite a re-run has set back to `queued`.
        self.queued_suites = set()

    @property
    def owner(self):
        return self.full_name.partition("/")[0]

    @property
    def source(self):
        return self.parent.source if self.parent else self

    @property
    def installation(self):
        return next((one for one in self.hub.installations if self in one.repositories), None)

    @property
    def pulls(self):
        return [one for one in self.conversations.values() if isinstance(one, Pull)]

    def announce(self, event, sender, **payload):
        """Delivers a webhook, if the App is installed here and subscribes to the event."""
        with self.hub.lock:
            if not self.installation or event not in self.hub.app.events:
                return
            payload |= {
                "repository": payloads.repository(self),
                "installation": {"id": self.installation.id, "node_id": "I_1"},
                "sender": payloads.user(self.hub, sender),
            }
        self.hub.webhooks.announce(event, payload)

    def rename(self, full_name):
        self.former_names.append(self.full_name)
        self.full_name = full_name
        changes = {"repository": {"name": {"from": self.former_names[-1].partition("/")[2]}}}
        self.announce("repository", self.owner, action="renamed", changes=changes)

    def set_private(self, private):
        self.private = private
        self.announce("repository", self.owner, action="privatized" if private else "publicized")

    def set_default_branch(self, branch):
        """It is no push, so `pushed_at` stays."""
        changes = {"default_branch": {"from": self.default_branch}}
        self.default_branch = branch
        self.announce("repository", self.owner, action="edited", changes=changes)

    def push(self, files, branch="main"):
        with self.hub.lock:
            before = self.branches.get(branch)
            after = self.git.commit(before or self.branches["main"], files)
            self.branches[branch], self.pushed_at = after, now()
            event = payloads.push(self, branch, before, after)
        self.announce("push", self.owner, **event)
        return after

    def open_issue(self, title, body, number=None, author="alice"):
        with self.hub.lock:
            issue = Issue(self, number or self._next_number(), title, body, author)
            self.conversations[issue.number] = issue
        return issue

    def open_pull(
        self,
        files,
        title="A change",
        body=None,
        author="alice",
        draft=False,
        from_fork=False,
        base="main",
    ):
        with self.hub.lock:
            pull = Pull(self, self._next_number(), title, body, author)
            pull.start(files, base, draft, from_fork)
            self.conversations[pull.number] = pull
        pull.announce("opened")
        return pull

    def _next_number(self):
        return max(self.conversations, default=0) + 1
