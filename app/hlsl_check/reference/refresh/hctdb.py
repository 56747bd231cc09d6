"""Runs DXC's hctdb.py, the only reader of its tables that applies every later amendment."""

from dataclasses import dataclass
from typing import Any

from hlsl_check.reference.refresh.upstream import Upstream

HCTDB = "utils/hct/hctdb.py"
INTRINSICS = "utils/hct/gen_intrin_main.txt"

# The namespaces of free functions, with their prefix in HLSL. Vulkan's go with the methods.
NAMESPACES = {"Intrinsics": "", "DxIntrinsics": "dx::"}
_INTERNAL_AND_LEGACY = ("__builtin", "tex1D", "tex2D", "tex3D", "texCUBE")


@dataclass(frozen=True, slots=True)
class Tables:
    # hctdb.py's `db_dxil_inst` objects, reserved ones included.
    ops: list[Any]
    # Its `db_hlsl_intrinsic` objects, one for each signature, by function name.
    declarations: dict[str, list[Any]]
    # The same for all the other namespaces, by namespace and then by name.
    methods: dict[str, dict[str, list[Any]]]


def read_tables(dxc: Upstream) -> Tables:
    source = dxc.read(HCTDB)
    intrinsic_lines = dxc.read(INTRINSICS).splitlines()
    # An import would leave a __pycache__ in the checkout.
    module: dict[str, Any] = {"__name__": "hctdb", "__file__": str(dxc.root / HCTDB)}
    try:
        exec(compile(source, HCTDB, "exec"), module)
        ops = list(module["db_dxil"]().get_dxil_ops())
        intrinsics = module["db_hlsl"](intrinsic_lines, {}).intrinsics
    except Exception as error:
        raise dxc.not_understood(HCTDB, f"running it failed with {error!r}") from None

    declarations: dict[str, list[Any]] = {}
    for intrinsic in filter(_is_public_function, intrinsics):
        # The result is named after the function, without the prefix of its namespace.
        declarations.setdefault(intrinsic.params[0].name, []).append(intrinsic)
    methods: dict[str, dict[str, list[Any]]] = {}
    for intrinsic in intrinsics:
        if intrinsic.ns not in NAMESPACES and not intrinsic.hidden:
            by_name = methods.setdefault(intrinsic.ns, {})
            by_name.setdefault(intrinsic.params[0].name, []).append(intrinsic)
    declarations = dict(sorted(declarations.items(), key=lambda item: item[0].lower()))
    return Tables(ops, declarations, methods)


def _is_public_function(intrinsic: Any) -> bool:
    return (
        intrinsic.ns in NAMESPACES
        and not intrinsic.hidden
        and not intrinsic.name.startswith(_INTERNAL_AND_LEGACY)
    )
