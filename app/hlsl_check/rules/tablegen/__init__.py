"""Rules on a function's records in any TableGen file."""

FOLDERS = ("clang/include/", "llvm/include/", "llvm/lib/")
