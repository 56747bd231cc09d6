"""The rules on checks, on real LLVM."""

from hlsl_check.model import Severity
from hlsl_check.rules import all_rules
from tests.support.rules import replay

RULES = [rule.id for rule in all_rules().values() if rule.group == "checks"]
# FileCheck ignores these lines, as was confirmed by running it.
MISTYPED = ("asint16.hlsl", "countbits.ll", "f16tof32.ll")


def test_replayed_functions_draw_only_real_defects(llvm_22):
    found = [each for drawn in replay(llvm_22).values() for each in drawn if each.rule in RULES]
    faults = [each for each in found if each.severity is not Severity.NIT]
    assert {(each.rule, each.path.rpartition("/")[2]) for each in faults} == {
        ("mistyped-check", name) for name in MISTYPED
    }
