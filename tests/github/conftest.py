import pytest

from hlsl_check.github.app import GitHubApp


@pytest.fixture
def app(github):
    return GitHubApp(github.app.id, github.app.private_key, github.api_url)


@pytest.fixture
def repo(github):
    return github.create_repository("llvm/llvm-project", {"README.md": "LLVM\n"})


@pytest.fixture
def client(github, app, repo):
    with app.client(github.install(repo).id) as opened:
        opened.get(f"/repos/{repo.full_name}")
        github.requests.clear()
        yield opened
