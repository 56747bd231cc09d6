"""The functions that HLSL's headers, `HLSLIntrinsics.td` and Sema declare."""

import re
import string
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.reference.methods import VULKAN_NAMESPACE
from hlsl_check.source.conditions import Truth, decide
from hlsl_check.source.file import Site, SourceFile, join_strings
from hlsl_check.source.limits import MAX_NESTING, UnreadableError, end_of_brackets
from hlsl_check.source.macros import without_directives
from hlsl_check.source.preprocessor import stretches
from hlsl_check.source.tablegen.records import Record
from hlsl_check.source.target import Target

_BOUNDARY = re.compile(r"[;{}]")
_NAMESPACE = re.compile(r"\bnamespace\b\s*+([\w:]*+)\s*+$")
_WORD_CHARACTERS = f"{string.ascii_letters}{string.digits}_"
_ENDS_OF_A_TYPE = tuple(f"{_WORD_CHARACTERS}>&*")
# In `clang_builtin_alias(...)`, or in a macro for that.
_ALIAS = re.compile(r"\(\s*+(__builtin_\w++)\s*+\)")
_CALL = re.compile(
    r"""
    (?<![.\w]) (\w++) \s*+
    (?: < (?: [^<>;(){}]++ | <[^<>;(){}]*+> )*+ > \s*+ )?    # template arguments
    \(
    """,
    re.VERBOSE,
)
_NAME_AND_BUILTIN = re.compile(r'"(\w+)"\s*,\s*"(__builtin_hlsl_\w+(?:"\s*"\w+)*)"')
_TARGET_CONDITIONS = {
    Target.DIRECTX: re.compile(r"__DIRECTX__|__builtin_dx_"),
    Target.SPIRV: re.compile(r"__SPIRV__|__spirv__|__builtin_spirv_"),
}


class Declaration(NamedTuple):
    """One overload in a header, or one record that stands for many."""

    name: str
    site: Site
    # The builtin that it aliases.
    builtin: str | None = None
    # Its body, without comments; it may hold preprocessor conditions.
    body: str | None = None
    # In a header: its code up to the body, attributes included.
    head: str = ""
    head_offset: int = 0
    # The preprocessor conditions around it, such as `defined(__HLSL_ENABLE_16_BIT)`.
    conditions: tuple[str, ...] = ()
    record: Record | None = None
    # Whether users can call it; a helper in `__detail` is not public.
    is_public: bool = True

    @property
    def parameters_start(self) -> int:
        """The offset in `head` of their opening bracket. A parameter's type may have others."""
        return len(_without_parameters(self.head)) or self.head.rfind("(")

    @property
    def all_callees(self) -> list[str]:
        """The builtins and functions that it stands for on any target."""
        return [self.builtin] if self.builtin else _CALL.findall(self.body or "")

    def callees(self, target: Target) -> list[str]:
        """The builtins and functions that it stands for on that target."""
        if self.body is None:
            return [self.builtin] if self.builtin and _may_hold(self.conditions, target) else []
        return _CALL.findall(self.code_for(target) or "")

    def code_for(self, target: Target) -> str | None:
        """What that target compiles of its body; None if it has no body there."""
        if self.body is None or not _may_hold(self.conditions, target):
            return None
        live = (each for each in stretches(self.body) if _may_hold(each.conditions, target))
        return "".join(self.body[each.start : each.end] for each in live)


