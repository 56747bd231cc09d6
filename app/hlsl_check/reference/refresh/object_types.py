"""Reads from DXC's Sema which built-in type has which methods and which subscript."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from hlsl_check.reference.refresh.signatures import SEMA
from hlsl_check.reference.refresh.upstream import Upstream

_KIND = r"\bAR_\w+"
_METHOD_CASES = re.compile(r"((?:case AR_\w+:\s*)+)\*intrinsics = g_(\w+);")
# Sema's table of names leaves out the namespace. By how the kind begins.
_PREFIXES = {"AR_OBJECT_VK_": "vk::", "AR_OBJECT_HIT_OBJECT": "dx::"}


class Members(NamedTuple):
    # Of gen_intrin_main.txt; empty if the type has no methods there.
    namespace: str
    # How many coordinates its subscript takes; 0 if it has none.
    coordinates: int


class ObjectTypes(NamedTuple):
    # As HLSL spells them, by `ArBasicKind`.
    names: Mapping[str, str]
    # By the type's name, in Sema's order.
    members: Mapping[str, Members]


def read_object_types(dxc: Upstream) -> ObjectTypes:
    sema = dxc.read_code(SEMA)

    def entries(table: str, entry: str) -> list[str]:
        found = re.search(rf"\b{table}(?:\[\] =)? \{{(.*?)\}};", sema, re.DOTALL)
        if not found:
            raise dxc.not_understood(SEMA, f"it has no {table}")
        return re.findall(entry, found[1])

    def paired(kinds: list[str], table: str, entry: str) -> dict[str, str]:
        values = entries(table, entry)
        if len(values) != len(kinds):
            raise dxc.not_understood(SEMA, f"{table} does not have one entry for each kind")
        return dict(zip(kinds, values, strict=True))

    # The last enumerator is their number.
    bare_names = paired(entries("ArBasicKind", _KIND)[:-1], "g_ArBasicTypeNames", r'"([^"]*)"')
    names = {kind: _prefix(kind) + name for kind, name in bare_names.items()}
    declared = entries("g_ArBasicKindsAsTypes", _KIND)
    subscripts = paired(declared, "g_ArBasicKindsSubscripts", r"\{(\d),")
    namespaces = {
        kind: namespace
        for cases, namespace in _METHOD_CASES.findall(sema)
        for kind in re.findall(_KIND, cases)
    }
    members = {
        names[kind]: Members(namespaces.get(kind, ""), int(subscripts[kind])) for kind in declared
    }
    return ObjectTypes(names, members)


def _prefix(kind: str) -> str:
    return next((prefix for start, prefix in _PREFIXES.items() if kind.startswith(start)), "")
