"""The functions that HLSL's headers, `HLSLIntrinsics.td` and Sema declare."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.source.conditions import Truth, decide
from hlsl_check.source.file import (
    MAX_NESTING,
    Site,
    SourceFile,
    UnreadableError,
    blank,
    end_of_brackets,
)
from hlsl_check.source.tablegen.records import Record
from hlsl_check.source.target import Target

_DIRECTIVE = re.compile(r"#[ \t]*(\w*)((?:[^\n\\]++|\\(?s:.))*+)")
_BOUNDARY = re.compile(r"[;{}]")
_NAMESPACE = re.compile(r"\bnamespace\b\s*+([\w:]*+)\s*+$")
# Read backwards, a declaration starts with its parameters. A type, not `=`, follows its name.
_NAME_BACKWARDS = re.compile(
    r"\s*+\)(?:[^()]++|\)[^()]*+\()*+\(\s*+(?:>[^<>()]*+<\s*+)?(\w++)\s*+[\w>&*]"
)
_ALIAS = re.compile(r"(?:_HLSL_BUILTIN_ALIAS|clang_builtin_alias)\s*\(\s*(\w+)")
_CALL = re.compile(r"(?<![.\w])(\w++)\s*+(?:<(?:[^<>;(){}]++|<[^<>;(){}]*+>)*+>\s*+)?\(")
_NAME_AND_BUILTIN = re.compile(r'"(\w+)",\s*"(__builtin_hlsl_\w+)"')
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

    def callees(self, target: Target) -> list[str]:
        """The builtins and functions that it stands for on that target."""
        if not _may_hold(self.conditions, target):
            return []
        if self.body is None:
            return [self.builtin] if self.builtin else []
        pieces = _conditional_pieces(self.body)
        live = (self.body[start:end] for start, end, held in pieces if _may_hold(held, target))
        return [name for code in live for name in _CALL.findall(code)]


def read_header(file: SourceFile) -> Iterator[Declaration]:
    """Raises UnreadableError on reaching a body that is never closed."""
    pieces = _conditional_pieces(file.code)
    code = _DIRECTIVE.sub(lambda directive: blank(directive[0]), file.code)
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
                while pieces[piece][1] < offset:
                    piece += 1
                alias = _ALIAS.search(head)
                head_offset = boundary.start() - len(head.lstrip())
                yield Declaration(
                    name,
                    file.site(name, offset, (head_offset, end)),
                    builtin=alias[1] if alias else None,
                    body=file.code[boundary.start() : end] if has_body else None,
                    head=head.strip(),
                    head_offset=head_offset,
                    conditions=pieces[piece][2],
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
            yield Declaration(pair[1], file.site(pair[1], pair.start(), pair.span()), pair[2])


def _declared_name(head: str) -> tuple[str, int] | None:
    """The name before the parameter list that ends `head`, and its offset."""
    found = _NAME_BACKWARDS.match(head[::-1])
    return (found[1][::-1], len(head) - found.end(1)) if found else None


def _conditional_pieces(code: str) -> list[tuple[int, int, tuple[str, ...]]]:
    """The stretches between directives, each with the conditions under which it is compiled."""
    pieces = []
    # For each open `#if`: what earlier branches tested, negated, then what this one tests.
    branches: list[list[str]] = []
    start = 0
    for directive in _DIRECTIVE.finditer(code):
        pieces.append((start, directive.start(), tuple(each for b in branches for each in b)))
        start = directive.end()
        word, rest = directive[1], directive[2].replace("\\\n", " ").strip()
        if word.startswith("if"):
            branches.append(
                [{"ifdef": f"defined({rest})", "ifndef": f"!defined({rest})"}.get(word, rest)]
            )
        elif word in ("else", "elif") and branches:
            branches[-1][-1:] = [f"!({branches[-1][-1]})", rest or "1"]
        elif word == "endif":
            del branches[-1:]
        if sum(map(len, branches)) > MAX_NESTING:
            raise UnreadableError(f"more than {MAX_NESTING} conditions are open at once")
    return [*pieces, (start, len(code), tuple(each for b in branches for each in b))]


def _may_hold(conditions: tuple[str, ...], target: Target) -> bool:
    return all(_decide_for(condition, target) is not False for condition in conditions)


@lru_cache(maxsize=256)
def _decide_for(condition: str, target: Target) -> Truth:
    def decide_atom(atom: str) -> Truth:
        if _TARGET_CONDITIONS[target].search(atom):
            return True
        return False if _TARGET_CONDITIONS[target.other].search(atom) else None

    return decide(condition, decide_atom)
