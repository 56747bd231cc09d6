import json
import shutil
import subprocess

import pytest

from hlsl_check.cli import main
from hlsl_check.data import DATA_FOLDER, read_data
from hlsl_check.reference.refresh.dxc import dxc_fact_files
from hlsl_check.reference.refresh.spirv import spirv_fact_files

# Stands in for DXC's script, with the members that a refresh reads.
HCTDB = """
from types import SimpleNamespace as Record

def op(opcode, name, stages=()):
    slots = [Record(name=name, llvm_type=type, is_const=name == "mode")
             for name, type in [("", "$o"), ("opcode", "i32"), ("mode", "i8")]]
    return Record(dxil_opid=opcode, name=name, ops=slots, oload_types="hf",
                  shader_model=(6, opcode), shader_model_translated=(), shader_stages=stages,
                  is_reserved=name == "Spare", is_gradient=name == "Tilt", doc="Some prose.")

def slot(name, qualifier):
    return Record(name=name, param_qual=qualifier, type_name="float_like<>", component_id_idx=1,
                  component_list="LICOMPTYPE_FLOAT_LIKE", template_list="LITEMPLATE_ANY",
                  rows="IA_R", cols="IA_C")

def db_dxil():
    return Record(get_dxil_ops=lambda: [op(0, "Spare"), op(1, "Wobble", ("pixel",)), op(2, "Tilt")])

def declaration(name, ns="Intrinsics", *marks):
    return Record(name=name, ns=ns, hidden="hidden" in marks, unsigned_op="", static_member=False,
                  enum_name=("IOP_" if ns == "Intrinsics" else "MOP_") + name,
                  min_shader_model=0x67 if "later" in marks else 0,
                  params=[slot(name, "AR_QUAL_OUT"), slot("x", "AR_QUAL_IN")])

def db_hlsl(lines, opcodes):
    return Record(intrinsics=[declaration(*line.split()) for line in lines])
"""

SMALL_DXC = {
    "utils/hct/hctdb.py": HCTDB,
    "utils/hct/gen_intrin_main.txt": """wobble
sway
tex2D
Tip TrayMethods
Tip TrayMethods later
Peek TrayMethods hidden
""",
    "lib/DXIL/DxilOperations.cpp": """
    {OC::Wobble, "Wobble", OCC::GSWobble, "gsWobble", Attribute::ReadNone},
    {OC::Tilt, "Tilt", OCC::Unary, "unary", Attribute::None},
""",
    "lib/HLSL/HLOperationLower.cpp": """
Value *Lean(Value *V) {
  // Once OpCode::Wobble.
  return Emit(DXIL::OpCode::Tilt, V);
}
Value *TranslateSway(CallInst *CI,
                     OP::OpCode opcode) {

  return Lean(CI);
}
IntrinsicLower gLowerTable[] = {
    {IntrinsicOp::IOP_wobble, TrivialUnaryOperation, DXIL::OpCode::Wobble},
    {IntrinsicOp::IOP_sway, TranslateSway,
     DXIL::OpCode::NumOpCodes},
    {IntrinsicOp::MOP_Tip, TranslateTip, DXIL::OpCode::Tilt},
};
""",
    "include/dxc/DXIL/DxilConstants.h": "enum class Mode : unsigned { Slow = 0x1, Wide };",
    "tools/clang/lib/Sema/SemaHLSL.cpp": """
static const ArBasicKind g_FloatLikeCT[] = {AR_BASIC_FLOAT32, AR_BASIC_FLOAT16, AR_BASIC_UNKNOWN};
    g_FloatLikeCT, // LICOMPTYPE_FLOAT_LIKE
enum ArBasicKind { AR_OBJECT_TRAY, AR_OBJECT_VK_TRAY, AR_OBJECT_LID, AR_BASIC_MAXIMUM_COUNT };
const char *g_ArBasicTypeNames[] = {"Tray", /* "Cup", */ "DeepTray", "Lid"};
const ArBasicKind g_ArBasicKindsAsTypes[] = {AR_OBJECT_LID, AR_OBJECT_TRAY, AR_OBJECT_VK_TRAY};
const Subscript g_ArBasicKindsSubscripts[] = {{0, false}, {2, false}, {2, false}};
  case AR_OBJECT_TRAY:
  case AR_OBJECT_VK_TRAY:
    *intrinsics = g_TrayMethods;
""",
    "tools/clang/lib/SPIRV/SpirvEmitter.cpp": """
SpirvEmitter::processIntrinsicCallExpr(const CallExpr *call) {
  case hlsl::IntrinsicOp::IOP_sway: {
    emitError("no sway");
  }
    INTRINSIC_OP_CASE(wobble, Wobble, true);
}
SpirvEmitter::processIntrinsicMemberCall(const CallExpr *call) {
  case IntrinsicOp::MOP_Tip:
    return make(spv::Op::OpImageRead);
}
""",
    "tools/clang/test/CodeGenSPIRV/tray.hlsl": "Tray t; t.Tip(t[0]); // CHECK: OpImageFetch",
    "tools/clang/test/CodeGenSPIRV/lid.hlsl": "Lid l; l.Tip(0); // CHECK: OpImageWrite",
}

