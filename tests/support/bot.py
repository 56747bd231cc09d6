"""The App's jobs, run one at a time against the fake GitHub, without the queue."""

from hlsl_check.github.app import GitHubApp
from hlsl_check.server.issue_job import look_at_issue
from hlsl_check.server.job import JobContext, Target
from hlsl_check.server.review_job import look_at_pull_request
from hlsl_check.store.repositories import Repository
from tests.support.fake_github.conversation import Pull


class Bot:
    """Installed on one repository, whose name it knows as of now."""

    def __init__(self, github, store, repo):
        self.github, self.store, self.repo = github, store, repo
        app = GitHubApp(github.app.id, github.app.private_key, github.api_url)
        self.context = JobContext(app, store, before_write=lambda: None)
        self._place = (github.install(repo).id, repo.id, repo.full_name)
        row = Repository(repo.id, repo.full_name, repo.installation.id, repo.private, "main")
        store.repositories.put(row)

    def target(self, conversation, **more):
        return Target(*self._place, conversation.number, **more)

    def look(self, conversation, **more):
        """Returns what it wrote. `github.requests` then holds this look's alone."""
        self.github.requests.clear()
        job = look_at_pull_request if isinstance(conversation, Pull) else look_at_issue
        job(self.context, self.target(conversation, **more))
        return self.github.writes

    def command(self, conversation, text, author="alice"):
        comment = conversation.comment(text, author)
        self.look(conversation)
        return comment


def progress_of(pull):
    (comment,) = (one for one in pull.bot_comments if "hlsl-check progress" in one.body)
    return comment.body


def replies_on(conversation):
    return [one.body for one in conversation.bot_comments if "hlsl-check reply" in one.body]


def reactions_to(comment):
    return [reaction for _, reaction in comment.reactions]
