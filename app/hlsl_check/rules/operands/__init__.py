"""The way of a function's arguments through the header, codegen and its intrinsic to its op."""

FOLDERS = ("clang/include/", "clang/lib/", "llvm/include/", "llvm/lib/")
