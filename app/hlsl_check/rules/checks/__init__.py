"""What the tests of HLSL functions check, held against their chains and against FileCheck."""

FOLDERS = ("clang/test/", "llvm/test/")
