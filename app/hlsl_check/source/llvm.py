"""What an LLVM tree holds. Each part is parsed once, when it is first asked for."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from hlsl_check.model import StepId
from hlsl_check.reference.functions import functions
from hlsl_check.source.builtins import Builtin, Intrinsic, read_builtins
from hlsl_check.source.cpp import CppFile
from hlsl_check.source.file import SourceFile, join_strings
from hlsl_check.source.files import Files
from hlsl_check.source.getters import Getter, read_getters
from hlsl_check.source.header import (
    Declaration,
    read_header,
    read_sema_declarations,
    read_table_record,
)
from hlsl_check.source.layout import layout
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.lit import LitTest
from hlsl_check.source.macros import names_in_declaring_macros
from hlsl_check.source.methods.table import MethodTable
from hlsl_check.source.op_table import OpTable
from hlsl_check.source.place import OUT_OF_SIGHT, Place, cannot_read
from hlsl_check.source.suites import Suite
from hlsl_check.source.tablegen.records import Record
from hlsl_check.source.target import Target

_INCLUDE = re.compile(r'#\s*include\s*"(?:hlsl/)?(hlsl_[\w.]+)"')
_MACRO_CALL = re.compile(r"\n_?[A-Z][A-Z0-9_]*+\s*+\(\s*+(\w+)")
_SPELLING = re.compile(r'"(__builtin_\w+)"')


def _read_up_to_a_fault(header: SourceFile) -> tuple[list[Declaration], UnreadableError | None]:
    declarations: list[Declaration] = []
    try:
        declarations.extend(read_header(header))
    except UnreadableError as fault:
        return declarations, fault
    return declarations, None


def _sema_declarations(file: SourceFile) -> list[Declaration]:
    return list(read_sema_declarations(file))


class LlvmSource:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.can_see = files.sight.can_see
        self._places: dict[str, Place] = {}
        self._builtins: dict[str, Builtin | None] = {}
        self._unreadable_headers: list[str] = []

    def place(self, name: str) -> Place:
        """By its name in `layout.toml`."""
        if name not in self._places:
            paths, marker = layout().places[name]
            files = [self._sources[path] for path in paths if path in self._sources]
            files = [f for f in files if not self.can_see(f.path) or re.search(marker, f.text)]
            self._places[name] = Place(files, paths, self.files.sight)
        return self._places[name]

    def file(self, path: str) -> SourceFile | None:
        return next(iter(self.files.read([path])), None)

    @property
    def headers(self) -> list[CppFile]:
        return [file for file in self._all_headers if file not in self.compatibility_headers]

    @cached_property
    def compatibility_headers(self) -> list[CppFile]:
        """Their overloads only forward to others, so they are no links of a chain."""
        return [file for file in self._all_headers if layout().is_compatibility(file.path)]

    @property
    def _all_headers(self) -> list[CppFile]:
        return [self._sources[path] for path in self._header_paths if path in self._sources]

    @cached_property
    def _listing(self) -> list[str]:
        return self.files.tree.files_under(layout().folders)

    @cached_property
    def _header_paths(self) -> list[str]:
        prefix = f"{layout().headers.folder}/"
        return [each for each in self._listing if each.startswith(prefix) and each.endswith(".h")]

    @cached_property
    def _sources(self) -> dict[str, CppFile]:
        """All but the tests, read together, as each read may be a request."""
        files = self.files.read([*layout().files, *self._header_paths])
        return {file.path: file for file in files if isinstance(file, CppFile)}

    # Functions

    @cached_property
    def declarations(self) -> dict[str, list[Declaration]]:
        """By name, helpers included."""
        table = self.place("header-table").tablegen
        found = table.read_each(read_table_record, table.records)
        for file in self.headers:
            declarations, fault = file.read_with(_read_up_to_a_fault)
            found += declarations
            if fault:
                self._unreadable_headers.append(cannot_read(file.path, fault))
        found += self.sema_declarations
        by_name = defaultdict(list)
        for declaration in found:
            by_name[declaration.name].append(declaration)
        return dict(by_name)

    @cached_property
    def sema_declarations(self) -> list[Declaration]:
        """The free functions that Sema declares in C++."""
        files = self.place("sema-declarations").files
        return [each for file in files for each in file.read_with(_sema_declarations)]

    @cached_property
    def declared_functions(self) -> frozenset[str]:
        return frozenset(
            name
            for name, overloads in self.declarations.items()
            if not name.startswith("_") and any(each.is_public for each in overloads)
            if not self._is_helper_out_of_sight(overloads[0])
        )

    def _is_helper_out_of_sight(self, declaration: Declaration) -> bool:
        """A diff alone may not show the namespace around a helper, but its callers name that."""
        if self.can_see(declaration.site.path):
            return False
        call = re.compile(rf"__detail::{declaration.name}\b")
        return any(call.search(file.code) for file in self.headers)

    @cached_property
    def header_home(self) -> str:
        """The file in which to declare a new function."""
        folder, _, homes = layout().headers
        table = self.place("header-table")
        written = [path for home in homes if (path := f"{folder}/{home}") in self._sources]
        return written[0] if written and not table.files else table.home

    def home_of(self, function: str) -> str:
        """The file in which to declare it: Sema's, if that declares others of its category."""
        if namespace := function.rpartition("::")[0]:
            opens = re.compile(rf"namespace\s++{re.escape(namespace)}\b")
            homes = (file.path for file in self.headers if opens.search(file.code))
            return next(homes, f"{layout().headers.folder}/{layout().headers.homes[-1]}")
        set_up = self.place("sema-declarations")
        in_sema = (each.name for each in self.sema_declarations)
        categories = {functions()[name].category for name in in_sema if name in functions()}
        facts = functions().get(function)
        return set_up.home if facts and facts.category in categories else self.header_home

    @cached_property
    def header_doubt(self) -> str | None:
        """Why a function that we do not find may be declared all the same."""
        if not self.can_see(layout().headers.folder):
            return OUT_OF_SIGHT
        table = self.place("header-table")
        included = {name for file in self.headers for name in _INCLUDE.findall(file.text)}
        is_generated = any(name.endswith(".inc") for name in included)
        self.declarations  # noqa: B018 - reading them finds those that cannot be read
        if (table.files or is_generated) and table.doubt:
            return table.doubt
        if not (self.headers or table.files):
            return f"There is no header in `{layout().headers.folder}`; LLVM may have moved them."
        unbalanced = [file.path for file in self.headers if not file.is_balanced]
        doubts = [cannot_read(path, "its brackets do not match") for path in unbalanced]
        return next(iter(self._unreadable_headers + doubts), None)

    def macro_doubt(self, name: str) -> str | None:
        """Whether a macro may declare the function; we do not expand macros."""
        if path := self._macro_arguments.get(name):
            return f"A macro in `{path}` names it, and we do not expand macros."
        return None

    @cached_property
    def _macro_arguments(self) -> dict[str, str]:
        named = {}
        for file in self.headers:
            names = [*_MACRO_CALL.findall(file.code), *names_in_declaring_macros(file)]
            named.update(dict.fromkeys(names, file.path))
        return named

    @cached_property
    def methods(self) -> MethodTable:
        set_up, builders = self.place("sema-declarations"), self.place("method-builders")
        return MethodTable(set_up, builders, self.headers)

    # Builtins

    def builtin(self, spelling: str) -> Builtin | None:
        if spelling not in self._builtins:
            family = layout().family_of(spelling)
            tablegen = self.place(family.records).tablegen
            # Evaluating all of Builtins.td would take longer than the rest of a review.
            is_large = family.records == layout().builtin_families[-1].records
            records = self._records_spelling.get(spelling, []) if is_large else tablegen.records
            records = records or self._records_with_computed_spelling
            for builtins in tablegen.read_each(read_builtins, records):
                self._builtins.update((builtin.spelling, builtin) for builtin in builtins)
        return self._builtins.setdefault(spelling, None)

    @cached_property
    def hlsl_spellings(self) -> list[str]:
        """Of the builtins that exist for HLSL alone."""
        families = layout().builtin_families
        return [each for each in self._records_spelling if each.startswith(families[0].prefix)]

    @cached_property
    def _records_with_computed_spelling(self) -> list[Record]:
        """Those that may take an HLSL spelling from their class, if a class has one."""
        tablegen = self.place("builtins").tablegen
        prefix = f'"{layout().builtin_families[0].prefix}'
        classes = tablegen.namespace.classes.values()
        if not any(prefix in each.file.text[each.start : each.end] for each in classes):
            return []
        spelt_out = {record for records in self._records_spelling.values() for record in records}
        return [record for record in tablegen.records if record not in spelt_out]

    @cached_property
    def _records_spelling(self) -> dict[str, list[Record]]:
        by_spelling = defaultdict(list)
        for record in self.place("builtins").tablegen.records:
            assert record.template
            template = record.template
            text = template.file.text[template.start : template.end]
            for spelling in _SPELLING.findall(join_strings(text)):
                by_spelling[spelling].append(record)
        return dict(by_spelling)

    # Intrinsics and ops

    def intrinsics_place(self, target: Target) -> Place:
        return self.place(f"{target}-intrinsics")

    @cached_property
    def intrinsics(self) -> dict[str, Intrinsic]:
        """Of both targets, by their name in C++: `dx_frac`."""
        return {
            name: Intrinsic(name, record)
            for target in Target
            for record in self.intrinsics_place(target).tablegen.records
            if target.owns(name := record.name.removeprefix("int_"))
        }

    @cached_property
    def getters(self) -> dict[str, Getter]:
        return read_getters(self.place("getters").files)

    @cached_property
    def ops(self) -> OpTable:
        return OpTable(self.place("dxil-ops").tablegen)

    def lacks_dxil_name(self, name: str) -> bool:
        """Whether we can see that `DXIL.td` defines no such type, class, version or constant."""
        place = self.place("dxil-ops")
        namespace = place.tablegen.namespace
        record = namespace.records.get(name)
        return not (place.doubt or (record and record.template) or name in namespace.variables)

    # Tests

    @cached_property
    def suites(self) -> dict[StepId, Suite]:
        return {
            step: Suite(suite, self._listing, self.read_tests, self.intrinsics)
            for step, suite in layout().suites.items()
        }

    def suite_doubt(self, step: StepId) -> str | None:
        """Why finding no test would prove nothing."""
        suite = self.suites[step]
        if not self.can_see(suite.layout.roots[0]):
            return OUT_OF_SIGHT
        if not suite.exists:
            return f"There is no test in `{suite.layout.roots[0]}`; LLVM may have moved them."
        return None

    def read_tests(self, paths: Sequence[str]) -> list[LitTest]:
        return [test for test in self.files.read(paths) if isinstance(test, LitTest)]
