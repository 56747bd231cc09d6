"""Each suggestion that real, merged code draws."""

import shutil

from tests.support.dxil import DXIL
from tests.support.llvm import files_of, without_function
from tests.support.rules import assert_suggestions_work, replay, tablegen_errors

# `DXIL.td` includes the intrinsics of every target.
TABLEGEN_ROOTS = (DXIL, "clang/include/clang/Basic/Builtins.td")


def test_applied_they_remove_their_findings_and_add_none(real_llvm):
    files = files_of(real_llvm)
    names = [name for name, found in replay(real_llvm).items() if any(f.suggestion for f in found)]
    assert names
    for name in names:
        result = assert_suggestions_work(without_function(files, name), files)
        edits_tablegen = any(path.endswith(".td") and result[path] != files[path] for path in files)
        if edits_tablegen and shutil.which("llvm-tblgen-22"):
            for path in TABLEGEN_ROOTS:
                assert tablegen_errors(real_llvm, result, path) == "", name