CATEGORIES = 'categories."*Tray" = "Trays"\n'

SMALL_SPIRV_HEADERS = {
    "include/spirv/unified1/spirv.core.grammar.json": """{
  "instructions": [{"opname": "OpSway", "opcode": 7, "version": "None", "aliases": ["OpSwayNV"],
                    "operands": [{"kind": "IdResult"}, {"kind": "IdScope", "name": "Execution"},
                                 {"kind": "IdRef", "name": "Way 1, Way 2", "quantifier": "*"}]}],
  "operand_kinds": [
    {"kind": "BuiltIn", "enumerants": []}, {"kind": "Capability", "enumerants": []},
    {"kind": "Scope", "enumerants": [{"enumerant": "Near", "value": "0x10", "aliases": ["By"]}]}]
}""",
    "include/spirv/unified1/extinst.glsl.std.450.grammar.json": '{"instructions": []}',
}


def git(root, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=root, text=True).strip()


def make_checkout(root, files, newline="\n"):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, newline=newline)
    git(root, "init", "--quiet")
    git(root, "commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--message=Start")
    return root


@pytest.fixture
def small_dxc(tmp_path):
    return make_checkout(tmp_path / "dxc", SMALL_DXC)


@pytest.fixture
def data(tmp_path, monkeypatch):
    folder = tmp_path / "checklists"
    folder.mkdir()
    (folder / "lowering.toml").write_text("")
    (folder / "spirv_lowering.toml").write_text("")
    (folder / "method_lowering.toml").write_text(CATEGORIES)
    (folder / "functions.json").write_text('{"functions": []}')
    monkeypatch.setattr("hlsl_check.cli.refresh.DATA_FOLDER", folder)
    return folder


@pytest.fixture
def refusal(data, capsys):
    """Runs a refresh that must fail and change nothing, and returns its one line."""

    def run(*arguments):
        before = {file: file.read_bytes() for file in data.iterdir()}
        assert main(["refresh", *map(str, arguments)]) == 2
        assert {file: file.read_bytes() for file in data.iterdir()} == before
        [line] = capsys.readouterr().err.splitlines()
        return line

    return run


def refreshed_functions(dxc, data):
    assert main(["refresh", "--dxc", str(dxc)]) == 0
    rows = json.loads((data / "functions.json").read_text())["functions"]
    return {row["name"]: row for row in rows}


def test_ops_come_with_the_commit_and_without_prose(small_dxc, data):
    refreshed_functions(small_dxc, data)
    facts = json.loads((data / "dxil_ops.json").read_text())
    assert (facts["commit"], facts["reserved"]) == (git(small_dxc, "rev-parse", "HEAD"), [0])
    assert facts["ops"][0] == {
        "opcode": 1,
        "name": "Wobble",
        "class": "gsWobble",
        "result": "$o",
        "arguments": {"mode": "i8"},
        "constants": ["mode"],
        "overloads": "hf",
        "shader_model": [6, 1],
        "attribute": "ReadNone",
        "stages": ["pixel"],
    }


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_functions_follow_the_table_and_the_helpers(tmp_path, data, newline):
    rows = refreshed_functions(make_checkout(tmp_path / "dxc", SMALL_DXC, newline), data)
    assert {name: (row["ops"], row.get("own_ops"), row["spirv"]) for name, row in rows.items()} == {
        "sway": ({"Tilt": 2}, None, False),
        "wobble": ({"Wobble": 1}, ["Wobble"], True),
    }
    assert rows["wobble"]["signatures"] == ["float_like<> wobble(float_like<> x)"]


