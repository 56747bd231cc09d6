"""Rules on the methods of buffers, textures and the other built-in types."""

FOLDERS = ("clang/lib/Sema/", "clang/lib/CodeGen/", "llvm/include/", "llvm/lib/")
ONLY_FOR_METHODS = True
