"""Recall and precision of the front-end rules on real LLVM."""

import re

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.review import audit
from hlsl_check.rules import all_rules
from hlsl_check.source.tree import MemoryTree
from tests.support.front_end import BUILTINS, CODEGEN, HEADER, RULES, SEMA
from tests.support.llvm import files_of, without_function
from tests.support.rules import assert_suggestions_work, findings, replay

BODIES = "clang/lib/Headers/hlsl/hlsl_intrinsics.h"
SPIRV_BUILTINS = "clang/include/clang/Basic/BuiltinsSPIRVVK.td"

AVAILABILITY = r"_HLSL_(?:16BIT_)?AVAILABILITY\(.*\)\n"
NEXT_IS = r"(?=_HLSL_BUILTIN_ALIAS.*\n.* NAME\()"
NO_CUSTOM = (r'(_NAME"\];\n.*), CustomTypeChecking', r"\1")
TWINS = r"(isDXIL() ? Intrinsic::dx_NAME : Intrinsic::spv_NAME)"

# The rule, the functions, the file, and a substitution in which NAME is the function.
PLANTED = [
    ("header-result-type", "sign firstbitlow isinf", HEADER, r"\w+3 (NAME\()", r"double3 \1"),
    ("header-result-type", "countbits", HEADER, r"uint(\d? NAME\(int\d? )", r"int\1"),
    ("header-result-type", "D3DCOLORtoUBYTE4", BODIES, r"constexpr int4", "constexpr uint4"),
    ("header-result-type", "firstbithigh", BODIES, r"uint>(\s+NAME\(T)", r"T>\1"),
    ("header-parameter-types", "frac cos", HEADER, r"float(\d? NAME\()float", r"double\1double"),
    ("header-parameter-types", "WaveReadLaneAt", HEADER, r"(NAME\(\w+), uint32_t", r"\1, int32_t"),
    ("header-parameter-types", "ldexp", BODIES, r"NAME\(T X, T Exp\)", "NAME(T X)"),
    ("missing-overloads", "clamp max sign", HEADER, r"NAME\(uint(\d?)\b", r"other(uint\1"),
    ("header-availability", "dot4add_i8packed WaveIsFirstLane", HEADER, AVAILABILITY + NEXT_IS, ""),
    ("header-availability", "dot4add_u8packed AddUint64", HEADER, rf"6\.\d\)\n{NEXT_IS}", "6.3)\n"),
    ("header-availability", "dot2add", BODIES, r"6\.4", "6.2"),
    ("header-16-bit", "frac lerp clamp", HEADER, rf"6\.2\)\n{NEXT_IS}", "6.0)\n"),
    ("header-16-bit", "sin exp mad", HEADER, AVAILABILITY + NEXT_IS, ""),
    ("header-16-bit", "cos pow", HEADER, rf"16BIT_(.*\n){NEXT_IS}", r"\1"),
    (
        "header-convergent",
        "WaveActiveSum WaveIsFirstLane WaveActiveBallot GroupMemoryBarrierWithGroupSync",
        HEADER,
        r"__attribute__\(\(convergent\)\) (\w+ NAME\()",
        r"\1",
    ),
    ("builtin-sema-case", "frac firstbitlow lerp", SEMA, r"(case Builtin::BI)\w+_NAME:", r"\1x:"),
    ("builtin-prototype", "dot4add_u8packed", BUILTINS, r'(_NAME"\];\n.*\n.*")unsigned ', r"\1"),
    ("builtin-custom-type-checking", "frac lerp rsqrt", BUILTINS, *NO_CUSTOM),
    (
        "builtin-custom-type-checking",
        "ddx ddy fwidth",
        SPIRV_BUILTINS,
        r"(def NAME .*), CustomTypeChecking",
        r"\1",
    ),
    ("builtin-elementwise-name", "dot all any", None, r"hlsl_NAME\b", "hlsl_elementwise_NAME"),
    ("codegen-target-switch", "frac lerp rsqrt", CODEGEN, r"(?i)CGM\S+getNAMEIntrinsic\(\)", TWINS),
    ("copied-name", "frac lerp normalize", CODEGEN, '"NAME operand', '"length operand'),
    ("copied-name", "cos step dot", HEADER, r"(\\fn \w+) NAME\(", r"\1 sin("),
]  # fmt: skip

