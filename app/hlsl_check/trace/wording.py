"""How reasons and messages name things."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from hlsl_check.plurals import plural
from hlsl_check.reference.model import DxilOp
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.target import is_target_intrinsic

_MAX_LISTED = 6
_FEW = 3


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


def joined(phrases: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def subjects_listed(names: Iterable[str]) -> str:
    """Functions one by one, and methods abridged, as one mistake may reach dozens."""
    unique = list(dict.fromkeys(names))
    methods = [name for name in unique if "::" in name]
    functions = listed(name for name in unique if "::" not in name)
    return "; ".join(filter(None, [functions, abridged(methods)]))


def abridged(names: Collection[str], most: int = _FEW) -> str:
    """Such as `Load` on `Buffer`, `RWBuffer` and 9 more. No list in it has over `most` items."""
    families = _families(names)
    phrases = [
        f"`{types[0]}::{methods[0]}`"
        if len(methods) == len(types) == 1
        else f"{first_few(methods, most)} on {first_few(types, most)}"
        for methods, types in families[:most]
    ]
    if others := sum(len(methods) * len(types) for methods, types in families[most:]):
        phrases.append(plural(others, "other method"))
    return "; ".join(phrases)


def _families(names: Iterable[str]) -> list[tuple[Sequence[str], Sequence[str]]]:
    """Methods, with the types that have all of them: by method or by type, whichever is shorter."""
    pairs = [name.rpartition("::")[::2] for name in names]
    by_type = _alike((owner, method) for owner, method in pairs)
    by_method = _alike((method, owner) for owner, method in pairs)
    if len(by_type) <= len(by_method):
        return list(by_type.items())
    return [(methods, types) for types, methods in by_method.items()]


def _alike(pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, ...], list[str]]:
    """The keys that have the same values, by those values."""
    values = defaultdict(list)
    for key, value in pairs:
        values[key].append(value)
    keys = defaultdict(list)
    for key, own_values in values.items():
        keys[tuple(own_values)].append(key)
    return keys


def first_few(names: Sequence[str], most: int = _FEW) -> str:
    quoted = [f"`{name}`" for name in names]
    if len(quoted) > most:
        quoted[most - 1 :] = [f"{len(quoted) - most + 1} more"]
    return joined(quoted)
