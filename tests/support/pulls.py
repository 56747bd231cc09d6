"""Pull requests in the fake GitHub that add a function to an LLVM tree."""

import re

from tests.support.llvm import FIXTURE, edited, without_function

TWELVE_STEPS = FIXTURE.parent / "issues" / "twelve-steps.md"


def difference(base, head):
    return {path: head.get(path) for path in {*base, *head} if base.get(path) != head.get(path)}


def function_as_change(repo, files, name):
    """Takes the function out of main, which holds `files`. Returns the files that put it back."""
    base = without_function(files, name)
    repo.push(difference(files, base))
    return difference(base, files)


def with_wrong_class(files):
    """The op of `firstbitlow` then draws an error with a suggestion."""
    return edited(files, "DXIL.td", "DXILOp<32, unaryBits>", "DXILOp<32, unary>")


def padded(changes, count):
    """With further tests, so that it has that many files."""
    extra = range(count - len(changes))
    text = "; RUN: true\n; Filler {}.\n"
    return changes | {f"llvm/test/CodeGen/DirectX/filler-{n}.ll": text.format(n) for n in extra}


def faulty_change(files, changes, salt):
    """`changes` in 15 files that no other salt gives, with a mistake that draws a review."""
    faulty = padded(changes | difference(files, with_wrong_class(files)), 15)
    return {path: text + "\n" * salt for path, text in faulty.items()}


def checklist_issue(repo, function, number=99116):
    """It asks for all twelve steps."""
    steps = re.findall(r"(?m)^- \[.*", TWELVE_STEPS.read_text(encoding="utf-8"))
    body = "\n".join(steps).replace("QuadAny", function).replace(" with opcode  `222`", "")
    return repo.open_issue(f"Implement the `{function}` HLSL Function", body, number)
