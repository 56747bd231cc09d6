"""A title or description that says something else than the diff."""

import pytest

from hlsl_check.review import review
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import change_between, small_llvm, without_function

TREE = small_llvm()
BASE = without_function(TREE, "isnan")
TITLE = "[HLSL] Implement the `isnan` HLSL function"
WITHOUT_SPIRV = TREE | {path: text for path, text in BASE.items() if "SPIRV" in path}
WITHOUT_SPIRV = {p: text for p, text in WITHOUT_SPIRV.items() if p in BASE or "SPIRV" not in p}
WITHOUT_TESTS = {path: text for path, text in TREE.items() if path in BASE}


def remarks(title, body="", head=TREE, base=BASE):
    found = review(change_between(base, head, title, body), MemoryTree(head)).findings
    return [each for each in found if each.rule == "description-mismatch"]


@pytest.mark.parametrize(
    ("title", "body", "head", "words"),
    [
        ("[HLSL] Implement the `isinf` HLSL function", "", TREE, "title names `isinf`"),
        ("[HLSL] Add WaveActiveMax to both back ends", "", TREE, "names `WaveActiveMax`"),
        (TITLE, "This PR adds the isinf intrinsic.", TREE, "description names `isinf`"),
        ("[HLSL][NFC] Add isnan", "", TREE, "says NFC"),
        ("[HLSL][SPIR-V] Add isnan", "", WITHOUT_SPIRV, "a tag for SPIR-V"),
        (TITLE, "- [x] Add the SPIR-V lowering", WITHOUT_SPIRV, "claims SPIR-V work"),
        (TITLE, "- Create a SPIR-V backend test", WITHOUT_SPIRV, "claims SPIR-V tests"),
        (TITLE, "Adds codegen tests.", WITHOUT_TESTS, "tests are added"),
    ],
)
def test_a_contradiction_is_one_nit_on_an_added_line(title, body, head, words):
    (found,) = remarks(title, body, head)
    assert words in found.message
    assert found.functions == ("isnan",)
    assert change_between(BASE, head).adds(found.path, found.line)
    assert remarks(TITLE, "", head) == []


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("", ""),
        ("[HLSL] Add all overloads of a test for NaN", ""),
        ("[HLSL] Add `isinf` and `isnan`", ""),
        ("[HLSL][DirectX] Implement isnan like isinf, after an NFC cleanup", ""),
        (TITLE, "- [ ] Add the SPIR-V lowering"),
        (TITLE, "Left for later:\n- Add the SPIR-V lowering"),
        (TITLE, "Adds the DirectX lowering, but the SPIR-V backend\nwill follow."),
        (TITLE, "<!--\nAdd SPIR-V backend tests\n-->"),
        (TITLE, "Adds a codegen test for SPIR-V."),
    ],
)
def test_what_is_true_or_left_for_later_is_left_alone(title, body):
    assert remarks(title, body, WITHOUT_SPIRV) == []


def test_nothing_that_the_author_wrote_is_quoted():
    (found,) = remarks("[@someone #1 SPIRV] Add `isinf` <b>", head=WITHOUT_SPIRV)
    assert not {"@", "#", "<"}.intersection(found.message)
