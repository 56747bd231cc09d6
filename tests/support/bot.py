"""The App at work on the fake GitHub: one job at a time, or as a whole `serve` process."""

from contextlib import closing, contextmanager

from hlsl_check.github.app import GitHubApp
from hlsl_check.server.issue_job import look_at_issue
from hlsl_check.server.job import Assignment, JobContext
from hlsl_check.server.review_job import look_at_pull_request
from hlsl_check.server.settings import Settings
from hlsl_check.store import Store
from hlsl_check.store.repositories import Repository
from tests.support.fake_github.conversation import Pull
from tests.support.server import Process, environment_for, unfinished_jobs, wait_until


class Bot:
    """Installed on one repository, whose name it knows as of now."""

    def __init__(self, github, store, repo):
        self.github, self.store, self.repo = github, store, repo
        app = GitHubApp(github.app.id, github.app.private_key, github.api_url)
        self.context = JobContext(app, store, before_write=lambda: None)
        self._place = (github.install(repo).id, repo.id, repo.full_name)
        row = Repository(repo.id, repo.full_name, repo.installation.id, repo.private, "main")
        store.repositories.put(row)

    def assignment(self, conversation, **more):
        return Assignment(*self._place, conversation.number, **more)

    def look(self, conversation, **more):
        """Returns what it wrote. `github.requests` then holds this look's alone."""
        self.github.requests.clear()
        job = look_at_pull_request if isinstance(conversation, Pull) else look_at_issue
        job(self.context, self.assignment(conversation, **more))
        return self.github.writes

    def command(self, conversation, text, author="alice"):
        comment = conversation.comment(text, author)
        self.look(conversation)
        return comment


def progress_of(pull):
    (comment,) = (one for one in pull.bot_comments if "hlsl-check progress" in one.body)
    return comment.body


def conclusion_of(pull):
    return pull.check_runs[-1].conclusion


def replies_on(conversation):
    return [one.body for one in conversation.bot_comments if "hlsl-check reply" in one.body]


def reactions_to(comment):
    return [reaction for _, reaction in comment.reactions]


@contextmanager
def serving(github, folder, repo):
    """Runs `hlsl-check serve` with the App installed on `repo`.

    Gives a function that waits until it is idle, and returns its requests since the last call.
    """
    environment = environment_for(github, folder)
    settings = Settings.read(environment)
    with Process(["serve", "--port", "0"], environment, folder) as process:
        github.app.webhook_url = f"{process.printed_url()}/webhook"
        with closing(Store.open(settings.database_url)) as store:

            def settled():
                for _ in range(2):
                    wait_until(lambda: not unfinished_jobs(store, settings), seconds=180)
                    github.webhooks.flush()
                made = list(github.requests)
                github.requests.clear()
                return made

            github.install(repo)
            settled()
            yield settled
