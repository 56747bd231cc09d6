"""Pull requests in the fake GitHub that add a function to an LLVM tree."""

from tests.support.llvm import edited, without_function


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


def checklist_issue(repo, function, number=99116):
    body = f"- [ ] Implement `{function}` clang builtin,\n"
    return repo.open_issue(f"Implement the `{function}` HLSL Function", body, number)
