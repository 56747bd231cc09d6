"""The rules on builtins, Sema and codegen."""

import pytest

from tests.support.front_end import ALIAS, BUILTINS, CODEGEN, RULES, SEMA, declaring
from tests.support.llvm import small_llvm
from tests.support.rules import assert_suggestions_work, edited, findings

RETURN = "    return emitOne(*this, E, RT.getIsNaNIntrinsic());\n"
LABEL = "  case Builtin::BI__builtin_hlsl_elementwise_isnan:\n"


def with_builtin(
    declaration,
    spelling="__builtin_hlsl_new",
    attributes="NoThrow, CustomTypeChecking",
    prototype="void(...)",
    cases=(SEMA, CODEGEN),
):
    files = declaring(declaration.replace("__builtin_elementwise_other", spelling))
    files[BUILTINS] += (
        f'\ndef HLSLNew : LangBuiltin<"HLSL_LANG"> {{\n  let Spellings = ["{spelling}"];\n'
        f'  let Attributes = [{attributes}];\n  let Prototype = "{prototype}";\n}}\n'
    )
    first = "  case Builtin::BI__builtin_hlsl_any:"
    for path in cases:
        case = f"  case Builtin::BI{spelling}:\n    return handle(E);\n"
        files = edited(files, path, first, case + first)
    return files


def review_of(head, **options):
    return findings(small_llvm(), head, *RULES, **options)


def summary(head, **options):
    return [(each.rule, each.severity) for each in review_of(head, **options)]


class TestSemaCase:
    def test_a_variadic_builtin_needs_one(self):
        (found,) = review_of(with_builtin(f"{ALIAS}float frac(float);", cases=[CODEGEN]))
        assert (found.rule, found.path) == ("builtin-sema-case", BUILTINS)
        assert "`__builtin_hlsl_new` is variadic and has no case in `SemaHLSL.cpp`" in found.message

    def test_a_label_in_a_comment_is_none(self):
        (found,) = findings(small_llvm(), edited(small_llvm(), SEMA, LABEL, f"//{LABEL}"))
        assert (found.rule, found.path) == ("regression", SEMA)

    @pytest.mark.parametrize(
        "options", [{}, {"cases": []}, {"cases": [CODEGEN], "prototype": "float(float)"}]
    )
    def test_a_case_a_first_part_or_a_fixed_prototype_draws_nothing(self, options):
        assert summary(with_builtin(f"{ALIAS}float frac(float);", **options)) == []

    def test_a_diff_alone_proves_no_absence(self):
        head = with_builtin(f"{ALIAS}float frac(float);", cases=[CODEGEN])
        assert summary(head, diff_only=True) == []


class TestCustomTypeChecking:
    @pytest.mark.parametrize("diff_only", [False, True])
    @pytest.mark.parametrize(
        ("declaration", "severity"),
        [
            ("float frac(float X) { return __builtin_hlsl_new(X); }", "warning"),
            (
                "namespace __detail {\ntemplate <class T> T frac_impl(T X) {\n"
                "  return __builtin_hlsl_new(X);\n}\n}\n"
                "float frac(float X) { return __detail::frac_impl(X); }",
                "warning",
            ),
            (
                "template <class T, class U> T refract(T I, T N, U Eta) {\n"
                "  return __builtin_hlsl_new(I, N, Eta);\n}",
                "warning",
            ),
        ],
    )
    def test_scalar_floats_need_it(self, declaration, severity, diff_only):
        head = with_builtin(declaration, attributes="NoThrow")
        assert summary(head, diff_only=diff_only) == [("builtin-custom-type-checking", severity)]

    def test_an_alias_draws_a_nit_if_sema_refuses_what_is_promoted(self):
        head = with_builtin(f"{ALIAS}float frac(float);", attributes="NoThrow")
        check = "return more(Call) || Call->getArg(0)->getType()->isDoubleType();"
        head = edited(head, SEMA, "return handle(E);", check)
        assert summary(head) == [("builtin-custom-type-checking", "nit")]

    @pytest.mark.parametrize(
        ("declaration", "prototype"),
        [
            (f"{ALIAS}float frac(float);", "void(...)"),
            (
                "template <class T> T reversebits(T X) { return __builtin_hlsl_new(X); }",
                "void(...)",
            ),
            (f"{ALIAS}float3 frac(float3);", "void(...)"),
            (f"{ALIAS}uint reversebits(uint);", "void(...)"),
            (f"{ALIAS}double saturate(double);", "void(...)"),
            (f"{ALIAS}float frac(float);", "float(float)"),
            ("float length(float2 X) { __builtin_hlsl_new(X); }", "int(...)"),
        ],
    )
    def test_nothing_else_is_promoted(self, declaration, prototype):
        assert summary(with_builtin(declaration, attributes="NoThrow", prototype=prototype)) == []


