import re
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hlsl_check.analysis import Analysis
from hlsl_check.source.conditions import Truth, decide
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.tree import MemoryTree
from tests.support.front_end import HEADER, TABLE, declaring, record
from tests.support.llvm import files_of


def read(files):
    source = Analysis(MemoryTree(files)).source
    return [read_overloads(source, each) for each in source.declarations.get("f", ())]


def signatures(files):
    return [f"{o.result} {each.call(o)}" for each in read(files) for o in each.overloads]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("int16_t2 f(uint32_t, float3x4 M);", ["int16_t2 f(uint, float3x4)"]),
        ("void inline f(void) {}", ["void f()"]),
        ("void f(const double D, out uint2 Low);", ["void f(double, out uint2)"]),
        ("__attribute__((convergent)) vector<half, 3> f(Thing &T);", ["half3 f(...)"]),
        ("unsigned f(unsigned int);", ["None f(...)"]),
        (
            "template <typename T, int N>\nconstexpr T f(__detail::HLSL_FIXED_VECTOR<T, N> V) {}",
            ["T f(vector<T, N>)"],
        ),
        (
            "template <typename T, int N> const inline __detail::enable_if_t<(N > 1) &&\n"
            "  (is_same<int, T>::value || __detail::is_same<T, uint>::value), vector<bool, N>>\n"
            "f(vector<T, N> X) {}",
            ["vector<bool, N> f(vector<int, N>)", "vector<bool, N> f(vector<uint, N>)"],
        ),
        ("template <class T> enable_if_t<!is_same<half, T>::value, T> f(T);", ["T f(T)"]),
        ("template <class T> enable_if_t<is_small<T>::value, T> f(T);", ["None f(...)"]),
        ("template <typename T, typename U> T f(U, int);", ["None f(U, int)"]),
    ],
)
def test_written_signatures(text, expected):
    assert signatures(declaring(text)) == expected


@pytest.mark.parametrize(
    ("attribute", "expected"),
    [
        ("", (None, None)),
        ("_HLSL_AVAILABILITY(shadermodel, 6.10)", ((6, 10), (6, 10))),
        ("_HLSL_AVAILABILITY_STAGE(shadermodel, 6.1, pixel)", ((6, 1), (6, 1))),
        ("__attribute__((availability(shadermodel, introduced = 6.4)))", ((6, 4), (6, 4))),
        ("_HLSL_16BIT_AVAILABILITY(shadermodel, 6.2)", (None, (6, 2))),
        ("_HLSL_16BIT_AVAILABILITY(shadermodel, 6.2, 6.0)", ((6, 0), (6, 2))),
        ("_HLSL_16BIT_AVAILABILITY_SHADERMODEL_DEFAULT()", (None, (6, 2))),
    ],
)
def test_written_availability(attribute, expected):
    (declared,) = read(declaring(f"{attribute}\nhalf f(half);"))
    assert declared.knows_attributes
    assert [(o.availability, o.availability_16) for o in declared.overloads] == [expected]


@pytest.mark.parametrize("text", ["_HLSL_WAVE", "_HLSL_AVAILABILITY(shadermodel, NEW)", "[[a]]"])
def test_an_unknown_attribute_may_hide_any(text):
    assert not read(declaring(f"{text} int f(int);"))[0].knows_attributes


def test_a_condition_with_an_open_bracket_could_be_either():
    assert decide("!({ (A)", lambda _: Truth.YES) is Truth.EITHER


def test_a_record_expands_by_type_and_shape():
    text = record(
        "f",
        "Args = [Varying, VaryingElemType, VectorType<UIntTy, 4>]",
        "ReturnType = VaryingShape<BoolTy>",
        "VaryingTypes = [IntTy]",
        "VaryingVecSizes = [3]",
        "VaryingLongVector = 1",
        "VaryingMatDims = [Mat2x4]",
    )
    assert signatures(declaring(text)) == [
        "bool f(int, int, uint4)",
        "bool3 f(int3, int, uint4)",
        "vector<bool, N> f(vector<int, N>, int, uint4)",
        "bool2x4 f(int2x4, int, uint4)",
    ]


def test_a_record_gets_the_16_bit_conventions():
    types = "VaryingTypes = [HalfTy, Int16Ty, IntTy]"
    (declared,) = read(
        declaring(record("f", types, "VaryingVecSizes = []", "Availability = SM6_0"))
    )
    assert [(o.availability_16, o.is_guarded) for o in declared.overloads] == [
        ((6, 2), False),
        ((6, 2), True),
        ((6, 0), False),
    ]


def test_a_record_is_read_without_the_top_of_its_file():
    text = record("f", "VaryingTypes = UnsignedIntTypes", parent="HLSLTwoArgBuiltin")
    found = signatures({TABLE: text})
    assert len(found) == 15
    assert {"uint16_t f(uint16_t, uint16_t)", "uint64_t4 f(uint64_t4, uint64_t4)"} < set(found)


@pytest.mark.parametrize("field", ["Args = 3", "VaryingTypes = Unknown", "Availability = Soon"])
def test_a_half_written_record_is_not_read(field):
    assert read(declaring(record("f", field))) == [None]


WORDS = "template < > ( ) , T typename enable_if_t is_same ::value vector int half4 out 2 || ! "
WORDS += "_HLSL_AVAILABILITY __attribute__ shadermodel 6.2 & ²"
soup = st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(soup, soup)
def test_any_head_is_read_or_refused(before, parameters):
    for declared in read({HEADER: f"{before} f({parameters});"}):
        assert declared is None or declared.call(declared.overloads[0]).startswith("f(")


@pytest.mark.skipif(not shutil.which("clang-22"), reason="clang-22 is not installed")
def test_clang_agrees_on_every_overload_of_llvm_22(llvm_22, tmp_path):
    source = Analysis(MemoryTree(files_of(llvm_22))).source
    lines = []
    for name in sorted(source.declared_functions):
        for declaration in source.declarations[name]:
            for overload in read_overloads(source, declaration).overloads:
                types = [instance(each) for each in overload.types]
                parameters = ", ".join(f"{each} P{n}" for n, each in enumerate(types[1:]))
                call = f"{name}({', '.join(f'P{n}' for n in range(len(types) - 1))})"
                same = f"__is_same(__remove_const(decltype({call})), {types[0]})"
                lines.append(f'void F{len(lines)}({parameters}) {{ _Static_assert({same}, ""); }}')
    (tmp_path / "all.hlsl").write_text("\n".join(lines))
    options = "-finclude-default-header -fnative-half-type -fnative-int16-type -fsyntax-only"
    command = ["clang-22", "-cc1", *options.split(), "-triple", "dxil-pc-shadermodel6.6-library"]
    command += ["-internal-isystem", llvm_22 / "clang/lib/Headers", tmp_path / "all.hlsl"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert len(lines) > 900
    assert re.findall("error: .*", result.stderr) == []


def instance(template):
    sizes = tuple(size if isinstance(size, int) else 3 for size in template.sizes)
    element = "float" if template.is_generic else template.element
    return template._replace(element=element, sizes=sizes)
