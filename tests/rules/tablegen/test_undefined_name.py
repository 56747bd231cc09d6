import pytest

from tests.support.dxil import DXIL, added_with
from tests.support.front_end import BUILTINS, TABLE
from tests.support.llvm import edited, files_of, small_llvm
from tests.support.rules import findings, tablegen_errors

RULE = "undefined-name"
INTRINSICS = "llvm/include/llvm/IR/Intrinsics.td"
BASE = "clang/include/clang/Basic/BuiltinsBase.td"
SMALL = small_llvm() | {INTRINSICS: "def IntrCold;\ndef int_frexp;\n", BASE: "def Consteval;\n"}
ANY = "def int_spv_any : DefaultAttrsIntrinsic<[llvm_i1_ty], [llvm_any_ty], [IntrNoMem]>"
BUILTIN = 'def HLSLAny : LangBuiltin<"HLSL_LANG">'


def in_any(old, new):
    return edited(SMALL, "IntrinsicsSPIRV.td", ANY, ANY.replace(old, new))


def in_op(name, old, new):
    return added_with(SMALL, name, old, new)[1]


@pytest.mark.parametrize(
    ("head", "function", "meant"),
    [
        (in_any("Attrs", "Attr"), "any", "DefaultAttrsIntrinsic"),
        (in_any("i1_ty", "i1_t"), "any", "llvm_i1_ty"),
        (in_any("NoMem", "NoMemory"), "any", "IntrNoMem"),
        (
            edited(SMALL, "Builtins.td", BUILTIN, BUILTIN.replace("tin<", "tn<")),
            "any",
            "LangBuiltin",
        ),
        (edited(SMALL, "Builtins.td", 'Prototype = "bool', 'Protoype = "bool'), "any", "Prototype"),
        (in_op("Discard", "[pixel", "[Pixel"), "clip", "pixel"),
        (in_op("Sin", "all_stages", "all_stage"), "sin", "all_stages"),
        (
            in_op("Unpack4x8", "dx_unpack_u8u32", "dxil_unpack_u8u32"),
            "unpack_u8u32",
            "int_dx_unpack_u8u32",
        ),
        (in_op("Sin", "int_sin", "int_sine"), "sin", "int_sin"),
        (in_op("Sin", "ReadNone", "ReadNon"), "sin", "ReadNone"),
        (in_op("FirstbitLo", "firstbitlow", "firstbitlo"), "firstbitlow", "int_dx_firstbitlow"),
        (in_op("WaveActiveOp", "Kind_Sum", "Kind_sum"), "WaveActiveSum", "WaveOpKind_Sum"),
    ],
)
def test_a_misspelt_name_is_one_error_that_names_the_function(head, function, meant):
    (found,) = findings(SMALL, head, RULE, "dxil-*", "intrinsic-*")
    assert (found.rule, found.severity) == (RULE, "error")
    assert function in found.functions
    assert f"Did you mean `{meant}`?" in found.message
    assert findings(SMALL, head, RULE, diff_only=True) == []
    assert findings(head, head | {found.path: f"// Moved.\n{head[found.path]}"}, RULE) == []


def test_a_name_of_dxcs_is_not_taken_for_a_like_one():
    (found,) = findings(SMALL, in_op("WaveActiveOp", "Kind_Sum", "Kind_Min"), RULE)
    assert "Did you mean" not in found.message


def test_a_rule_that_knows_the_right_name_speaks_alone():
    found = findings(SMALL, in_op("Sin", "unary", "unarry"), RULE, "dxil-*")
    assert [each.rule for each in found] == ["dxil-op-class"]


def test_without_the_included_file_it_is_a_warning():
    head = in_any("IntrNoMem", "IntrCold")
    assert findings(SMALL, head, RULE) == []
    del head[INTRINSICS]
    assert [each.severity for each in findings(small_llvm(), head, RULE)] == ["warning"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (TABLE, 'foreach t = [IntTy] in def x#t : HLSLBuiltin<"x"> { let VaryingTypes = [t]; }'),
        (
            TABLE,
            'def y : HLSLBuiltin<"y"> { let Args = !foreach(t, AllIntTypes, t); let Doc = Name; }',
        ),
        (TABLE, 'include "More.td"\ndef z : HLSLNewer<"z">;'),
        (BUILTINS, 'def Other : Unknown { let Spellings = ["__builtin_other"]; }'),
        (DXIL, "def Frc : DXILOp<22, unary> { let intrinsics = [IntrinSelect<int_dx_frac>]; }"),
    ],
)
def test_variables_other_languages_and_work_to_come_draw_nothing(path, text):
    assert findings(SMALL, SMALL | {path: f"{SMALL[path]}{text}\n"}, RULE) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "root"),
    [
        ("DXIL.td", "[library, pixel]", "[library, fragment]", DXIL),
        ("DXIL.td", 'let Doc = "Returns sine', 'let Docs = "Returns sine', DXIL),
        (
            "IntrinsicsDirectX.td",
            "[llvm_i32_ty], [llvm_i1_ty]",
            "[llvm_uint_ty], [llvm_i1_ty]",
            DXIL,
        ),
        ("Builtins.td", "HLSLAll : LangBuiltin", "HLSLAll : HLSLBuiltin", BUILTINS),
    ],
)
def test_tablegen_agrees(llvm_22, name, old, new, root):
    includes = {path: (llvm_22 / path).read_text(encoding="utf-8") for path in (INTRINSICS, BASE)}
    base = files_of(llvm_22) | includes
    head = edited(base, name, old, new)
    (found,) = findings(base, head, RULE)
    undefined = found.message.partition("names `")[2].partition("`")[0]
    assert found.severity == "error"
    assert f"'{undefined}'" in tablegen_errors(llvm_22, head, root)
