"""Rules on the headers, the builtins, Sema and codegen."""

FOLDERS = ("clang/include/", "clang/lib/")