class TestElementwiseName:
    @pytest.mark.parametrize("declaration", ["float length(float3);", "int NotInDxc(int3);"])
    def test_a_reduction_is_not_elementwise(self, declaration):
        (found,) = review_of(with_builtin(ALIAS + declaration, "__builtin_hlsl_elementwise_new"))
        assert found.rule == "builtin-elementwise-name"
        assert found.message.endswith("Name it `__builtin_hlsl_new`.")

    @pytest.mark.parametrize(
        "declaration",
        [
            f"{ALIAS}float3 frac(float3);",
            f"{ALIAS}void NotInDxc(float3);",
            "float length(float2 X) { return __builtin_hlsl_elementwise_new(X).x; }",
        ],
    )
    def test_other_functions_may_be(self, declaration):
        assert summary(with_builtin(declaration, "__builtin_hlsl_elementwise_new")) == []


class TestTargetSwitch:
    @pytest.mark.parametrize(
        "code",
        [
            "return emit(isDXIL() ? Intrinsic::dx_isnan : llvm::Intrinsic::spv_isnan);",
            "if (T.isDXIL()) ID = Intrinsic::dx_isnan;\n"
            "else if (T.isSPIRV()) ID = Intrinsic::spv_isnan;\n"
            'else llvm_unreachable("no target");\nreturn emit(ID);',
            "switch (Arch) {\ncase llvm::Triple::dxil:\n"
            'return emit(Intrinsic::dx_isnan, "dx.isnan");\ncase llvm::Triple::spirv:\n'
            'return emit(Intrinsic::spv_isnan, "spv.isnan");\n}',
        ],
    )
    def test_a_choice_between_twins_is_the_getters(self, code):
        (found,) = review_of(edited(small_llvm(), CODEGEN, RETURN, code + "\n"))
        assert found.rule == "codegen-target-switch"
        assert "`dx_isnan` and `spv_isnan`" in found.message

    @pytest.mark.parametrize(
        "code",
        [
            "return emit(isDXIL() ? Intrinsic::dx_isnan : Intrinsic::spv_not_a_number);",
            "if (isDXIL()) return emit(Intrinsic::dx_isnan, X);\n"
            "X = widen(X);\nreturn emit(Intrinsic::spv_isnan, X);",
            "if (isDXIL()) return emit(Intrinsic::dx_isnan, X, Y);\n"
            "return emit(Intrinsic::spv_isnan, Y, X);",
            f"// isDXIL() ? Intrinsic::dx_isnan : Intrinsic::spv_isnan\n{RETURN}",
        ],
    )
    def test_targets_that_differ_need_a_branch(self, code):
        assert summary(edited(small_llvm(), CODEGEN, RETURN, code + "\n")) == []


class TestCopiedName:
    @pytest.mark.parametrize(
        ("code", "suggested"),
        [
            ('assert(X && "isinf operand must be a float");', '"isnan operand must'),
            ('if (!X) llvm_unreachable("Intrinsic Frac" " not supported");', "Intrinsic isnan"),
            ('assert(X && "bad type for WaveActiveSum");', 'for isnan"'),
        ],
    )
    def test_a_message_names_its_own_function(self, code, suggested):
        head = edited(small_llvm(), CODEGEN, RETURN, f"{code}\n{RETURN}")
        (found,) = review_of(head)
        assert found.rule == "copied-name"
        assert suggested in found.suggestion.text
        assert_suggestions_work(small_llvm(), head, "copied-name")

    @pytest.mark.parametrize(
        "code",
        [
            'assert(X && "IsNaN operand must be a float");',
            'assert(X && "all operands must have the same length and sign");',
            '// assert(X && "isinf operand must be a float");',
            'note("isinf operand is the same");',
        ],
    )
    def test_other_words_draw_nothing(self, code):
        assert summary(edited(small_llvm(), CODEGEN, RETURN, f"{code}\n{RETURN}")) == []

    @pytest.mark.parametrize(
        ("name", "count"), [("countbits", 1), ("firstbithigh", 0), ("firstbitlow", 0)]
    )
    def test_a_case_with_two_labels_may_name_either_and_no_other(self, name, count):
        check = "    if (SemaRef.checkArgCount(Call, 1) || wantIntegers"
        head = edited(small_llvm(), SEMA, check, f'assert(Call && "{name} takes one");\n{check}')
        found = review_of(head)
        assert [(each.rule, each.suggestion) for each in found] == [("copied-name", None)] * count
        assert all("`firstbithigh` and `firstbitlow`" in each.message for each in found)

    @pytest.mark.parametrize(("helper", "count"), [("emitClip", 1), ("emitOne", 0)])
    def test_a_helper_counts_unless_it_is_shared(self, helper, count):
        files = small_llvm()
        (line,) = (each for each in files[CODEGEN].split("\n") if f"*{helper}(" in each)
        head = edited(files, CODEGEN, line, f'{line}\n  assert(E && "rcp operand is missing");')
        assert summary(head) == [("copied-name", "warning")] * count
