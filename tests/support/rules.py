"""Runs rules on a change between two sets of files."""

import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from hlsl_check.analysis import Analysis
from hlsl_check.change.fix import with_suggestions
from hlsl_check.change.overlay import tree_of_diff
from hlsl_check.review import review
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import change_between, files_of, without_function


def findings(base, head, *rules, title="", diff_only=False, checklists=()):
    """What a review of the change finds, of those rules or of all. `dxil-*` names several."""
    change = change_between(base, head, title)
    tree = tree_of_diff(change) if diff_only else MemoryTree(head)
    wanted = re.compile("|".join(rules).replace("*", ".*") or ".*")
    return [f for f in review(change, tree, checklists).findings if wanted.fullmatch(f.rule)]


@cache
def replay(checkout):
    """By function, what a pull request that adds it to the checkout draws."""
    files = files_of(checkout)
    names = sorted(Analysis(MemoryTree(files)).source.declared_functions)
    return {name: findings(without_function(files, name), files) for name in names}


def edited(files, path, old, new):
    """The files with `old`, which the file holds exactly once, replaced."""
    assert files[path].count(old) == 1, f"{path} holds {old!r} {files[path].count(old)} times"
    return files | {path: files[path].replace(old, new)}


def fixed(files, found):
    """The files with the suggestions of the findings applied."""
    files = dict(files)
    for path in {finding.path for finding in found if finding.suggestion}:
        suggestions = {f.suggestion for f in found if f.path == path and f.suggestion}
        files[path] = with_suggestions(files[path].encode(), suggestions).decode()
    return files


def assert_suggestions_work(base, head, *rules, **options):
    """Applied, the rules' suggestions remove their findings and add none. Returns the files."""
    before = findings(base, head, **options)
    fixable = [f for f in findings(base, head, *rules, **options) if f.suggestion]
    assert fixable, "nothing has a suggestion"
    result = fixed(head, fixable)
    allowed = {f.identity for f in before} - {f.identity for f in fixable}
    assert [f for f in findings(base, result, **options) if f.identity not in allowed] == []
    return result


def tablegen_errors(checkout, files, path, *options):
    """What llvm-tblgen-22 says against one of the files, with the checkout's includes."""
    folders = [checkout / "llvm/include", checkout / "clang/include", (checkout / path).parent]
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for name, text in files.items():
            if name.endswith(".td"):
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_text(text, encoding="utf-8")
        includes = [f"-I{each}" for each in (root / "llvm/include", *folders)]
        command = ["llvm-tblgen-22", *(options or ["--null-backend"]), *includes, root / path]
        result = subprocess.run(command, capture_output=True, text=True)
    return result.stderr if result.returncode else ""
