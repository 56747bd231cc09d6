"""The facts that DXC's and SPIR-V's own tables give."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class DxilOp:
    opcode: int
    name: str
    # As in the `dx.op.<class>` call and in DXIL.td: `unaryBits`.
    op_class: str
    # Types are spelt as in hctdb.py: `i32`, `f`, `v`, `res`, `$o` for the overload type.
    result: str
    # Without the leading opcode.
    arguments: tuple[str, ...]
    # hctdb.py's overload string: `wil`, or `v` for none.
    overloads: str
    shader_model: tuple[int, int]
    # Empty means every stage.
    stages: tuple[str, ...]
    # `ReadNone`, `ReadOnly`, `NoDuplicate`, `NoReturn`, `ArgMemOnly`, or None.
    attribute: str | None


@dataclass(frozen=True, slots=True)
class Function:
    """An HLSL function, and what its checklist is when no issue is at hand."""

    name: str
    category: str
    # One for each line that gen_intrin_main.txt has for it, readable as a declaration.
    signatures: tuple[str, ...]
    shader_model: tuple[int, int]
    stages: tuple[str, ...]
    # Every op that DXC lowers it to; none if that is plain IR.
    opcodes: tuple[int, ...]
    # Whether those ops are the function itself (`firstbithigh`), not parts of a formula
    # (`normalize`) or of a resource access.
    is_direct: bool
    # Whether DXC can compile it to SPIR-V.
    has_spirv: bool
    # Its number in llvm/llvm-project.
    issue: int | None