# Every error and warning in the trees, each read against the source and DXC.
HIDDEN_HALF = {
    ("header-16-bit", name) for name in ("acos", "asin", "atan", "cosh", "sinh", "tan", "tanh")
}
ANY_TYPE = {("sema-extra-type", "all"), ("sema-extra-type", "any")}
DEFECTS = {
    "19": HIDDEN_HALF
    | ANY_TYPE
    | {("builtin-elementwise-name", "all"), ("builtin-elementwise-name", "any")},
    "2024_09": HIDDEN_HALF | ANY_TYPE,
    "22": {
        *(("header-16-bit", f"WaveActive{name}") for name in ("Max", "Min", "Sum")),
        ("header-16-bit", "WaveReadLaneAt"),
        ("codegen-target-switch", "WaveActiveMax"),
        ("codegen-target-switch", "WaveActiveMin"),
        # It refuses only unsigned integers, which LLVM 23 has mended.
        ("sema-extra-type", "abs"),
    },
}
# Only a new function draws these. LLVM has since added all of the types.
MISSING_TYPES = {
    "19": ["abs", "reversebits"],
    "2024_09": ["abs", "reversebits"],
    "22": ["reversebits", "NonUniformResourceIndex"],
}


@pytest.mark.parametrize(
    ("rule", "name", "path", "pattern", "replacement"),
    [(rule, name, *rest) for rule, names, *rest in PLANTED for name in names.split()],
)
def test_a_planted_mistake_is_caught(llvm_22, rule, name, path, pattern, replacement):
    files = files_of(llvm_22)
    base, head = without_function(files, name), dict(files)
    for each in [path] if path else [BUILTINS, HEADER, SEMA, CODEGEN]:
        old, new = (text.replace("NAME", name) for text in (pattern, replacement))
        head[each] = re.sub(old, new, files[each])
    # By place, as a planted name changes the identity of what was there.
    before = {(each.rule, each.path, each.line) for each in findings(base, files, rule, *RULES)}
    found = [
        f for f in findings(base, head, rule, *RULES) if (f.rule, f.path, f.line) not in before
    ]
    assert [each.rule for each in found] == [rule]
    if found[0].suggestion:
        assert_suggestions_work(base, head, rule)


def test_replaying_every_function_draws_only_real_defects(real_llvm, request):
    drawn = [
        (each.rule, name)
        for name, found in replay(real_llvm).items()
        for each in found
        if all_rules()[each.rule].group in ("front_end", "overloads") and each.severity != "nit"
    ]
    tree = request.node.callspec.params["real_llvm"]
    defects = DEFECTS[tree] | {("missing-overloads", name) for name in MISSING_TYPES[tree]}
    # Those switches are in helpers, which stay in the base.
    assert sorted(drawn) == sorted(each for each in defects if each[0] != "codegen-target-switch")


def test_a_switch_in_a_new_helper_is_caught(llvm_22):
    files = files_of(llvm_22)
    base = without_function(files, "WaveActiveMax")
    helper = r"(?s)static Intrinsic::ID getWaveActiveMaxIntrinsic.*?\n}\n"
    base |= {CODEGEN: re.sub(helper, "", base[CODEGEN])}
    assert len(findings(base, files, "codegen-target-switch")) == 1


def test_an_audit_finds_the_same(real_llvm, request):
    found = audit(Analysis(MemoryTree(files_of(real_llvm)))).findings
    ours = [each for each in found if all_rules()[each.rule].group == "front_end"]
    drawn = [each.rule for each in ours if each.severity != "nit"]
    defects = DEFECTS[request.node.callspec.params["real_llvm"]]
    # `all` and `any` share a case, and so a comment.
    assert sorted(drawn) == sorted(rule for rule, _ in defects - {("sema-extra-type", "any")})
