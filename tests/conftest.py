import os
from pathlib import Path

import pytest


def checkout_named_by(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} names no checkout")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def llvm_22():
    return checkout_named_by("HLSL_CHECK_TEST_LLVM_22")


@pytest.fixture(scope="session")
def llvm_23():
    return checkout_named_by("HLSL_CHECK_TEST_LLVM_23")


@pytest.fixture(scope="session")
def clang_23():
    return checkout_named_by("HLSL_CHECK_TEST_CLANG_23")


@pytest.fixture(scope="session")
def llvm_2024_09():
    return checkout_named_by("HLSL_CHECK_TEST_LLVM_2024_09")


@pytest.fixture(scope="session")
def llvm_19():
    return checkout_named_by("HLSL_CHECK_TEST_LLVM_19")


@pytest.fixture(scope="session", params=["19", "2024_09", "22"])
def real_llvm(request):
    return checkout_named_by(f"HLSL_CHECK_TEST_LLVM_{request.param}")


@pytest.fixture(scope="session")
def dxc():
    return checkout_named_by("HLSL_CHECK_TEST_DXC")


@pytest.fixture(scope="session")
def spirv_headers():
    return checkout_named_by("HLSL_CHECK_TEST_SPIRV_HEADERS")


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    from tests.support.database import empty_database

    with empty_database(request.param, tmp_path) as url:
        yield url


@pytest.fixture
def store(tmp_path):
    from hlsl_check.store import Store

    opened = Store.open(f"sqlite:///{tmp_path / 'hlsl-check.db'}")
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def saved_issues():
    return checkout_named_by("HLSL_CHECK_TEST_ISSUES")


@pytest.fixture
def github(tmp_path):
    from tests.support.fake_github import FakeGitHub

    with FakeGitHub(tmp_path / "github") as fake:
        yield fake


# Not for the whole session: Playwright keeps an event loop running in the test's thread.
@pytest.fixture(scope="module")
def browser():
    from tests.support.browser import chromium

    with chromium() as launched:
        yield launched
