"""Names the links that some lines of a file belong to."""

import re
from bisect import bisect, bisect_left
from collections.abc import Collection, Iterable
from contextlib import suppress

from hlsl_check.source.builtins import read_builtins
from hlsl_check.source.callers import cases_leading_to
from hlsl_check.source.cpp import CppFile
from hlsl_check.source.layout import layout
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.lit import LitTest
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.macros import macros_in
from hlsl_check.source.method_calls import method_calls
from hlsl_check.source.methods.idioms import is_pointer_intrinsic
from hlsl_check.source.suites import names_of
from hlsl_check.source.tablegen.records import Record
from hlsl_check.trace.names import test_key

_SYMBOL = re.compile(
    r"""
      (?P<builtin> __builtin_\w+ )
    | Intrinsic \s* :: \s* (?P<intrinsic> [a-z]\w* )
    | (?P<runtime_function> __hlsl_\w+ )
    | \b (?P<generic_opcode> G_\w+ )
    """,
    re.VERBOSE,
)
_DEFVAR = re.compile(r"defvar\s+(\w+)")

# How each place in `layout.toml` is read. The others hold no link.
_WITH_CASES = ("sema", "codegen", "dx-expansion", "dx-lowering", "spv-selector", "ir-translator")
_WITH_LISTS = ("dx-scalarizer", "dx-shader-flags")
_WITH_MENTIONS = ("spv-rewrites", "spv-legalizer", "spv-runtime-functions")


