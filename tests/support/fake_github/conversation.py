"""Issues and pull requests, with what people and the App do on them."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from tests.support.fake_github import payloads


def now():
    return datetime.now(UTC).replace(microsecond=0)


@dataclass(eq=False)
class Comment:
    id: int
    author: str
    body: str
    created_at: datetime = field(default_factory=now)
    updated_at: datetime = field(default_factory=now)
    # Pairs of a login and a reaction.
    reactions: list = field(default_factory=list)


@dataclass(eq=False)
class Review:
    id: int
    author: str
    body: str
    commit_id: str
    state: str
    threads: list = field(default_factory=list)


@dataclass(eq=False)
class CheckRun:
    id: int
    name: str
    head_sha: str
    external_id: str
    status: str
    conclusion: str | None
    output: dict


@dataclass(eq=False)
class Thread:
    pull: Pull = field(repr=False)
    review: Review = field(repr=False)
    path: str
    original_lines: range
    comments: list
    side: str
    # The merge base when it was written, whose lines a comment on the left counts.
    base: str
    is_resolved: bool = False
    resolved_by: str | None = None

    @property
    def body(self):
        return self.comments[0].body

    @property
    def lines(self):
        with self.pull.hub.lock:
            git, head = self.pull.repository.git, self.pull.head
            if self.side == "LEFT":
                return self._lines_still_removed()
            return git.follow(self.path, self.original_lines, self.review.commit_id, head)

    def _lines_still_removed(self):
        git = self.pull.repository.git
        for file in self.pull.diff():
            if file.path == self.path:
                lines = git.follow(
                    file.old_path, self.original_lines, self.base, self.pull.merge_base
                )
                if lines and any({lines[0], lines[-1]} <= hunk for hunk in file.removed_lines):
                    return lines
        return None

    @property
    def is_outdated(self):
        return self.lines is None

    @property
    def line(self):
        lines = self.lines
        return lines and lines[-1]

    @property
    def start_line(self):
        lines = self.lines
        return lines[0] if lines and len(lines) > 1 else None

    def resolve(self, by="alice"):
        self.is_resolved, self.resolved_by = True, by
        self._announce("resolved", by)

    def unresolve(self, by="alice"):
        self.is_resolved, self.resolved_by = False, None
        self._announce("unresolved", by)

    def _announce(self, action, sender):
        with self.pull.hub.lock:
            comments = [payloads.review_comment(self, one) for one in self.comments]
            parts = {"pull_request": payloads.pull(self.pull)}
            parts["thread"] = {"node_id": "T_1", "comments": comments}
        self.pull.repository.announce("pull_request_review_thread", sender, action=action, **parts)

    def reply(self, text, author="alice"):
        self.comments.append(Comment(self.pull.hub.new_id(), author, text))


class Issue:
    def __init__(self, repository, number, title, body, author):
        self.hub = repository.hub
        self.repository = repository
        self.id = self.hub.new_id()
        self.number = number
        self.title = title
        self.body = body
        self.author = author
        # A private member of the organisation is shown as a contributor, whatever their access.
        self.association = "CONTRIBUTOR"
        self.state = "open"
        self.labels = []
        self.locked = False
        self.comments = []
        self.created_at = self.updated_at = now()
        # The issue that this one became in another repository.
        self.transferred_to = None

    @property
    def bot_comments(self):
        return [comment for comment in self.comments if comment.author == self.hub.app.login]

    @property
    def html_url(self):
        kind = "pull" if isinstance(self, Pull) else "issues"
        return f"{self.hub.url}/{self.repository.full_name}/{kind}/{self.number}"

    def comment(self, text, author="alice"):
        with self.hub.lock:
            comment = Comment(self.hub.new_id(), author, text)
            self.comments.append(comment)
            self.updated_at = now()
            parts = {"issue": payloads.issue(self), "comment": payloads.comment(self, comment)}
        self.repository.announce("issue_comment", author, action="created", **parts)
        return comment


class Pull(Issue):
    def start(self, files, base, draft, from_fork):
        self.base = base
        # As on GitHub, it does not follow the branch.
        self.base_sha = self.repository.branches[base]
        self.head = self.repository.git.commit(self.base_sha, files)
        self.heads = [self.head]
        self.draft = draft
        self.from_fork = from_fork
        self.merged = False
        self.reviews = []
        # Paths that the list of files shows with no patch and no changes, as it does when large.
        self.withheld_patches = set()
        # False while GitHub gives 0 as the number of changed files.
        self.is_counted = True

    @property
    def file_count(self):
        return len(self.diff()) if self.is_counted else 0

    @property
    def merge_base(self):
        return self.repository.git.merge_base(self.repository.branches[self.base], self.head)

    @property
    def commits(self):
        """Oldest first."""
        git = self.repository.git
        return git.text("rev-list", "--reverse", f"{self.merge_base}..{self.head}").split()

    @property
    def threads(self):
        return [thread for review in self.reviews for thread in review.threads]

    @property
    def check_runs(self):
        return [run for run in self.repository.check_runs if run.head_sha == self.head]

    def diff(self, head=None):
        git, head = self.repository.git, head or self.head
        return git.diff(git.merge_base(self.repository.branches[self.base], head), head)

    def announce(self, action, **extra):
        with self.hub.lock:
            self.updated_at = now()
            extra |= {"number": self.number, "pull_request": payloads.pull(self)}
        self.repository.announce("pull_request", self.author, action=action, **extra)

    def push(self, files):
        with self.hub.lock:
            head = self.repository.git.commit(self.head, files)
        return self._move_to(head)

    def merge_in(self, commit):
        """Pushes a merge commit that takes each file that `commit` has changed, whole."""
        git = self.repository.git
        with self.hub.lock:
            theirs = git.diff(git.merge_base(self.head, commit), commit)
            tree = git.commit(self.head, self._contents(theirs)) + "^{tree}"
            person = ["-c", "user.name=A", "-c", "user.email=a@example.invalid"]
            head = git.text(
                *person, "commit-tree", "-m", "Merge", "-p", self.head, "-p", commit, tree
            )
        return self._move_to(head.strip())

    def rebase(self):
        """Puts the changed files, whole, on the tip of the base branch."""
        with self.hub.lock:
            self.base_sha = self.repository.branches[self.base]
            head = self.repository.git.commit(self.base_sha, self._changed_files())
        return self._move_to(head)

    def edit(self, title=None, body=None):
        changes = {}
        for name, value in (("title", title), ("body", body)):
            if value is not None:
                changes[name] = {"from": getattr(self, name) or ""}
                setattr(self, name, value)
        self.announce("edited", changes=changes)

    def mark_ready(self):
        self.draft = False
        self.announce("ready_for_review")

    def close(self):
        self.state = "closed"
        self.announce("closed")

    def reopen(self):
        self.state = "open"
        self.announce("reopened")

    def merge(self):
        """Squashes, as LLVM does."""
        with self.hub.lock:
            files = self._changed_files()
        commit = self.repository.push(files, self.base)
        self.merged = True
        self.close()
        return commit

    def enqueue(self):
        """Puts it into a merge queue. Returns the commit that the queue tests."""
        repo = self.repository
        with self.hub.lock:
            base, files = repo.branches[self.base], self._changed_files()
        branch = f"gh-readonly-queue/{self.base}/pr-{self.number}-{base}"
        head = repo.push(files, branch)
        group = {"head_sha": head, "head_ref": f"refs/heads/{branch}", "base_sha": base}
        group |= {"base_ref": f"refs/heads/{self.base}"}
        group["head_commit"] = payloads.check_suite(repo, head)["head_commit"]
        repo.announce("merge_group", repo.owner, action="checks_requested", merge_group=group)
        return head

    def unlock(self):
        self.locked = False
        self.announce("unlocked")

    def rerun_check(self):
        self._rerequest("check_run", payloads.check_run(self.repository, self.check_runs[-1]))

    def rerun_suite(self):
        self._rerequest("check_suite", payloads.check_suite(self.repository, self.head))

    def _rerequest(self, event, subject):
        self.repository.queued_suites.add(self.head)
        self.repository.announce(event, self.author, action="rerequested", **{event: subject})

    def _move_to(self, head):
        before, self.head = self.head, head
        self.heads.append(head)
        self.announce("synchronize", before=before, after=head)
        return head

    def _changed_files(self):
        return self._contents(self.diff())

    def _contents(self, diff):
        files = {file.old_path: None for file in diff}
        kept = [file for file in diff if file.status != "removed"]
        return files | {file.path: self.repository.git.find(file.sha).content for file in kept}
