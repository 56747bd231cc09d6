"""The overloads that a change gives a function, and those that it takes away."""

import re
from functools import cached_property

from hlsl_check.change.model import FileChange
from hlsl_check.comparison.sides import Sides
from hlsl_check.coverage.measure import Coverage
from hlsl_check.coverage.model import Found
from hlsl_check.coverage.wording import cells_text
from hlsl_check.expected.overloads import Cell
from hlsl_check.model import Shape, StepId
from hlsl_check.source.file import Site
from hlsl_check.source.layout import layout
from hlsl_check.source.lit import TEST_SUFFIXES
from hlsl_check.trace.names import name_key
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.tests import own_keys

# Those that are usually left for a change of their own.
LATER_SHAPES = (Shape.MATRIX, Shape.LONG_VECTOR)

_MATRIX_TEST = re.compile(r"/(\w+)[-_]mat(?:[-_]\w+)?\.(?:hlsl|ll)\Z")


class OverloadChange:
    """Of one function. It looks at the base only where the change's files can make a difference."""

    def __init__(self, sides: Sides, subject: Subject) -> None:
        self.sides = sides
        self.head = sides.head.coverage(subject)
        self._subject = subject

    @cached_property
    def base(self) -> Coverage:
        return self.sides.base.coverage(self._subject)

    @cached_property
    def is_new_function(self) -> bool:
        declarations = self.head.chain.front_end.declarations
        if not (declarations and self._edits_headers):
            return False
        if all(self.sides.introduces(each.site) for each in declarations):
            # In a diff alone, the older overloads of a function are out of sight.
            return self.head.source.header_doubt is None or self._brings_a_scalar_or_vector
        return self._subject.name not in self.sides.base.source.declarations

    @cached_property
    def declared(self) -> dict[Cell, list[Found]]:
        """The calls that have an overload now, and had none."""
        if self.is_new_function:
            return {cell: each.found for cell, each in self.head.declared.items() if each.found}
        return _only_in(self.head, self.base) if self._edits_headers else {}

    @cached_property
    def lost(self) -> dict[Cell, list[Found]]:
        """As they were at the base."""
        may_lose = self._edits_headers and not self.is_new_function
        return _only_in(self.base, self.head) if may_lose else {}

    @cached_property
    def lost_converted(self) -> dict[Cell, Site]:
        """Those for types that DXC converts, as the compatibility header has them."""
        if self.is_new_function or not self._edits_headers:
            return {}
        now, before = self.head.converted, self.base.converted
        gone = {cell: site for cell, site in before.items() if cell not in now}
        return {cell: site for cell, site in gone.items() if layout().is_compatibility(site.path)}

    @cached_property
    def notes(self) -> list[str]:
        """On the new overloads that are in no cell."""
        if self.is_new_function or not self._edits_headers:
            return []
        added = [cell for cell in self.head.converted if cell not in self.base.converted]
        note = f"It gets overloads for {cells_text(added)}, which are not among DXC's own."
        return [note] if added else []

    @cached_property
    def gained(self) -> set[Cell]:
        """The cells that it declares, makes work, or gives their first test."""
        head, gained = self.head, set(self.declared)
        others = [cell for cell in head.cells if head.is_declared(cell) and cell not in gained]
        paths = {file.path for file in self._codegen_tests}
        for cell in others if paths else ():
            is_tested_here = cell in head.tested and head.tested[cell].path in paths
            if is_tested_here and cell not in self.base.tested:
                gained.add(cell)
        # To mend the refusal of a scalar or a vector is work on the step that it made wrong.
        for cell in others if self._has_code_on_matrices else ():
            if cell.shape is Shape.MATRIX and self.base.refusal(cell) and not head.refusal(cell):
                gained.add(cell)
        return gained

    @property
    def untested(self) -> list[Cell]:
        """Those whose last test it takes away."""
        may_lose = any(file.old_path for file in self._codegen_tests)
        return (
            [cell for cell in self.base.tested if cell not in self.head.tested] if may_lose else []
        )

    @property
    def is_old_function(self) -> bool:
        """Whether it is declared both before and after the change."""
        may_be_declared = self.head.chain.front_end.declarations or self.head.source.header_doubt
        return bool(may_be_declared) and not self.is_new_function

    @cached_property
    def has_matrix_test(self) -> bool:
        """Whether it adds a test that upstream's convention names for the function's matrices."""
        new = (file.path for file in self.sides.files if file.old_path is None)
        stems = (named[1] for path in new if (named := _MATRIX_TEST.search(path)))
        is_named = any(name_key(stem) in own_keys(self.head.chain) for stem in stems)
        return is_named and any(cell.shape is Shape.MATRIX for cell in self.head.cells)

    @property
    def is_about_overloads(self) -> bool:
        if not self.is_old_function:
            return False
        if self.declared or self.lost or self.notes or self.lost_converted or self.has_matrix_test:
            return True
        if not (self._codegen_tests or self._has_code_on_matrices):
            return False
        # Upstream has declared matrices long before it made them work, or tested them.
        later = [cell for cell in self.head.cells if cell.shape in LATER_SHAPES]
        is_declared = any(map(self.head.is_declared, later))
        return is_declared and not self.gained.isdisjoint(later)

    @property
    def _brings_a_scalar_or_vector(self) -> bool:
        shapes = {cell.shape for cell, each in self.head.declared.items() if each.found}
        return not (shapes and shapes <= {*LATER_SHAPES})

    @property
    def _edits_headers(self) -> bool:
        return self._subject.name in self.sides.redeclared

    @cached_property
    def _codegen_tests(self) -> list[FileChange]:
        """Those of the change that name the function, before it or after."""
        prefixes, name = layout().suites[StepId.CODEGEN_TEST].prefixes, self._subject.name

        def names_it(file: FileChange) -> bool:
            test = self.head.source.file(file.path)
            return name in file.removed_text or bool(test and name in test.text)

        tests = (f for f in self.sides.files if (f.old_path or f.path).startswith(prefixes))
        return list(filter(names_it, tests))

    @property
    def _has_code_on_matrices(self) -> bool:
        sources = (file for file in self.sides.files if not file.path.endswith(TEST_SUFFIXES))
        return any("matri" in (file.added_text + file.removed_text).lower() for file in sources)


class OverloadChanges(dict[Subject, OverloadChange]):
    """Each is made when it is first asked for."""

    def __init__(self, sides: Sides) -> None:
        self._sides = sides

    def __missing__(self, subject: Subject) -> OverloadChange:
        return self.setdefault(subject, OverloadChange(self._sides, subject))


def _only_in(one: Coverage, other: Coverage) -> dict[Cell, list[Found]]:
    """In a diff alone, both sides show the same lines around it, so a doubt may stay unspoken."""
    only = {}
    for cell, declared in one.declared.items():
        others = other.declared[cell]
        if (
            declared.found
            and others.absent
            and not (others.doubt and not other.source.header_doubt)
        ):
            absent = set(others.absent)
            only[cell] = [each for each in declared.found if each.call in absent]
    return {cell: found for cell, found in only.items() if found}