def read_header(file: SourceFile) -> Iterator[Declaration]:
    """Raises UnreadableError on reaching a body that is never closed."""
    pieces = stretches(file.code)
    code = without_directives(file.code)
    namespaces: list[str] = []
    start = piece = 0
    while boundary := _BOUNDARY.search(code, start):
        head, end = code[start : boundary.start()], boundary.end()
        if boundary[0] == "}":
            del namespaces[-1:]
        elif boundary[0] == "{" and (namespace := _NAMESPACE.search(head)):
            namespaces.append(namespace[1])
        else:
            has_body = boundary[0] == "{"
            end = end_of_brackets(code, boundary.start()) if has_body else end
            if found := _declared_name(head):
                name, offset = found[0], start + found[1]
                while pieces[piece].end < offset:
                    piece += 1
                alias = _ALIAS.search(head)
                head_offset = boundary.start() - len(head.lstrip())
                is_for_vulkan = bool(namespaces) and namespaces[-1].endswith(VULKAN_NAMESPACE)
                yield Declaration(
                    f"{VULKAN_NAMESPACE}::{name}" if is_for_vulkan else name,
                    file.site(name, offset, (head_offset, end)),
                    builtin=alias[1] if alias else None,
                    body=file.code[boundary.start() : end] if has_body else None,
                    head=head.strip(),
                    head_offset=head_offset,
                    conditions=pieces[piece].conditions,
                    is_public=all(each in ("hlsl", "") for each in namespaces),
                )
        start = end


def read_table_record(record: Record) -> Declaration | None:
    """The function that a record of `HLSLIntrinsics.td` declares, if it is one."""
    assert record.template
    parent = next(iter(record.bases), "")
    if record.is_a("HLSLBuiltin") and record.get("Name") is not None:
        name, builtin, helper = map(record.get, ("Name", "Builtin", "DetailFunc"))
    elif parent.startswith("HLSL") and parent.endswith(("Builtin", "Detail")):
        # A diff alone does not show the classes, but all take the name first.
        name, second = [*record.arguments(parent), None, None][:2]
        builtin = record.get("Builtin") or (second if parent.endswith("Builtin") else None)
        helper = record.get("DetailFunc") or (second if parent.endswith("Detail") else None)
    else:
        return None
    body = record.get("Body")
    if not isinstance(name, str) or not all(
        isinstance(x or "", str) for x in (builtin, helper, body)
    ):
        raise UnreadableError(f"`{record.name}` has a field of the wrong type")
    body = f"__detail::{helper}()" if helper else SourceFile("", body).code if body else None
    template = record.template
    site = record.site(name, template.file.find_string(name, template.start, template.end))
    return Declaration(name, site, builtin or None, None if builtin else body, record=record)


def read_sema_declarations(file: SourceFile) -> Iterator[Declaration]:
    for pair in _NAME_AND_BUILTIN.finditer(file.text):
        if file.code[pair.start()] == '"':
            site = file.site(pair[1], pair.start(), pair.span())
            yield Declaration(pair[1], site, join_strings(pair[2]))


def _declared_name(head: str) -> tuple[str, int] | None:
    """The name in a head such as `vector<T, N> name(T x)`, and its offset."""
    before_parameters = _without_parameters(head.partition("->")[0].rstrip()).rstrip()
    if before_parameters.endswith(">"):
        before_parameters = before_parameters.rpartition("<")[0].rstrip()
    before_name = before_parameters.rstrip(_WORD_CHARACTERS)
    name = before_parameters[len(before_name) :]
    # A declaration has a type before its name, where a call has `=` or nothing.
    has_type = before_name.rstrip().endswith(_ENDS_OF_A_TYPE)
    return (name, len(before_name)) if name and has_type else None


def _without_parameters(head: str) -> str:
    """Empty unless it ends in a list in brackets."""
    opening = len(head)
    for _ in range(MAX_NESTING if head.endswith(")") else 0):
        opening = max(head.rfind("(", 0, opening), 0)
        if head.count("(", opening) == head.count(")", opening):
            return head[:opening]
    return ""


def _may_hold(conditions: tuple[str, ...], target: Target) -> bool:
    return all(_decide_for(condition, target) is not Truth.NO for condition in conditions)


@lru_cache(maxsize=256)
def _decide_for(condition: str, target: Target) -> Truth:
    def decide_part(part: str) -> Truth:
        if _TARGET_CONDITIONS[target].search(part):
            return Truth.YES
        if _TARGET_CONDITIONS[target.other].search(part):
            return Truth.NO
        return Truth.EITHER

    return decide(condition, decide_part)
