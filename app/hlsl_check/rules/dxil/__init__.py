"""The records of `DXIL.td`, held against DXC's tables."""

# A new overload may bring a type that its op lacks.
FOLDERS = ("llvm/lib/", "llvm/test/", "clang/lib/Headers/", "clang/include/clang/Basic/HLSL")
