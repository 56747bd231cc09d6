"""How `DXIL.td` spells DXC's facts."""

import re
from collections.abc import Iterable

from hlsl_check.reference.model import DxilOp, ShaderModel

OVERLOAD = "OverloadTy"
ALL_STAGES = "all_stages"

STAGES = frozenset(
    {"library", "vertex", "hull", "domain", "geometry", "pixel", "compute", "amplification", "mesh"}
    | {"raygeneration", "intersection", "anyhit", "closesthit", "miss", "callable", "node"}
)

# By overload letter, in the order in which `DXIL.td` lists them.
SCALARS = {
    "h": "HalfTy",
    "f": "FloatTy",
    "d": "DoubleTy",
    "1": "Int1Ty",
    "8": "Int8Ty",
    "w": "Int16Ty",
    "i": "Int32Ty",
    "l": "Int64Ty",
}
_PLAIN = {
    "v": "VoidTy",
    **{letter: SCALARS[letter] for letter in "hfd"},
    **{f"{sign}{bits}": f"Int{bits}Ty" for sign in "iu" for bits in (1, 8, 16, 32, 64)},
    "$o_i1": "Int1Ty",
    "$o_i32": "Int32Ty",
}
_STRUCTS = {
    "res": "HandleTy",
    "resbind": "ResBindTy",
    "resproperty": "ResPropsTy",
    "splitdouble": "SplitDoubleTy",
    "i32c": "BinaryWithCarryTy",
    "dims": "DimensionsTy",
    "fouri32": "Fouri32s",
    "twoi32": "TwoI32Ty",
}
# An intrinsic returns a struct as several results.
_FIELDS = {
    "v": [],
    "fouri32": ["i32"] * 4,
    "twoi32": ["i32"] * 2,
    "splitdouble": ["i32"] * 2,
    "i32c": ["i32", "i1"],
    "SamplePos": ["f"] * 2,
    "$vec4": ["$o"] * 4,
}
# Structs of the overload type. The list of overloads names the structs.
_WRAPPERS = {"$r": "ResRet", "$cb": "CBufRet"}
_WRAPPED = re.compile(f"^(?:{'|'.join(_WRAPPERS.values())})")
_LETTERS = {name: letter for letter, name in SCALARS.items()}
_KNOWN = {OVERLOAD, *_PLAIN.values(), *_STRUCTS.values()}


def type_name(dxc_type: str) -> str:
    """For a struct that LLVM has never had, the name that it would get."""
    if name := _PLAIN.get(dxc_type) or _STRUCTS.get(dxc_type):
        return name
    if dxc_type.startswith("$"):
        return OVERLOAD
    return "".join(word[0].upper() + word[1:] for word in dxc_type.split("_")) + "Ty"


def ir_name(scalar: str) -> str:
    """`i32` for `Int32Ty`."""
    return scalar.removesuffix("Ty").replace("Int", "i").lower()


def result_fields(dxc_type: str) -> list[str]:
    """The results of the intrinsic for an op that returns this type."""
    return _FIELDS.get(dxc_type, [dxc_type])


def is_struct(dxc_type: str) -> bool:
    return dxc_type in (*_WRAPPERS, "$vec4") or not (dxc_type in _PLAIN or dxc_type.startswith("$"))


def type_prose(dxc_type: str) -> str:
    name = type_name(dxc_type)
    if dxc_type == "$vec4":
        return "a struct of four values of its overload type"
    if name == OVERLOAD:
        return "its overload type" if dxc_type == "$o" else "a type that its overload decides"
    if dxc_type in _PLAIN:
        return f"`{ir_name(name)}`"
    return f"the struct `{dxc_type}`"


def spells(name: str, dxc_type: str, letters: str) -> bool:
    """Whether the name may stand for the type, in an op that has these overloads."""
    sole = SCALARS.get(letters)
    if name == type_name(dxc_type):
        return True
    if dxc_type == "$o":
        return name == sole
    if dxc_type in _PLAIN:
        return name == OVERLOAD and _PLAIN[dxc_type] == sole
    if wrapper := _WRAPPERS.get(dxc_type):
        return name in (f"{wrapper}Ty", f"{wrapper}{sole}")
    if dxc_type == "$vec4" and name == _STRUCTS["fouri32"]:
        return letters == "i"
    if dxc_type.startswith(("$x", "$elt")):
        # LLVM has no spelling for these yet, so any may turn out to be it.
        return True
    return not is_known_type(name)


def is_known_type(name: str) -> bool:
    return name in _KNOWN or bool(_WRAPPED.match(name))


def overload_letter(name: str) -> str | None:
    """`f` for `FloatTy` and for `ResRetFloatTy`."""
    return _LETTERS.get(_WRAPPED.sub("", name))


def overload_letters(op: DxilOp) -> str:
    """Those of its overloads that `DXIL.td` has names for."""
    return "".join(each for each in SCALARS if each in op.scalar_overloads + op.vector_overloads)


def overload_names(op: DxilOp, letters: Iterable[str]) -> list[str]:
    return [_WRAPPERS.get(op.result, "") + SCALARS[letter] for letter in letters]


def overload_history(op: DxilOp) -> dict[ShaderModel, list[str]]:
    """The overloads to list from each shader model on. HLSL has no 8-bit type."""
    first = {letter: op.shader_model_of(letter) for letter in overload_letters(op).replace("8", "")}
    return {
        model: overload_names(op, [letter for letter in first if first[letter] <= model])
        for model in sorted(set(first.values()))
    }


def stage_names(op: DxilOp) -> list[str]:
    return list(op.stages) if op.stages and set(op.stages) != STAGES else [ALL_STAGES]


def version_name(version: tuple[int, int]) -> str:
    """Of a DXIL version, or of the shader model with the same minor number."""
    return f"DXIL1_{version[1]}"


def constant_name(dxc_name: str) -> str:
    """`WaveOpKind_Sum` for `WaveOpKind::Sum`."""
    return re.sub(r"\W+", "_", dxc_name)


def argument_kind(dxc_type: str) -> str:
    """`i8` for `u8` too, as in `IntrinArgI8`."""
    return re.sub(r"^u(?=\d)", "i", dxc_type)
