import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hlsl_check.change.references import (
    IssueReference,
    Relation,
    issue_references,
    parse_reference,
)

URL = "https://github.com/llvm/llvm-project/issues/7"
PULL = "https://github.com/llvm/llvm-project/pull/7"
SPELLINGS = {
    "#7": None,
    "GH-7": None,
    "LLVM/llvm-project#7": "llvm/llvm-project",
    URL: "llvm/llvm-project",
    f"{URL}#issuecomment-8": "llvm/llvm-project",
    f"{URL}/": "llvm/llvm-project",
}
PHRASES = {
    Relation.CLOSES: [
        *["Fixes {}", "fixes: {}", "Fix: {}", "Closes {}.", "Addresses {}", "completes {}"],
        "Adds the op. Resolves {}. Tests follow.",
        "This would close issue {}",
        "**Fixes** <{}>",
        "Fixes [the issue]({})",
        "Fixes:\r\n- {}",
        "Adds a partial specialization, fixes {}",
        "- Added the op\n\n    Fixes {}",
    ],
    Relation.PARTIAL: [
        *["partially fixes {}", "makes progress on {}", "The first part {}", "Part 2 of {}"],
        "Partially resolves [#7]({})",
        "It contributes to, but does not address, {}",
        "Does not fully fix {}",
        "Fixes {} (partially)",
    ],
    Relation.MENTION: [
        *["{}", "Issue: {}", "the op from issue {}", "Related to {}", "The prefix {}"],
        "The issue for this PR: {}",
        "This does not fix {}",
        "A later PR will close {}",
    ],
}


def numbers(body, title=""):
    return [(found.number, found.relation.name) for found in issue_references(title, body)]


@pytest.mark.parametrize(
    ("phrase", "relation"),
    [(phrase, relation) for relation, phrases in PHRASES.items() for phrase in phrases],
)
def test_phrases(phrase, relation):
    for spelling, repository in SPELLINGS.items():
        expected = [IssueReference(repository, 7, relation)]
        assert issue_references("", phrase.format(spelling)) == expected


@pytest.mark.parametrize(
    "body",
    [
        "```\nFixes #7\n```",
        "~~~llvm\nattributes #7 = {}",
        "````\n```\n#7\n```\n````",
        "Output:\n\n    call void @f() #7",
        "`Fixes #7`",
        "<!-- Write\nFixes #7 -->",
        f"Fixes {PULL}",
        f"[[DXIL] Add an op #7]({PULL})",
        "As in PRs #7 and #8",
        "### Related PRs\n* #7\n* #8",
        "https://example.com/llvm/llvm-project/issues/7",
        "https://github.com.example.com/llvm/llvm-project/issues/7",
        f"https://example.com/?next={URL}",
        "https://github.com/llvm/../issues/7",
        "&#7; #7f7f7f file.cpp#7 a/b/c#7 #0 #12345678901 #\u0667",
    ],
)
def test_what_is_no_reference(body):
    assert numbers(body) == []


def test_one_keyword_governs_a_list():
    body = "Fixes #1 (ddx), #2 and #3\n#4\n\n#5. See #6, #7"
    assert [relation for _, relation in numbers(body)] == ["CLOSES"] * 4 + ["MENTION"] * 3


def test_best_first_and_each_once():
    body = "Like #1 and #4. Closes #2, partly fixes #3, fixes #4. More in #2."
    assert numbers(body, title="Add an op #5 (#6)") == [
        (2, "CLOSES"),
        (4, "CLOSES"),
        (3, "PARTIAL"),
        (1, "MENTION"),
        (5, "MENTION"),
    ]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_one_reference(spelling):
    assert parse_reference(f" {spelling}\n") == IssueReference(SPELLINGS[spelling], 7)


@pytest.mark.parametrize("text", ["", "7", "lit", "#7 #8", "see #7", PULL, "a/..#7", "issue.md"])
def test_anything_else_is_not_one_reference(text):
    assert parse_reference(text) is None


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*SPELLINGS, "fixes ", "\n", "`", "[", "]("]) | st.text()))
def test_any_text_gives_references_that_read_back(pieces):
    references = issue_references("", "Fixes #1\n" + "".join(pieces))
    assert references[0].number == 1
    assert len({(found.repository, found.number) for found in references}) == len(references)
    for found in references:
        spelling = f"{found.repository or ''}#{found.number}"
        assert parse_reference(spelling) == IssueReference(found.repository, found.number)