class Symbols:
    """Sets of names, by their kind."""

    def __init__(self) -> None:
        # Functions that users can call, and those together with the helpers in headers.
        self.functions: set[str] = set()
        self.declarations: set[str] = set()
        # As `Type::Method`.
        self.methods: set[str] = set()
        self.builtins: set[str] = set()
        self.getters: set[str] = set()
        self.intrinsics: set[str] = set()
        self.generic_opcodes: set[str] = set()
        self.ops: set[str] = set()
        # The names of tests, as `test_key` gives them.
        self.test_keys: set[str] = set()

    def add_lines(self, source: LlvmSource, path: str, lines: Collection[int]) -> None:
        file = source.file(path)
        if isinstance(file, LitTest):
            self._add_test(source, file)
        elif isinstance(file, CppFile) and lines:
            self._add_source(source, file, sorted(lines))

    def _add_test(self, source: LlvmSource, test: LitTest) -> None:
        self.test_keys.add(test_key(test.stem))
        if test.is_ir:
            for callee in test.callees:
                self.intrinsics.update(names_of(callee, source.intrinsics))
        else:
            # A declaration and a builtin lead on to their callers in the same way.
            self.declarations |= test.callees
            self.methods.update(method_calls(test))

    def _add_source(self, source: LlvmSource, file: CppFile, lines: list[int]) -> None:
        places = [name for name, place in layout().places.items() if file.path in place.paths]
        if file in source.headers or {"header-table", "sema-declarations"} & set(places):
            self._add_declarations(source, file, lines)
        if file.path.startswith(f"{layout().headers.folder}/"):
            self._add_stamped(source, file, lines)
        if file.path in layout().method_paths:
            # Any line may bear on any of them, through a helper, a table or a default.
            self.methods.update(source.methods.overloads)
        if "dx-resource-access" in places:
            self.intrinsics.update(filter(is_pointer_intrinsic, source.intrinsics))
        for place in places:
            if place.startswith("builtins"):
                self._add_builtins(_records_on(source, place, file, lines))
            elif place.endswith("-intrinsics"):
                records = _records_on(source, place, file, lines)
                self.intrinsics.update(record.name.removeprefix("int_") for record in records)
                self._add_statements(file, lines)
            elif place == "dxil-ops":
                self._add_ops(source, _records_on(source, place, file, lines))
            elif place == "getters":
                self._add_getters(source, file, lines)
            elif place in _WITH_MENTIONS:
                self._add_statements(file, lines)
            elif place.startswith((*_WITH_CASES, *_WITH_LISTS)) and place != "sema-declarations":
                self._add_cases(file, lines)

    def _add_declarations(self, source: LlvmSource, file: CppFile, lines: list[int]) -> None:
        """A line between two declarations, such as an `#ifdef`, belongs to the one below."""
        found = [each for overloads in source.declarations.values() for each in overloads]
        in_file = [each for each in found if each.site.path == file.path]
        if file.path.endswith(".td"):
            records = set(_records_on(source, "header-table", file, lines))
            touched = [each for each in in_file if each.record in records]
        else:
            in_file.sort(key=lambda each: each.site.last_line)
            touched = []
            pending = [
                line for line in reversed(lines) if not file.code_on(line).startswith("#end")
            ]
            for declaration in in_file:
                while pending and pending[-1] <= declaration.site.last_line:
                    pending.pop()
                    touched.append(declaration)
        names = {each.name for each in touched}
        self.declarations |= names
        self.functions |= names & source.declared_functions

    def _add_stamped(self, source: LlvmSource, file: CppFile, lines: list[int]) -> None:
        """The functions that macros or the compatibility header give overloads to."""
        code = [file.code_on(line) for line in lines]
        # The last line of a macro's definition is told by the line above it.
        above = [file.code_on(line - 1) for line in lines if line > 1]
        is_in_macro = any(each.endswith("\\") for each in (*code, *above))
        is_compatibility = file in source.compatibility_headers
        has_condition = any(each.startswith("#") for each in code)
        if is_in_macro or (is_compatibility and has_condition):
            code = [file.code]
        # A name that is passed to a macro, or in that header any.
        pattern = r"\w++" if is_compatibility else r"(?<=[(, ])\w++(?=[,)])"
        named = re.findall(pattern, "\n".join(code))
        # A macro that is used on the lines may have the name in its body.
        macros = file.read_with(macros_in)
        used = macros.keys() & re.findall(r"\w++", "\n".join(code))
        named += [name for macro in used for name in macros[macro].called]
        self.functions |= source.declared_functions.intersection(named)

    def _add_builtins(self, records: Iterable[Record]) -> None:
        for record in records:
            with suppress(UnreadableError):
                self.builtins.update(builtin.spelling for builtin in read_builtins(record))

    def _add_ops(self, source: LlvmSource, records: Collection[Record]) -> None:
        self.ops.update(record.name for record in records)
        for op in source.ops.read(each for each in source.ops.entries if each.record in records):
            self.intrinsics.update(selector.intrinsic for selector in op.selectors)

    def _add_getters(self, source: LlvmSource, file: CppFile, lines: list[int]) -> None:
        generated: set[int] = set()
        for name, getter in source.getters.items():
            generated.update(getter.site.lines)
            if any(line in getter.site.lines for line in lines):
                self.getters.add(name)
                self.intrinsics.update(getter.intrinsics.values())
        for line in set(lines) - generated:
            written = file.definition_above(file.offset_of(line))
            if written and "Intrinsic" in written.name:
                self.getters.add(written.name)

    def _add_cases(self, file: CppFile, lines: list[int]) -> None:
        offsets = []
        for line in lines:
            # Both ends of the line, as a label and its statement may share it.
            code = file.code_on(line).removesuffix("{").rstrip() or "{"
            start = file.code.find(code, file.offset_of(line))
            offsets += [start, start + len(code) - 1]
            self.builtins.update(re.findall(r"__builtin_\w+", code))
        for case in cases_leading_to(file, offsets):
            if case.value.startswith("BI"):
                self.builtins.add(case.symbol)
            elif case.enum == "TargetOpcode":
                self.generic_opcodes.add(case.value)
            else:
                self.intrinsics.add(case.value)

    def _add_statements(self, file: CppFile, lines: list[int]) -> None:
        """All that the statements on those lines name."""
        end = 0
        for line in lines:
            if file.offset_of(line + 1) <= end:
                continue
            start = max(file.code.rfind(";", 0, file.offset_of(line)), 0)
            end = file.code.find(";", file.offset_of(line + 1) - 2) + 1 or len(file.code)
            for builtin, intrinsic, runtime, opcode in _SYMBOL.findall(file.text, start, end):
                self.builtins.update([builtin] if builtin else [])
                self.intrinsics.update(filter(None, [intrinsic, runtime]))
                self.generic_opcodes.update([opcode] if opcode else [])


def _records_on(source: LlvmSource, place: str, file: CppFile, lines: list[int]) -> list[Record]:
    """Those that hold the lines or use a `defvar` on them. A class or a `let` may bear on any."""
    records = source.place(place).tablegen.records
    pending = {file.offset_of(line) + _indent(file.lines[line - 1]) for line in lines}
    offsets = sorted(pending)
    found = []
    for record in records:
        template = record.template
        assert template
        if template.file is file and template.end > offsets[0]:
            inside = offsets[bisect_left(offsets, template.start) : bisect(offsets, template.end)]
            if inside:
                found.append(record)
                pending.difference_update(inside)
    variables = [_DEFVAR.match(file.code, offset) for offset in pending]
    if not all(variables):
        return records
    for name in (variable[1] for variable in variables if variable):
        found += [record for record in records if _uses(record, name)]
    return found


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _uses(record: Record, name: str) -> bool:
    assert record.template
    return record.template.file.code.find(name, *record.template.span_after_name) >= 0
