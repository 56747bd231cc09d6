"""The facts that DXC's and SPIR-V's own tables give."""

from collections.abc import Mapping
from typing import NamedTuple

ShaderModel = tuple[int, int]

# Before it, DXIL has no vectors: every op is called once for each element.
VECTOR_SHADER_MODEL = (6, 9)


class DxilOp(NamedTuple):
    opcode: int
    name: str
    # As in the `dx.op.<class>` call and in DXIL.td: `unaryBits`.
    op_class: str
    # Types are spelt as in hctdb.py: `i32`, `f`, `v`, `res`, `$o` for the overload type.
    result: str
    # Without the leading opcode.
    arguments: tuple[str, ...]
    argument_names: tuple[str, ...]
    # hctdb.py's overload string: `wil`, or `v` for none. The element types of vector overloads
    # follow a `<`, and commas separate the dimensions of an op that has several.
    overloads: str
    shader_model: ShaderModel
    # Empty means every stage.
    stages: tuple[str, ...]
    # `ReadNone`, `ReadOnly`, `NoDuplicate`, `NoReturn`, `ArgMemOnly`, or None.
    attribute: str | None
    # Any of `wave` (sets the wave-ops shader flag), `gradient`, `derivative`, `convergent`,
    # `barrier` and `feedback`.
    flags: tuple[str, ...]
    # The earlier shader model for which DXC rewrites the op into others; it is not valid there.
    translated_shader_model: ShaderModel | None
    # Scalar overloads that came after the op itself, by letter.
    later_overloads: Mapping[str, ShaderModel]

    @property
    def scalar_overloads(self) -> str:
        """The letters of the first dimension's scalar overloads; empty if there are none."""
        return self.overloads.partition(",")[0].partition("<")[0].removeprefix("v")

    @property
    def vector_overloads(self) -> str:
        """The letters of the element types of the first dimension's vector overloads."""
        return self.overloads.partition(",")[0].partition("<")[2]

    def shader_model_of(self, overload: str, *, is_vector: bool = False) -> ShaderModel:
        """The first shader model that has the overload with this letter."""
        scalar = self.later_overloads.get(overload, self.shader_model)
        return max(scalar, VECTOR_SHADER_MODEL) if is_vector else scalar


class ConstantArgument(NamedTuple):
    """A constant argument that tells a function from the others that share its op."""

    # One of the op's `argument_names`.
    argument: str
    # By DXC's name, `WaveOpKind::Sum`. Two values are the signed and the unsigned variant.
    # A number that has no name there stands for itself: `-1`.
    values: Mapping[str, int]


class Function(NamedTuple):
    """An HLSL function or method, and what its checklist is when no issue is at hand."""

    name: str
    category: str
    # One for each line that gen_intrin_main.txt has for it, readable as a declaration.
    signatures: tuple[str, ...]
    shader_model: ShaderModel
    stages: tuple[str, ...]
    # Every op that DXC lowers it to; none if that is plain IR.
    opcodes: tuple[int, ...]
    # Those that are the function itself for some of its overloads (`FAbs` for `abs`), not parts
    # of a formula (`IMax` for `abs`) or of a resource access.
    own_opcodes: tuple[int, ...]
    constant_arguments: tuple[ConstantArgument, ...]
    # Whether DXC can compile it to DXIL.
    has_dxil: bool
    # Whether DXC can compile it to SPIR-V.
    has_spirv: bool
    # Its number in llvm/llvm-project.
    issue: int | None

    @property
    def is_direct(self) -> bool:
        """Whether it has ops and each is the function itself, as for `firstbithigh`."""
        return bool(self.opcodes) and self.own_opcodes == self.opcodes
