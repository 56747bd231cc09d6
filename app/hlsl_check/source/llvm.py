"""What an LLVM tree holds. Each part is parsed once, when it is first asked for."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from hlsl_check.model import StepId
from hlsl_check.source.builtins import Builtin, Intrinsic, read_builtins
from hlsl_check.source.cpp import Case, CppFile
from hlsl_check.source.dxil import OpRecord, Selector, read_op
from hlsl_check.source.file import SourceFile, UnreadableError
from hlsl_check.source.header import (
    Declaration,
    read_header,
    read_sema_declarations,
    read_table_record,
)
from hlsl_check.source.layout import layout
from hlsl_check.source.lit import LitTest
from hlsl_check.source.suites import Suite
from hlsl_check.source.tablegen.reader import TableGen
from hlsl_check.source.tablegen.records import Record
from hlsl_check.source.target import Target
from hlsl_check.source.tree import Tree

OUT_OF_SIGHT = "The diff alone does not show it."

_INCLUDE = re.compile(r'#\s*include\s*"(?:hlsl/)?(hlsl_[\w.]+)"')
_MACRO_CALL = re.compile(r"\n_?[A-Z][A-Z0-9_]*+\((\w+)")
_SPELLING = re.compile(r'"(__builtin_\w+)"')


@dataclass(eq=False)
class Place:
    """The files in which this tree keeps one kind of thing."""

    files: list[CppFile]
    # Where it would be, if no file holds it.
    expected_path: str
    is_complete: bool

    @property
    def home(self) -> str:
        """The file to add to."""
        return self.files[0].path if self.files else self.expected_path

    def cases(self, value: str) -> list[Case]:
        return [case for file in self.files for case in file.cases(value)]

    def explain(self, error: UnreadableError) -> str:
        return cannot_read(self.home, error) if self.is_complete else OUT_OF_SIGHT

    @cached_property
    def tablegen(self) -> TableGen:
        return TableGen(self.files)

    @property
    def doubt(self) -> str | None:
        """Why finding nothing here would prove nothing."""
        if not self.is_complete:
            return OUT_OF_SIGHT
        if not self.files:
            return f"It is not in `{self.expected_path}`, where we look; LLVM may have moved it."
        if self.home.endswith(".td"):
            problems = self.tablegen.problems
        else:
            problems = {
                f.path: "its brackets do not match" for f in self.files if not f.is_balanced
            }
        return next((cannot_read(path, problem) for path, problem in problems.items()), None)


def cannot_read(path: str, problem: object) -> str:
    return f"`{path}` cannot be read: {problem}."


class LlvmSource:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._listing = tree.files_under(layout().folders)
        folder = f"{layout().headers.folder}/"
        headers = [
            path for path in self._listing if path.startswith(folder) and path.endswith(".h")
        ]
        texts = tree.read([*layout().files, *headers])
        self._files = {path: CppFile(path, text, tree.is_complete) for path, text in texts.items()}
        self.headers = [
            self._files[path]
            for path in headers
            if path in texts and path.removeprefix(folder) not in layout().headers.skip
        ]
        self._tests: dict[str, LitTest] = {}
        self._places: dict[str, Place] = {}
        self._builtins: dict[str, Builtin | None] = {}
        self._header_problems: list[str] = []

    def place(self, name: str) -> Place:
        """By its name in `layout.toml`."""
        if name not in self._places:
            paths, marker = layout().places[name]
            files = [self._files[path] for path in paths if path in self._files]
            if self.tree.is_complete:
                files = [file for file in files if re.search(marker, file.text)]
            self._places[name] = Place(files, paths[0], self.tree.is_complete)
        return self._places[name]

    def file(self, path: str) -> SourceFile | None:
        """A source file, or a test that has been read."""
        return self._files.get(path) or self._tests.get(path)

    @property
    def is_llvm(self) -> bool:
        return bool(self._files)

    # Functions

    @cached_property
    def declarations(self) -> dict[str, list[Declaration]]:
        """By name, helpers included."""
        table = self.place("header-table").tablegen
        found = table.read_each(read_table_record, table.records)
        for file in self.headers:
            try:
                found.extend(read_header(file))
            except UnreadableError as error:
                self._header_problems.append(cannot_read(file.path, error))
        for file in self.place("sema-declarations").files:
            found.extend(read_sema_declarations(file))
        by_name = defaultdict(list)
        for declaration in found:
            by_name[declaration.name].append(declaration)
        return dict(by_name)

    @cached_property
    def declared_functions(self) -> frozenset[str]:
        return frozenset(
            name
            for name, overloads in self.declarations.items()
            if not name.startswith("_") and any(each.is_public for each in overloads)
        )

    @cached_property
    def header_home(self) -> str:
        """The file in which to declare a new function."""
        folder, _, homes = layout().headers
        table = self.place("header-table")
        written = [path for home in homes if (path := f"{folder}/{home}") in self._files]
        return written[0] if written and not table.files else table.home

    @cached_property
    def header_doubt(self) -> str | None:
        """Why a function that we do not find may be declared all the same."""
        if not self.tree.is_complete:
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
        problems = [cannot_read(path, "its brackets do not match") for path in unbalanced]
        return next(iter(self._header_problems + problems), None)

    def macro_doubt(self, name: str) -> str | None:
        """Whether a macro may declare the function; we do not expand macros."""
        if path := self._macro_arguments.get(name):
            return f"A macro in `{path}` names it, and we do not expand macros."
        return None

    @cached_property
    def _macro_arguments(self) -> dict[str, str]:
        return {name: file.path for file in self.headers for name in _MACRO_CALL.findall(file.code)}

    # Builtins

    def builtin(self, spelling: str) -> Builtin | None:
        if spelling not in self._builtins:
            family = layout().family_of(spelling)
            tablegen = self.place(family.records).tablegen
            # Evaluating all of Builtins.td would take longer than the rest of a review.
            is_large = family.records == layout().builtin_families[-1].records
            records = self._records_spelling.get(spelling, []) if is_large else tablegen.records
            for builtins in tablegen.read_each(read_builtins, records):
                self._builtins.update((builtin.spelling, builtin) for builtin in builtins)
        return self._builtins.setdefault(spelling, None)

    @cached_property
    def hlsl_spellings(self) -> list[str]:
        """Of the builtins that exist for HLSL alone."""
        families = layout().builtin_families
        return [each for each in self._records_spelling if each.startswith(families[0].prefix)]

    @cached_property
    def _records_spelling(self) -> dict[str, list[Record]]:
        by_spelling = defaultdict(list)
        for record in self.place("builtins").tablegen.records:
            assert record.template
            template = record.template
            for spelling in _SPELLING.findall(template.file.text, template.start, template.end):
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
    def ops(self) -> list[OpRecord]:
        """In the order of the file."""
        tablegen = self.place("dxil-ops").tablegen
        return tablegen.read_each(read_op, tablegen.records)

    @cached_property
    def ops_by_intrinsic(self) -> dict[str, list[tuple[OpRecord, Selector]]]:
        by_intrinsic = defaultdict(list)
        for op in self.ops:
            for selector in op.selectors:
                by_intrinsic[selector.intrinsic].append((op, selector))
        return dict(by_intrinsic)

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
        if not self.tree.is_complete:
            return OUT_OF_SIGHT
        if not suite.exists:
            return f"There is no test in `{suite.layout.roots[0]}`; LLVM may have moved them."
        return None

    def read_tests(self, paths: Sequence[str]) -> list[LitTest]:
        if unread := [path for path in paths if path not in self._tests]:
            texts = self.tree.read(unread)
            self._tests.update((path, LitTest(path, text)) for path, text in texts.items())
        return [self._tests[path] for path in paths if path in self._tests]
