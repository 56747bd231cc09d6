"""Reviews llvm-project pull requests that implement HLSL intrinsics."""
