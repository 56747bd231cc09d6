"""What `checklists/methods.toml` says, which explains each field."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hlsl_check.data import read_data
from hlsl_check.source.target import Target


class BuilderNames(NamedTuple):
    type: str
    method: str
    bare_method: str
    completion: str
    record_field: str
    adds_members: str
    adds_no_method: str
    adds_template_parameters: str
    adds_handle: str
    adds_availability: str
    parameter: str
    builtin: str
    finish: str
    result_field: str
    placeholder: str
    assignment: str
    counter_handle: str


class StageNames(NamedTuple):
    derivative_helper: str
    attribute: str
    sema_check: str


class ValueNames(NamedTuple):
    wrappers: str
    operator_name: str
    vector_type: str
    named_type: str
    element_type: str
    template_parameter: str
    dimension_count: str
    conversions: str
    is_complete: str
    target_queries: str


class Access(NamedTuple):
    instruction: str
    cpp_class: str
    ops: str


class Pointers(NamedTuple):
    intrinsics: str
    kind_enum: str
    accesses: Sequence[Access]


class ResourceKind(NamedTuple):
    types: str
    kind: str
    dx: str
    spv: str

    def handle_in_test(self, target: Target) -> str:
        return self.dx if target is Target.DIRECTX else self.spv


class Idioms(NamedTuple):
    builders: BuilderNames
    stages: StageNames
    attributes: Mapping[str, Sequence[str]]
    values: ValueNames
    operators: Mapping[str, str]
    dimension_counts: Mapping[str, int]
    scalar_types: Mapping[str, str]
    pointers: Pointers
    resource_kinds: Sequence[ResourceKind]
    words_of_types: Sequence[str]
    unordered_access_types: str
    wrong_handle_error: str
    meant_for: Mapping[str, str]


@cache
def idioms() -> Idioms:
    data = tomllib.loads(read_data("methods.toml"))
    data["builders"] = BuilderNames(**data["builders"])
    data["stages"] = StageNames(**data["stages"])
    data["values"] = ValueNames(**data["values"])
    accesses = [Access(**each) for each in data["pointers"]["accesses"]]
    data["pointers"] = Pointers(**data["pointers"] | {"accesses": accesses})
    data["resource_kinds"] = [ResourceKind(**each) for each in data["resource_kinds"]]
    return Idioms(**data)


@cache
def resource_kind(type_name: str) -> ResourceKind | None:
    """None for a type that is no buffer or texture."""
    for each in idioms().resource_kinds:
        if found := re.fullmatch(each.types, type_name):
            return each._replace(kind=found.expand(each.kind))
    return None


def is_pointer_intrinsic(name: str) -> bool:
    return "pointer" in name and bool(re.fullmatch(idioms().pointers.intrinsics, name))
