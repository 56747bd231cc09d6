"""What every rule must be, and that its own examples are true."""

import inspect
import tomllib
from pathlib import Path

import pytest

from hlsl_check.model import Severity
from hlsl_check.rules import all_rules
from tests.support.examples import checklists_of, examples_of, title_of, with_example
from tests.support.llvm import small_llvm
from tests.support.llvm_methods import llvm_with_methods
from tests.support.rules import assert_suggestions_work, findings

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.parametrize("rule", all_rules().values(), ids=all_rules())


def tree_for(rule):
    return llvm_with_methods() if rule.group == "methods" else small_llvm()


def test_it_has_a_severity_and_a_check(rule):
    assert isinstance(rule.module.SEVERITY, Severity)
    assert inspect.isgeneratorfunction(rule.module.check)


def test_its_docstring_has_a_summary_a_reason_and_both_examples(rule):
    summary, reason, *_ = rule.explanation.partition("\nBad:\n")[0].split("\n\n")
    assert summary == rule.summary
    assert summary.endswith(".")
    assert reason.strip()
    bad, good = examples_of(rule)
    assert bad
    assert good
    assert rule.explanation.count("```") == 2 * len(bad + good), "a block lacks its path"


def test_it_ships_under_an_id_of_its_own(rule):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    assert rule.module.__package__ in project["tool"]["setuptools"]["packages"]
    file = Path(rule.module.__file__)
    assert list(file.parents[1].glob(f"*/{file.name}")) == [file]


def test_it_has_tests_of_its_own(rule):
    tests = (path.read_text(encoding="utf-8") for path in (ROOT / "tests/rules").rglob("*.py"))
    assert any(f'"{rule.id}"' in text for text in tests)


def test_the_bad_example_draws_it(rule):
    base = tree_for(rule)
    head = with_example(base, examples_of(rule)[0])
    issues = checklists_of(examples_of(rule)[0])
    title = title_of(examples_of(rule)[0])
    found = findings(base, head, rule.id, title=title, checklists=issues)
    assert found
    for finding in found:
        assert 1 <= finding.line <= head[finding.path].count("\n") + 1
        assert finding.message.endswith(".")
        assert finding.message.count("`") % 2 == 0
    if any(finding.suggestion for finding in found):
        assert_suggestions_work(base, head, rule.id, title=title)


def test_the_good_example_does_not(rule):
    head = with_example(tree_for(rule), examples_of(rule)[1])
    # Against a base without the files, all that the example shows counts as added.
    base = {p: text for p, text in head.items() if p not in {b[1] for b in examples_of(rule)[1]}}
    issues = checklists_of(examples_of(rule)[1])
    title = title_of(examples_of(rule)[1])
    assert findings(tree_for(rule), head, rule.id, title=title, checklists=issues) == []
    assert findings(base, head, rule.id, title=title, checklists=issues) == []
