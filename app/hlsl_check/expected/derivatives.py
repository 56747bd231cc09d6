"""Where a method may compute derivatives from the other lanes of its quad."""

from hlsl_check.reference.model import ShaderModel

# Each stage that has them, with the first shader model in which it does.
DERIVATIVE_STAGES: dict[str, ShaderModel] = {
    "pixel": (6, 0),
    "compute": (6, 6),
    "mesh": (6, 6),
    "amplification": (6, 6),
}
# DXC allows them here too, but clang need not say so: a library takes the stage of its entry
# points, and clang has no node shaders.
OPTIONAL_STAGES = frozenset({"library", "node"})
