"""Rules on LLVM intrinsics, and on what the two back ends make of them."""

FOLDERS = ("llvm/include/", "llvm/lib/")
