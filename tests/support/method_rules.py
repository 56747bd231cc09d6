"""Reviews edits to the small tree with methods."""

from hlsl_check.model import State
from hlsl_check.review import review
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import change_between, edited
from tests.support.llvm_methods import llvm_with_methods

TREE = llvm_with_methods()
BUILDER, SET_UP = "HLSLBuiltinTypeDeclBuilder.cpp", "HLSLExternalSemaSource.cpp"
LAST_ROW = '    {"Texture2DArray", ResourceDimension::Dim2D, true, Has::Sample},\n'
SAMPLES = ("Texture2D::Sample", "Texture2DArray::Sample")


def built(old, new="", files=TREE):
    return edited(files, BUILDER, old, new)


def with_texture(name, dimension, files=TREE):
    row = f'    {{"{name}", ResourceDimension::{dimension}, false, Has::Sample}},\n'
    return edited(files, SET_UP, LAST_ROW, LAST_ROW + row)


def line_of(finding, files):
    return files[finding.path].split("\n")[finding.line - 1]


def wrong_steps(head, base=TREE):
    methods = review(change_between(base, head, "[HLSL] A change"), MemoryTree(head)).methods
    return {(m.name, step.id) for m in methods for step in m.steps if step.state is State.WRONG}
