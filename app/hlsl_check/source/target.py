"""The two back ends, and how source code names them."""

from enum import StrEnum


class Target(StrEnum):
    """The value is the prefix of the target's intrinsics."""

    DIRECTX = "dx"
    SPIRV = "spv"

    @property
    def label(self) -> str:
        return "DirectX" if self is Target.DIRECTX else "SPIR-V"

    @property
    def architecture(self) -> str:
        return "dxil" if self is Target.DIRECTX else "spirv"

    @property
    def other(self) -> Target:
        return Target.SPIRV if self is Target.DIRECTX else Target.DIRECTX

    def owns(self, intrinsic: str) -> bool:
        """`intrinsic` is spelt as in C++: `dx_frac`."""
        return intrinsic.startswith(f"{self}_")


def is_target_intrinsic(intrinsic: str) -> bool:
    return intrinsic.startswith(("dx_", "spv_"))
