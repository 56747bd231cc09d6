"""Rules on LLVM intrinsics, and on what the two back ends make of them."""

# A new overload may bring a type that the back end cannot take.
FOLDERS = ("llvm/include/", "llvm/lib/", "clang/lib/Headers/", "clang/include/clang/Basic/HLSL")
