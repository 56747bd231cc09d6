"""A change to the small LLVM tree that draws a maintainer's three requests."""

import re
from functools import cache

from tests.support.llvm import small_llvm, without_function
from tests.support.reviews import DXIL

RULES = {"dxil-op-name", "dxil-op-class", "dxil-op-result"}


@cache
def base_and_faulty_head():
    files = small_llvm()
    faulty = re.sub(
        r"(?s)def FirstbitLo : DXILOp<32, unaryBits>(.*?)result = Int32Ty",
        r"def FBL : DXILOp<32, unary>\1result = OverloadTy",
        files[DXIL],
    )
    return without_function(files, "firstbitlow"), files | {DXIL: faulty}
