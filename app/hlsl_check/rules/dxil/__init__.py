"""The records of `DXIL.td`, held against DXC's tables."""

FOLDERS = ("llvm/lib/", "llvm/test/")
