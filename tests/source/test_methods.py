"""Which methods the C++ that sets up the built-in types declares."""

import pytest

from hlsl_check.source.files import Files
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import edited
from tests.support.llvm_methods import llvm_with_methods

SET_UP, BUILDER = "HLSLExternalSemaSource.cpp", "HLSLBuiltinTypeDeclBuilder.cpp"
LOOP = "  for (const auto &Each : Counters)\n"
COUNTERS = {"RWStructuredBuffer::IncrementCounter", "RWStructuredBuffer::DecrementCounter"}


def table_of(files):
    return LlvmSource(Files(MemoryTree(files))).methods


def signatures(table):
    return {name: [each.signature for each in its] for name, its in table.overloads.items()}


def with_counters(code):
    """That code stands before the loop that declares them."""
    return table_of(edited(llvm_with_methods(), BUILDER, LOOP, f"{code}\n{LOOP}"))


def test_it_follows_helpers_tables_defaults_and_the_handles_attributes():
    assert signatures(table_of(llvm_with_methods())) == {
        "RWBuffer::operator[]": ["operator[](uint)"],
        "RWBuffer::GetDimensions": ["GetDimensions(out uint)"],
        "RWStructuredBuffer::IncrementCounter": ["IncrementCounter()"],
        "RWStructuredBuffer::DecrementCounter": ["DecrementCounter()"],
        "RWStructuredBuffer::GetDimensions": ["GetDimensions(out uint, out uint)"],
        "Texture2D::operator[]": ["operator[](uint2)"],
        "Texture2D::Sample": ["Sample(SamplerState, float2)", "Sample(SamplerState, float2, int2)"],
        "Texture2DArray::Sample": [
            "Sample(SamplerState, float3)",
            "Sample(SamplerState, float3, int2)",
        ],
    }


def test_it_reads_the_builtins_and_their_constants():
    overloads = table_of(llvm_with_methods()).overloads
    (call,) = overloads["RWStructuredBuffer::DecrementCounter"][0].calls
    assert (call.spelling, call.numbers) == ("__builtin_hlsl_buffer_update_counter", (None, -1))


def test_availability_reaches_only_the_overloads_that_are_there_by_then():
    second = '  BuiltinTypeMethodBuilder(*this, "Sample", getHandleElementType())\n'
    files = edited(llvm_with_methods(), BUILDER, 'addDerivativeAvailability("Sample")', "*this")
    early = f'      .finalize();\n\n  addDerivativeAvailability("Sample");\n{second}'
    files = edited(files, BUILDER, f"      .finalize();\n\n{second}", early)
    first, later = table_of(files).overloads["Texture2D::Sample"]
    assert (first.availability.symbol, later.availability) == ("addDerivativeAvailability", None)


def test_a_call_in_a_comment_declares_nothing():
    table = table_of(edited(llvm_with_methods(), SET_UP, ".addCounter", "// .addCounter"))
    assert COUNTERS.isdisjoint(table.overloads)
    assert table.doubt_about("RWStructuredBuffer") is None


@pytest.mark.parametrize(
    "code",
    [
        "if (getResourceAttrs().ResourceClass == ResourceClass::UAV) return *this;",
        "if (!getResourceAttrs().RawBuffer)",
        "if (getHandleElementType() == AST.Char8Ty)",
    ],
)
def test_a_condition_on_the_type_is_decided(code):
    assert COUNTERS.isdisjoint(with_counters(code).overloads)


def test_a_builders_destructor_finishes_its_method():
    files = edited(llvm_with_methods(), BUILDER, "return Method.finalize();", "return *this;")
    assert signatures(table_of(files))["RWBuffer::GetDimensions"] == ["GetDimensions(out uint)"]


def test_the_builder_as_llvm_20_called_it():
    table = with_counters("""
      BuiltinTypeMethodBuilder(SemaRef, *this, "Load", AST.FloatTy)
          .addParam("Index", AST.UnsignedIntTy)
          .finalizeMethod();""")
    assert signatures(table)["RWStructuredBuffer::Load"] == ["Load(uint)"]


@pytest.mark.parametrize(
    ("code", "is_certain"),
    [
        ("if (AST.getTargetInfo().getPlatformMinVersion() >= VersionTuple(6, 6))", True),
        ("bool IsNew = !AST.getTargetInfo().getTriple().isDXIL();\nif (IsNew)", True),
        ("if (somethingElse())", False),
        ("if (somethingElse()) return *this;", False),
        ("if (Record->isCompleteDefinition()) return *this;", True),
        ("if (getHandleElementType()->isChar8Type()) return *this;", True),
    ],
)
def test_only_a_condition_on_the_target_leaves_a_method_certain(code, is_certain):
    (overload,) = with_counters(code).overloads["RWStructuredBuffer::IncrementCounter"]
    assert overload.is_certain is is_certain


