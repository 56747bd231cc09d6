import pytest

from hlsl_check.github.app import GitHubApp
from hlsl_check.server import pull_review
from tests.github.scripted import scripted_review, source
from tests.support.bot import Bot


@pytest.fixture
def app(github):
    return GitHubApp(github.app.id, github.app.private_key, github.api_url)


@pytest.fixture
def repo(github):
    return github.create_repository("llvm/llvm-project", {"README.md": "LLVM\n"} | source({}))


@pytest.fixture
def client(github, app, repo):
    with app.client(github.install(repo).id) as opened:
        opened.get(f"/repos/{repo.full_name}")
        github.requests.clear()
        yield opened


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setattr(pull_review, "review", scripted_review)


@pytest.fixture
def bot(github, store, repo, scripted):
    return Bot(github, store, repo)
