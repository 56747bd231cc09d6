"""No style of clang-format changes a verdict."""

import shutil
import subprocess

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.review import audit, review
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import change_between, files_of, small_llvm

STYLES = [
    *("LLVM", "GNU", "Google", "Chromium", "Microsoft", "Mozilla", "WebKit"),
    "{BreakBeforeBraces: Whitesmiths, UseTab: Always, ColumnLimit: 50, SpaceBeforeParens: Always}",
    "{ColumnLimit: 200, AllowShortCaseLabelsOnASingleLine: true, SpacesInParentheses: true, "
    "SpacesInAngles: Always, SpaceBeforeCaseColon: true, AllowShortBlocksOnASingleLine: Always}",
]


def formatted(files, style):
    program = shutil.which("clang-format-22") or pytest.skip("clang-format-22 is not installed")

    def run(path):
        command = [program, f"--style={style}", f"--assume-filename={path}"]
        return subprocess.check_output(command, input=files[path], text=True)

    return files | {path: run(path) for path in files if "/test/" not in path}


def verdicts(files):
    result = audit(Analysis(MemoryTree(files)))
    steps = {(each.name, step.id): step.state for each in result.intrinsics for step in each.steps}
    return steps, sorted((each.rule, each.severity, each.functions) for each in result.findings)


def assert_same_verdicts(files, style):
    restyled = formatted(files, style)
    assert verdicts(restyled) == verdicts(files)
    result = review(change_between(files, restyled, "[HLSL] Format"), MemoryTree(restyled))
    assert [each for each in result.findings if each.rule in ("regression", "left-behind")] == []
    assert result.removed == ()


@pytest.mark.parametrize("style", STYLES)
def test_the_small_tree(style):
    assert_same_verdicts(small_llvm(), style)


@pytest.mark.parametrize("style", STYLES)
def test_real_trees(real_llvm, style):
    assert_same_verdicts(files_of(real_llvm), style)
