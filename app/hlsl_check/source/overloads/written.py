"""An overload or a function template that is written out in a header."""

import re
from collections.abc import Sequence
from functools import lru_cache

from hlsl_check.model import Edit
from hlsl_check.reference.model import ShaderModel
from hlsl_check.source.conditions import Truth, decide
from hlsl_check.source.file import SourceFile, Span, blank
from hlsl_check.source.header import Declaration
from hlsl_check.source.limits import UnreadableError, end_of_brackets
from hlsl_check.source.overloads.model import FIRST_WITH_16_BIT, Overload, OverloadSet, Part, dotted
from hlsl_check.source.overloads.signature import read_pattern, signatures_in
from hlsl_check.source.overloads.types import INTEGERS_16, TYPES_16, Type, read_type

_MAX_HEAD = 2000
_TEMPLATE = re.compile(r"template\s*<([^<>]*)>\s*")
_ATTRIBUTE = re.compile(r"\b(__attribute__|_[A-Z][A-Z0-9_]*+)(\s*\()?")
_SPECIFIER = re.compile(r"\b(?:const|constexpr|inline|static)\b")
_KNOWN_MACRO = re.compile(
    r"__attribute__|_HLSL_(?:BUILTIN_ALIAS|AVAILABILITY(?:_STAGE)?|16BIT_AVAILABILITY\w*)"
)
_SHADER_MODEL = re.compile(r"shadermodel\D*\d\.\d|16bit\w*default")
_VERSION = re.compile(r"\b(\d)\.(\d\d?)\b")


class WrittenOverloads(OverloadSet):
    def __init__(self, file: SourceFile, declaration: Declaration) -> None:
        super().__init__(file, declaration)
        head = declaration.head
        if len(head) > _MAX_HEAD:
            raise UnreadableError(f"a declaration is longer than {_MAX_HEAD} characters")
        opening = declaration.parameters_start
        name_start = head.rindex(declaration.name, 0, opening)
        template = _TEMPLATE.match(head)
        self._attributes_start = template.end() if template else 0
        self._parameters = (opening, len(head))
        self.knows_attributes = "[[" not in head
        self._availability: Span | None = None
        result = self._take_attributes(blank(template[0] if template else ""), name_start)
        self._result = (len(result) - len(result.lstrip()), len(result.rstrip()))
        self._specifiers_start = head.rfind("\n", 0, self._result[0]) + 1
        versions = _versions(head[slice(*self._availability)] if self._availability else "")
        is_guarded = any(map(_needs_16_bit, declaration.conditions))
        is_convergent = "convergent" in head[:name_start]
        parameters = head[opening + 1 : -1]
        pattern = read_pattern(template[1] if template else "", result.strip(), parameters)
        self.patterns = [pattern]
        self.overloads = [
            Overload(*signature, *versions, is_guarded, is_convergent)
            for signature in signatures_in(pattern)
        ]

    def _take_attributes(self, lead: str, end: int) -> str:
        """What is before the name, at the same offsets, with all but the result blanked."""
        code = lead + self.declaration.head[len(lead) : end]
        while attribute := _ATTRIBUTE.search(code):
            start = attribute.start()
            stop = end_of_brackets(code, attribute.end() - 1) if attribute[2] else attribute.end()
            text = code[start:stop].lower()
            if not _KNOWN_MACRO.fullmatch(attribute[1]):
                self.knows_attributes = False
            elif "availability" in text:
                # Several are one for each stage or platform.
                is_only = self._availability is None
                self.knows_attributes &= is_only and bool(_SHADER_MODEL.search(text))
                self._availability = (start, stop)
            code = code[:start] + blank(code[start:stop]) + code[stop:]
        return _SPECIFIER.sub(lambda specifier: blank(specifier[0]), code)

    def _spans(self, part: Part) -> list[Span | None]:
        span = {
            Part.RESULT: self._result,
            Part.PARAMETERS: self._parameters,
            Part.ELEMENTS: self._parameters,
            Part.AVAILABILITY: self._availability,
        }.get(part)
        return [self._in_file(span)] if span and span[0] < span[1] else []

    def with_results(self, results: Sequence[Type]) -> Edit | None:
        is_plain = read_type(self.declaration.head[slice(*self._result)]) is not None
        if not is_plain or len(set(results)) > 1:
            return None
        return self._replace(self._result, str(results[0]))

    def with_availability(self, version: ShaderModel | None) -> Edit | None:
        elements = set().union(*(each.elements for each in self.overloads))
        text = availability_attribute(elements, version)
        # Older trees' 16-bit macro takes no second version.
        if text is None or ("16BIT" in text and version and version > (6, 0)):
            return None
        if self._availability is None:
            return self._replace((self._attributes_start,) * 2, f"{text}\n")
        says_more = self.declaration.head.count(",", *self._availability) > 1
        return None if says_more else self._replace(self._availability, text)

    def with_convergence(self) -> Edit | None:
        start = max(self._specifiers_start, self._attributes_start)
        if _ATTRIBUTE.search(self.declaration.head, start, self._result[0]):
            start = self._result[0]
        return self._replace((start, start), "__attribute__((convergent)) ")

    def _replace(self, span: Span, text: str) -> Edit:
        return self.file.edit(*self._in_file(span), text)

    def _in_file(self, span_in_head: Span) -> Span:
        offset = self.declaration.head_offset
        return offset + span_in_head[0], offset + span_in_head[1]


def availability_attribute(elements: set[str], version: ShaderModel | None) -> str | None:
    """For an overload with these elements, of a function that needs that shader model."""
    macro = "_HLSL_AVAILABILITY"
    if elements & TYPES_16 and (version or (0, 0)) < FIRST_WITH_16_BIT:
        version = FIRST_WITH_16_BIT
        if not elements & INTEGERS_16:
            macro = "_HLSL_16BIT_AVAILABILITY"
    return f"{macro}(shadermodel, {dotted(version)})" if version else None


def _versions(attribute: str) -> tuple[ShaderModel | None, ShaderModel | None]:
    """Without 16-bit types, and with them."""
    versions = [(int(major), int(minor)) for major, minor in _VERSION.findall(attribute)]
    if "16BIT" in attribute:
        return (versions[1] if versions[1:] else None), (versions or [FIRST_WITH_16_BIT])[0]
    return (versions[0], versions[0]) if versions else (None, None)


@lru_cache(maxsize=64)
def _needs_16_bit(condition: str) -> bool:
    def without_16_bit(part: str) -> Truth:
        return Truth.NO if "ENABLE_16_BIT" in part else Truth.EITHER

    return decide(condition, without_16_bit) is Truth.NO