def test_edits_survive(small_dxc, data):
    edited = {"functions": [{"name": "sway", "category": "Motion", "issue": 12}]}
    (data / "functions.json").write_text(json.dumps(edited), encoding="utf-8-sig")
    (data / "lowering.toml").write_text(
        '[functions.sway]\nown_ops = ["Wobble"]\nselectors.mode = ["Mode::Slow|Wide"]\n',
        encoding="utf-8-sig",
    )
    rows = refreshed_functions(small_dxc, data)
    assert (rows["sway"]["category"], rows["sway"]["issue"]) == ("Motion", 12)
    assert (rows["sway"]["ops"], rows["sway"]["stages"]) == ({"Wobble": 1}, ["pixel"])
    assert rows["sway"]["selectors"] == {"mode": {"Mode::Slow|Wide": 3}}
    assert (rows["wobble"]["category"], rows["wobble"]["issue"]) == ("Other", None)


def refreshed_methods(dxc, data, stated=""):
    (data / "method_lowering.toml").write_text(CATEGORIES + stated)
    assert main(["refresh", "--dxc", str(dxc)]) == 0
    files = ("methods.json", "method_overloads.json", "spirv_methods.json")
    return [json.loads((data / name).read_text()) for name in files]


def test_sema_gives_each_type_its_methods_and_its_subscript(small_dxc, data):
    facts, overloads, spirv = refreshed_methods(small_dxc, data)
    assert facts["types"] == {
        "Tray": {"category": "Trays"},
        "vk::DeepTray": {"category": "Trays", "twin": "Tray"},
    }
    subscript, tip = facts["methods"]
    assert subscript["signatures"] == ["T operator[](uint2 index)"]
    assert (tip["name"], tip["own_ops"], tip["derivatives"]) == ("Tip", ["Tilt"], True)
    assert [row["shader_model"] for row in overloads["methods"]] == [[6, 0], [6, 2], [6, 7]]
    [row] = spirv["methods"]
    assert (row["instructions"], row["untested"]) == ({"any": "OpImageRead"}, ["OpImageRead"])


def test_a_later_pattern_wins(small_dxc, data):
    stated = """
        methods."Tray::*" = { own_ops = ["Wobble"], selectors.mode = [-1] }
        methods."*::Tip".own_ops = ["Tilt"]
        spirv."Tray::*".instructions = "OpImageFetch"
        spirv."*::Tip" = {}
    """
    facts, _, spirv = refreshed_methods(small_dxc, data, stated)
    assert [row["own_ops"] for row in facts["methods"]] == [["Wobble"], ["Tilt"]]
    assert facts["methods"][1]["selectors"] == {"mode": {"-1": -1}}
    assert spirv["methods"] == [
        {"type": "Tray", "name": "operator[]", "instructions": {"any": "OpImageFetch"}}
    ]


@pytest.mark.parametrize(
    ("stated", "cause"),
    [
        ("lowering = {}", "unknown key: lowering"),
        ('categories.Cup = "Cups"', "unknown type: Cup"),
        ('namespaces.CupMethods = "Cup"', "unknown namespace: CupMethods"),
        ('methods."*::Tip *::Peek".dxil = true', "unknown method: *::Peek"),
        ('methods."*::Tip".own_ops = ["Tap"]', "unknown op: Tap"),
        ('methods."*::Tip".selectors.kind = [1]', "unknown argument: kind"),
        ('spirv."*::Tip".instructions = "OpTip"', "unknown instruction or built-in: OpTip"),
        # Only a test of another type has it.
        ('spirv."*::Tip".instructions = "OpImageWrite"', "does not bear out"),
    ],
)
def test_a_wrong_statement_on_methods_is_refused(small_dxc, data, refusal, stated, cause):
    (data / "method_lowering.toml").write_text(CATEGORIES + stated)
    line = refusal("--dxc", small_dxc)
    assert cause in line
    assert "method_lowering.toml" in line


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"DeepTray"', '"Bowl"', "vk::Bowl is new"),
        ("g_TrayMethods", "nullptr", "no type has DXC's TrayMethods"),
        ("{0, false}, ", "", "does not have one entry for each kind"),
        ("g_ArBasicTypeNames", "g_Names", "has no g_ArBasicTypeNames"),
    ],
)
def test_no_method_is_lost_when_sema_changes(small_dxc, refusal, old, new, cause):
    sema = small_dxc / "tools/clang/lib/Sema/SemaHLSL.cpp"
    sema.write_text(sema.read_text().replace(old, new))
    assert cause in refusal("--dxc", small_dxc)


