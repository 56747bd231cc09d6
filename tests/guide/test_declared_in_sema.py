"""Free functions that Sema declares in C++."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.model import StepId
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.guide import guides_of, pasted
from tests.support.llvm import small_llvm

SET_UP = "clang/lib/Sema/HLSLExternalSemaSource.cpp"
DEFINITIONS = """\
static void oneAtomic(Sema &S, StringRef Name, StringRef Builtin, QualType ValueTy, bool GivesOld) {
  SmallVector<QualType> Types;
  Types.push_back(ValueTy);
  Types.push_back(ValueTy);
  if (GivesOld)
    Types.push_back(ValueTy);
  declare(S, Name, Builtin, S.Context.VoidTy, Types);
}

static void allAtomics(Sema &S, StringRef Name, StringRef Builtin) {
  for (QualType Each : {S.Context.IntTy, S.Context.UnsignedIntTy})
    for (bool GivesOld : {false, true})
      oneAtomic(S, Name, Builtin, Each, GivesOld);
}

void defineAtomics(Sema &S) {
  allAtomics(S, "InterlockedAdd", "__builtin_hlsl_interlocked_add");
}
"""


def tree(old="", new=""):
    return {**small_llvm(), SET_UP: DEFINITIONS.replace(old, new)}


def declared_cells(files, name):
    (progress,) = status(Analysis(MemoryTree(files)), [name]).intrinsics
    return {cell.element: cell.is_declared for cell in progress.overloads}


def test_the_guide_writes_a_line_beside_the_kin():
    plans = guides_of(tree())
    guide = plans["InterlockedAnd"]
    (header,) = (each for each in guide.tasks if each.step is StepId.HEADER)
    assert guide.sibling.name == "InterlockedAdd"
    assert SET_UP in header.advice
    assert declared_cells(pasted(tree(), guide.snippets[:1]), "InterlockedAnd")["int"]
    assert StepId.HEADER not in [each.step for each in plans["InterlockedAdd"].tasks]
    # It has one more parameter, so the same line would be wrong.
    assert SET_UP not in [each.path for each in plans["InterlockedCompareExchange"].snippets]


def test_the_types_that_the_defining_function_names_are_declared():
    cells = declared_cells(tree(), "InterlockedAdd")
    assert cells == {"int": True, "uint": True, "int64_t": False, "uint64_t": False}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    for (bool", "    if (isWanted(Each)) for (bool"),
        ("{S.Context.IntTy, S.Context.UnsignedIntTy}", "atomicTypes()"),
        ("if (GivesOld)", "if (wantsOld(Name))"),
    ],
)
def test_what_is_beyond_us_is_unknown(old, new):
    assert set(declared_cells(tree(old, new), "InterlockedAdd").values()) == {None}
