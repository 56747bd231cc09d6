"""Rules on the element types and shapes that a function takes."""

FOLDERS = ("clang/include/", "clang/lib/", "clang/test/")
