"""Clang's builtin records and LLVM's intrinsic records."""

from typing import NamedTuple

from hlsl_check.source.file import Site
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.tablegen.records import Record, Value


class Builtin(NamedTuple):
    spelling: str
    site: Site
    prototype: str
    attributes: tuple[str, ...]
    record: Record

    @property
    def is_variadic(self) -> bool:
        return "..." in self.prototype

    @property
    def needs_sema_case(self) -> bool:
        """Otherwise clang checks the arguments against its prototype."""
        return self.is_variadic or "CustomTypeChecking" in self.attributes


class Intrinsic(NamedTuple):
    # As C++ spells it: `dx_frac`.
    name: str
    record: Record

    @property
    def site(self) -> Site:
        return self.record.site()

    @property
    def clang_builtin(self) -> str | None:
        """The builtin that becomes this intrinsic without a codegen case."""
        template = self.record.template
        if not template or "ClangBuiltin" not in template.file.code[template.start : template.end]:
            return None
        return str(next(iter(self.record.arguments("ClangBuiltin")), ""))

    @property
    def signature(self) -> tuple[list[Record], list[Record], list[Record]] | None:
        """Results, parameters and properties; None if it is made by a class that we do not see."""
        for class_name in ("DefaultAttrsIntrinsic", "Intrinsic"):
            if self.record.is_a(class_name):
                lists: list[Value] = [*self.record.arguments(class_name), [], [], []]
                return _records(lists[0]), _records(lists[1]), _records(lists[2])
        return None


def read_builtins(record: Record) -> list[Builtin]:
    """One for each spelling."""
    assert record.template
    template = record.template
    spellings, prototype = record.get("Spellings"), record.get("Prototype")
    attributes = record.get("Attributes")
    if spellings is None and record.is_a("SPIRVBuiltin"):
        # A diff alone does not show the class that builds the spelling.
        spellings = [f"__builtin_spirv_{record.name}"]
        prototype, attributes = [*record.arguments("SPIRVBuiltin"), None, None][:2]
    builtins = []
    for spelling in map(str, spellings if isinstance(spellings, list) else ()):
        offset = template.file.find_string(spelling, template.start, template.end)
        site = record.site(spelling, offset) if offset else record.site()
        names = tuple(each.name for each in _records(attributes or []))
        builtins.append(Builtin(spelling, site, str(prototype or ""), names, record))
    return builtins


def _records(value: Value) -> list[Record]:
    if not isinstance(value, list) or not all(isinstance(each, Record) for each in value):
        raise UnreadableError("a list of records is expected")
    return value
