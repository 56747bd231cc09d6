"""Adds declarations and code to the front end of the small LLVM tree."""

from tests.support.llvm import small_llvm

TABLE = "clang/include/clang/Basic/HLSLIntrinsics.td"
HEADER = "clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h"
BUILTINS = "clang/include/clang/Basic/Builtins.td"
SEMA = "clang/lib/Sema/SemaHLSL.cpp"
CODEGEN = "clang/lib/CodeGen/CGHLSLBuiltins.cpp"

# Most tests declare a function for one type, and need not hear of the others.
RULES = ("header-(?!unsigned)*", "builtin-*", "codegen-*", "sema-*", "copied-name")

ALIAS = "_HLSL_BUILTIN_ALIAS(__builtin_elementwise_other)\n"


def record(name, *fields, parent="HLSLOneArgBuiltin"):
    lets = "".join(f"  let {field};\n" for field in fields)
    return f'def hlsl_new_{name} : {parent}<"{name}", "__builtin_elementwise_other"> {{\n{lets}}}\n'


def declaring(text):
    """The small tree with a record in the table, or anything else in the header."""
    files = small_llvm()
    if text.startswith("def "):
        return files | {TABLE: f"{files[TABLE]}\n{text}"}
    end = "} // namespace hlsl"
    return files | {HEADER: files[HEADER].replace(end, f"{text}\n\n{end}")}
