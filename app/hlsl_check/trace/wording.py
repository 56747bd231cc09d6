"""How reasons and messages name things."""

from collections.abc import Collection, Iterable, Sequence

from hlsl_check.reference.model import DxilOp
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.target import is_target_intrinsic

_MAX_LISTED = 6


def spelt(intrinsic: str) -> str:
    """`int_dx_frac` for `dx_frac`, `llvm.sin` for `sin`; a runtime function as it is."""
    return f"int_{intrinsic}" if is_target_intrinsic(intrinsic) else ir_name(intrinsic)


def ir_name(intrinsic: str) -> str:
    """`llvm.dx.frac` for `dx_frac`; a runtime function as it is."""
    return intrinsic if intrinsic.startswith("__") else f"llvm.{intrinsic.replace('_', '.')}"


def titled(op: DxilOp | OpRecord) -> str:
    """`Frc` (22)"""
    return f"`{op.name}` ({op.opcode})"


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """`a`, `b` and `c`"""
    quoted = [f"`{name}`" for name in dict.fromkeys(names)]
    if len(quoted) > _MAX_LISTED:
        quoted[_MAX_LISTED - 1 :] = [f"{len(quoted) - _MAX_LISTED + 1} more"]
    return joined(quoted, conjunction)


def listed_briefly(subjects: Collection[str]) -> str:
    """Several methods go without their types, as one name may be on a dozen."""
    return listed(each.rpartition("::")[2] if len(subjects) > 1 else each for each in subjects)


def joined(phrases: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def file_name(path: str) -> str:
    return path.rpartition("/")[2]
