"""The App on all of an account's repositories, most of which are not LLVM."""

import pytest

from tests.support.llvm import small_llvm


@pytest.fixture
def others(github, stepped):
    blog = github.create_repository("alice/blog", {"README.md": "Hello\n"})
    empty = github.create_repository("alice/empty", {"README.md": ""})
    empty.branches.clear()
    github.install(blog, empty)
    stepped.settle()
    return blog


def test_the_front_page_and_the_badge_show_the_one_that_is_llvm(stepped, others):
    stepped.install("alice/toolchain", small_llvm())
    assert stepped.json("summary")["repository"] == "alice/toolchain"
    assert stepped.get("/badge.svg").text == stepped.get("/badge.svg", repo="alice/toolchain").text
    assert "alice/blog does not hold LLVM" in stepped.page(repo="alice/blog").text
    assert "no data" in stepped.get("/badge.svg", repo="alice/blog").text


def test_with_none_that_is_llvm_they_count_nothing(stepped, others):
    for path in ("/", "/functions/sin", "/audit", "/pulls"):
        assert "No repository here holds LLVM" in stepped.page(path).text
    assert "no data" in stepped.get("/badge.svg").text
    assert "No job is failing" in stepped.page("/health").text


def test_one_that_becomes_llvm_is_shown(stepped, others):
    assert stepped.json("summary")["repository"] is None
    others.push(small_llvm())
    stepped.settle()
    assert stepped.json("summary")["totals"]["functions"]["complete"]
    assert len(stepped.json("history")) == 1