@pytest.mark.parametrize("name", ['"Load" + std::to_string(N)', '("Load" + Twine(N)).str()'])
def test_a_counting_loop_may_make_the_names(name):
    table = with_counters(f"""
      for (unsigned N = 2; N <= 4; ++N) {{
        std::string Name = {name};
        BuiltinTypeMethodBuilder(*this, Name, AST.VoidTy).finalize();
      }}""")
    loads = [each.partition("::")[2] for each in table.overloads if "Load" in each]
    assert loads == ["Load2", "Load3", "Load4"]


def test_names_may_come_from_a_lambda_or_from_unpacked_pairs():
    table = with_counters("""
      auto Add = [&](StringRef Name) {
        IdentifierInfo &II = AST.Idents.get(Name, tok::TokenKind::identifier);
        DeclarationName Declared(&II);
        BuiltinTypeMethodBuilder(*this, Declared, AST.VoidTy).finalize();
      };
      std::pair<StringRef, int> Pairs[] = {{"Load", 1}, {"Store", 2}};
      for (auto [Name, Number] : Pairs)
        Add(Name);
      for (const auto &Pair : Pairs)
        Add(Pair.first);
      Add("__internal");""")
    names = {name.partition("::")[2]: len(its) for name, its in table.overloads.items()}
    assert (names["Load"], names["Store"], "__internal" in names) == (2, 2, False)


@pytest.mark.parametrize(
    "code",
    [
        "addWhatIsNotDefined();",
        "BuiltinTypeMethodBuilder(*this, nameFromElsewhere(), AST.VoidTy).finalize();",
        "addCounterMethods();",
    ],
)
def test_what_it_cannot_follow_is_a_doubt_about_that_type_alone(code):
    table = with_counters(code)
    assert "`RWStructuredBuffer`" in table.doubt_about("RWStructuredBuffer")
    assert table.doubt_about("RWBuffer") is table.doubt_about("Texture3D") is None


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (SET_UP, "Row.Name)", "nameOf(Row))"),
        (SET_UP, "defineTypes() {", "defineTypes() {{"),
        (BUILDER, "addSizeQuery() {", "addSizeQuery() {{"),
    ],
)
def test_set_up_code_that_is_beyond_us_is_a_doubt_about_every_other_type(name, old, new):
    assert table_of(edited(llvm_with_methods(), name, old, new)).doubt_about("Texture3D")


def test_a_loop_that_never_ends_is_cut_short():
    assert with_counters("for (int N = 0; N >= 0; ++N) {}").doubt_about("RWStructuredBuffer")


def test_a_class_in_a_header_is_a_doubt():
    files = llvm_with_methods()
    files["clang/lib/Headers/hlsl/hlsl_rays.h"] = "class RayQuery {\n  bool Proceed();\n};\n"
    assert "hlsl_rays.h" in table_of(files).doubt_about("RayQuery")


def test_the_builder_that_llvm_19_had_in_the_same_file():
    code = """
struct BuiltinTypeDeclBuilder {
  BuiltinTypeDeclBuilder &addSubscript() {
    auto *Method = CXXMethodDecl::Create(
        AST, Record, DeclarationNameInfo(AST.DeclarationNames.getCXXOperatorName(OO_Subscript)));
    Record->addDecl(Method);
    return *this;
  }
};
void HLSLExternalSemaSource::defineTypes() {
  CXXRecordDecl *Decl = BuiltinTypeDeclBuilder(*SemaPtr, HLSLNamespace, "RWBuffer").Record;
  onCompletion(Decl, [this](CXXRecordDecl *Decl) { BuiltinTypeDeclBuilder(Decl).addSubscript(); });
}
"""
    table = table_of({f"clang/lib/Sema/{SET_UP}": code})
    (overload,) = table.overloads["RWBuffer::operator[]"]
    assert (overload.parameters, table.doubt_about("RWBuffer")) == (None, None)


def test_a_function_that_builds_methods_is_run_whatever_it_is_called():
    renamed = "addCountersWithAvailability"
    files = {
        path: text.replace("addCounterMethods", renamed)
        for path, text in llvm_with_methods().items()
    }
    assert set(table_of(files).overloads) > COUNTERS


def test_a_type_gets_the_namespace_that_dxc_has_it_in():
    files = edited(llvm_with_methods(), SET_UP, '"RWBuffer"', '"HitObject"')
    assert "dx::HitObject::GetDimensions" in table_of(files).overloads
