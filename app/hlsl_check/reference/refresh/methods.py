"""Builds the fact files on methods, from DXC's tables and `method_lowering.toml`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hlsl_check.errors import InputError
from hlsl_check.reference.methods import METHODS_FILE, OVERLOADS_FILE, SPIRV_METHODS_FILE, SUBSCRIPT
from hlsl_check.reference.refresh.corrections import (
    FUNCTION_KEYS,
    require_keys,
    require_known,
    require_ops,
)
from hlsl_check.reference.refresh.fact_file import Row, fact_file, unless_empty
from hlsl_check.reference.refresh.functions import FunctionFacts
from hlsl_check.reference.refresh.hctdb import Tables
from hlsl_check.reference.refresh.method_corrections import (
    STATED_FILE,
    matching_keys,
    read_stated,
    require_matches,
)
from hlsl_check.reference.refresh.method_signatures import (
    TEMPLATE_ARGUMENT,
    Overload,
    accepted_types,
    declared_overload,
    subscript_overload,
)
from hlsl_check.reference.refresh.object_types import Members, read_object_types
from hlsl_check.reference.refresh.spirv_methods import Method, spirv_method_rows
from hlsl_check.reference.refresh.upstream import Upstream

_KEYS = FUNCTION_KEYS | {"spirv": bool, "name": str, "result": str}


class _Declared(NamedTuple):
    method: Method
    overloads: list[Overload]
    # All that is stated of it.
    correction: Row


def method_fact_files(
    dxc: Upstream, tables: Tables, facts: FunctionFacts, data_folder: Path
) -> dict[str, str]:
    """The text of each file, by its name."""
    stated = read_stated(data_folder)
    for key, correction in stated["methods"].items():
        require_keys(key, correction, _KEYS, STATED_FILE)
        require_ops(correction, {op.name for op in tables.ops}, STATED_FILE)
    object_types = read_object_types(dxc)
    members = _with_stated_namespaces(object_types.members, stated["namespaces"], tables)
    types = _type_rows(members, stated["categories"])
    declared = [
        each
        for name, row in types.items()
        if "twin" not in row
        for each in _methods_of(name, members[name], tables, stated["methods"])
    ]
    require_matches("method", stated["methods"], [each.method.dxc_name for each in declared])

    gradient_ops = {op.name for op in tables.ops if op.is_gradient}
    rows, overload_rows, with_spirv = [], [], []
    for method, overloads, correction in declared:
        head = {"type": method.type_name, "name": method.name}
        row = _lowering(method, correction, facts, gradient_ops)
        rows.append(head | row | {"signatures": [each.text(method.name) for each in overloads]})
        overload_rows += [head | each.row(tuple(row["shader_model"])) for each in overloads]
        if row["spirv"]:
            with_spirv.append(method)

    declarations = [each for one in declared for each in one.method.declarations]
    accepted = accepted_types(dxc, declarations, object_types.names)
    results = (each.correction["result"] for each in declared if "result" in each.correction)
    accepted |= {name: {"objects": [name]} for name in results}
    spirv_rows = spirv_method_rows(dxc, with_spirv, stated["spirv"])
    commit = dxc.commit()
    return {
        METHODS_FILE: fact_file(commit=commit, types=types, methods=rows),
        OVERLOADS_FILE: fact_file(commit=commit, types=accepted, methods=overload_rows),
        SPIRV_METHODS_FILE: fact_file(commit=commit, methods=spirv_rows),
    }


def _with_stated_namespaces(
    read: Mapping[str, Members], stated: Mapping[str, str], tables: Tables
) -> dict[str, Members]:
    """The types that have members. No namespace of DXC's may be left without a type."""
    require_known("namespace", stated, tables.methods, STATED_FILE)
    members = dict(read) | {name: Members(namespace, 0) for namespace, name in stated.items()}
    if lost := sorted(tables.methods.keys() - {each.namespace for each in members.values()}):
        raise InputError(
            f"no type has DXC's {lost[0]}: name it under [namespaces] in {STATED_FILE}"
        )
    return {name: each for name, each in members.items() if each.namespace or each.coordinates}


def _type_rows(members: Mapping[str, Members], categories: Mapping[str, str]) -> dict[str, Row]:
    """In the order of the categories. A type's twin is an earlier one with the same methods."""
    require_matches("type", categories, members)
    first_with = {each: name for name, each in reversed([*members.items()]) if each.namespace}
    rows = {}
    for name in sorted(members, key=str.lower):
        keys = matching_keys(categories, name)
        if not keys:
            raise InputError(f"DXC's {name} is new: name it under [categories] in {STATED_FILE}")
        twin = first_with.get(members[name], name)
        if category := categories[keys[-1]]:
            rows[name] = unless_empty(category=category, twin=twin != name and twin)
    order = list(categories.values())
    return dict(sorted(rows.items(), key=lambda item: order.index(item[1]["category"])))


def _methods_of(
    type_name: str, members: Members, tables: Tables, stated: Mapping[str, Any]
) -> Iterator[_Declared]:
    by_name = dict(tables.methods.get(members.namespace, {}))
    if members.coordinates:
        by_name[SUBSCRIPT] = []
    for name in sorted(by_name, key=str.lower):
        dxc_name = f"{type_name}::{name}"
        correction: Row = {}
        for key in matching_keys(stated, dxc_name):
            correction |= stated[key]
        overloads = [declared_overload(each) for each in by_name[name]]
        if name == SUBSCRIPT:
            result = correction.get("result", TEMPLATE_ARGUMENT)
            overloads = [subscript_overload(members.coordinates, result)]
        method = Method(type_name, correction.get("name", name), dxc_name, by_name[name])
        yield _Declared(method, overloads, correction)


def _lowering(method: Method, correction: Row, facts: FunctionFacts, gradient_ops: set[str]) -> Row:
    row = facts.row(method.declarations, correction, STATED_FILE)
    row["spirv"] = correction.get("spirv", row["spirv"])
    row |= unless_empty(derivatives=not gradient_ops.isdisjoint(row["ops"]))
    if not row["dxil"]:
        # A Vulkan texture's method keeps the limits of the ops that it would have.
        row = {key: row[key] for key in row if key not in ("own_ops", "selectors")} | {"ops": {}}
    return row