def test_a_second_refresh_changes_nothing(small_dxc, data, capsys):
    refreshed_functions(small_dxc, data)
    refreshed_functions(small_dxc, data)
    outcomes = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert outcomes == ["updated"] * 7 + ["unchanged"] * 7


def test_spirv_facts(tmp_path, data):
    headers = make_checkout(tmp_path / "headers", SMALL_SPIRV_HEADERS)
    assert main(["refresh", "--spirv-headers", str(headers)]) == 0
    facts = json.loads((data / "spirv.json").read_text())
    assert facts["commit"] == git(headers, "rev-parse", "HEAD")
    operands = ["Result", "Execution", "Way 1*"]
    assert facts["instructions"] == [
        {"name": "OpSway", "number": 7, "aliases": ["OpSwayNV"], "operands": operands}
    ]
    assert facts["enums"] == {"Scope": {"Near": 16, "By": 16}}


def test_a_wrong_folder_is_refused(small_dxc, tmp_path, refusal):
    assert "--dxc or --spirv-headers" in refusal()
    assert "is not a checkout of DXC" in refusal("--dxc", tmp_path / "absent")
    assert "of SPIRV-Headers" in refusal("--dxc", small_dxc, "--spirv-headers", small_dxc)


def test_a_copy_does_not_take_the_commit_of_a_repository_around_it(small_dxc, refusal):
    copy = shutil.copytree(small_dxc, small_dxc / "copy", ignore=shutil.ignore_patterns(".git"))
    assert "no commit to record" in refusal("--dxc", copy)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("utils/hct/hctdb.py", "running it failed"),
        ("lib/DXIL/DxilOperations.cpp", "lacks Wobble"),
        ("lib/HLSL/HLOperationLower.cpp", "gLowerTable lacks IOP_sway"),
        ("tools/clang/lib/Sema/SemaHLSL.cpp", "LICOMPTYPE_FLOAT_LIKE"),
        ("tools/clang/lib/SPIRV/SpirvEmitter.cpp", "no processIntrinsicCallExpr"),
    ],
)
def test_a_source_that_has_changed_its_form_is_named(small_dxc, refusal, path, cause):
    (small_dxc / path).write_text("moved elsewhere")
    assert cause in refusal("--dxc", small_dxc)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("lowering.toml", "[functions", "not valid TOML"),
        ("lowering.toml", "functions.swing.dxil = true", "unknown function: swing"),
        ("lowering.toml", "functions.sway.ops = []", "unknown key: ops"),
        ("lowering.toml", 'functions.sway.own_ops = "Tilt"', "sway.own_ops must be an array"),
        ("lowering.toml", 'functions.sway.own_ops = ["Tip"]', "unknown op: Tip"),
        ("lowering.toml", "functions.sway.selectors.kind = []", "unknown argument: kind"),
        ("lowering.toml", 'functions.sway.selectors.mode = ["Mode::Up"]', "constant: Mode::Up"),
        ("functions.json", '{"functions": [,]}', "not valid JSON"),
        ("functions.json", '{"functions": [{"name": "sway"}]}', "lacks a field, 'category'"),
        (
            "functions.json",
            '{"functions": [{"name": "swing", "category": "", "issue": 1}]}',
            "swing",
        ),
    ],
)
def test_an_edit_that_cannot_be_kept_is_refused(small_dxc, data, refusal, name, text, cause):
    (data / name).write_text(text)
    assert cause in refusal("--dxc", small_dxc)


def test_the_shipped_dxc_facts_equal_a_refresh(dxc):
    files = dxc_fact_files(dxc, DATA_FOLDER)
    assert [name for name, text in files.items() if text != read_data(name)] == []


def test_the_shipped_spirv_facts_equal_a_refresh(spirv_headers):
    files = spirv_fact_files(spirv_headers)
    assert [name for name, text in files.items() if text != read_data(name)] == []
