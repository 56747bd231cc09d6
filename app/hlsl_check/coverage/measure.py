"""What the source shows of each cell. Each part is worked out when it is first asked for, once."""

from collections.abc import Iterator
from functools import cached_property

from hlsl_check.coverage.bodies import Reached, Walk
from hlsl_check.coverage.declared import Declared, declared_in
from hlsl_check.coverage.front_end import sema_response
from hlsl_check.coverage.intrinsics import Emitted
from hlsl_check.coverage.model import ACCEPTED, Found, Passage, Response, worst
from hlsl_check.coverage.ops import doubt_about_length, op_response
from hlsl_check.expected.overloads import Call, Cell, cell_of, cells_of
from hlsl_check.expected.signatures import corrected_result
from hlsl_check.model import Acceptance, Shape, StepId
from hlsl_check.source.file import Site
from hlsl_check.source.hlsl_types import calls_in_test
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads.index import OverloadIndex
from hlsl_check.source.overloads.model import Overload
from hlsl_check.source.overloads.types import NUMBERS
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import BuiltinLinks, Chain
from hlsl_check.trace.tests import TestFinder


class Coverage:
    """Of one function in one tree."""

    def __init__(
        self,
        source: LlvmSource,
        index: OverloadIndex,
        tests: TestFinder,
        chain: Chain,
        supposed: dict[Cell, Declared] | None = None,
    ) -> None:
        """`supposed` takes the place of what the headers declare."""
        self._supposed = supposed
        self.source, self.tests, self.chain = source, tests, chain
        self.cells = cells_of(chain.name)
        self._index = index
        self._links = {use.links.spelling: use.links for use in chain.front_end.builtins}
        self._emitted: dict[tuple[str, Target], Emitted] = {}
        self._walked: dict[Call, list[Walk]] = {}
        self._passages: dict[Cell, list[Passage]] = {}

    @cached_property
    def declared(self) -> dict[Cell, Declared]:
        if self._supposed is not None:
            return self._supposed
        name = self.chain.name
        overloads = self._index.of(name)
        return {cell: declared_in(self.source, overloads, name, cell) for cell in self.cells}

    @cached_property
    def converted(self) -> dict[Cell, Site]:
        """What is declared for the element types that DXC converts to one of its own."""
        name, converted = self.chain.name, dict[Cell, Site]()
        for declared in self._index.of(name).sets if self.cells else ():
            for cell in (cell_of(name, each.parameters) for each in declared.overloads):
                if cell and cell.element in NUMBERS and cell not in self.declared:
                    converted.setdefault(cell, declared.declaration.site)
        return converted

    @cached_property
    def tested(self) -> dict[Cell, Site]:
        """Each with the first call in a codegen test whose arguments have its types."""
        return {cell: site for cell, site in reversed(self._calls_in_tests) if cell}

    @cached_property
    def doubt_about_tests(self) -> str | None:
        """Why a cell that is not among `tested` may have a test all the same."""
        if self.has_unread_calls:
            return "A codegen test calls it with arguments whose types we cannot tell."
        return self.source.suite_doubt(StepId.CODEGEN_TEST)

    @cached_property
    def has_unread_calls(self) -> bool:
        return any(cell is None for cell, _ in self._calls_in_tests)

    @cached_property
    def _calls_in_tests(self) -> list[tuple[Cell | None, Site]]:
        name = self.chain.name
        return [
            (cell_of(name, call.arguments), use.site._replace(line=call.line))
            for use in self.tests.codegen_tests(self.chain)
            for call in (calls_in_test(use.test, name) if use.callee == name else ())
        ]

    def is_declared(self, cell: Cell) -> bool:
        """In any size."""
        return cell in self.declared and bool(self.declared[cell].found)

    def comes_with_vectors(self, cell: Cell) -> bool:
        """A template for `vector<T, N>` takes long vectors even if nobody thought of them."""
        short = cell._replace(shape=Shape.VECTOR)
        if cell.shape is not Shape.LONG_VECTOR or not self.is_declared(short):
            return False
        patterns = [self.declared[each].found[0].resolved.pattern for each in (short, cell)]
        return patterns[0] is patterns[1]

    def passages(self, cell: Cell) -> list[Passage]:
        """One for each size that is declared."""
        if cell not in self._passages:
            self._passages[cell] = list(map(self._passage, self.declared[cell].found))
        return self._passages[cell]

    def refusal(self, cell: Cell) -> Passage | None:
        refused = (p for p in self.passages(cell) if p.worst.acceptance is Acceptance.REFUSES)
        return next(refused, None)

    def header_response(self, found: Found) -> Response:
        """Of the bodies on the way, without asking what lies behind them."""
        if self.chain.front_end.miswires:
            return Response(Acceptance.UNKNOWN, "the header hands it to another function")
        return worst(each for walk in self._walks(found) for each in walk.obstacles) or ACCEPTED

    def wrong_result(self, cell: Cell) -> tuple[Found, str] | None:
        """An overload whose result differs from DXC's, and a sentence that says so."""
        for found in self.declared[cell].found:
            result, facts = found.resolved.result, self.chain.facts
            if facts and result and result != found.call.result:
                pairs = zip(
                    found.resolved.parameters, found.resolved.pattern.parameters, strict=True
                )
                types = tuple(a and b and a._replace(direction=b.direction) for a, b in pairs)
                if corrected := corrected_result(facts, Overload(result, types)):
                    return found, f"`{found.text}` returns `{result}`, not `{corrected[0]}`."
        return None

    def mistyped(self, cell: Cell) -> Response | None:
        """Where Sema gives an alias's call another shape than DXC does, as a whole sentence."""
        for found, _, sema, _, _ in self.passages(cell):
            if sema and sema.result and sema.result.sizes != found.call.result.sizes:
                wrong, right = sema.result, found.call.result
                cause = f"Sema gives `{found.text}` the type `{wrong}`, not `{right}`."
                return sema._replace(cause=cause)
        return None

    def _passage(self, found: Found) -> Passage:
        sema, intrinsic, op = [], [], list[Response | None]()
        for walk in () if self.chain.front_end.miswires else self._walks(found):
            target = walk.target
            for reached in dict.fromkeys(walk.builtins):
                # Some are syntax, such as `__builtin_bit_cast`.
                if links := self._links.get(reached.spelling):
                    sema.append(sema_response(self.source, found, reached, links))
                    intrinsic.append(self._emitted_by(links, target).response(reached.arguments))
                    op += self._op_responses(reached, links) if target is Target.DIRECTX else ()
        header = self.header_response(found)
        return Passage(found, header, worst(sema), worst(intrinsic), worst(op))

    def _walks(self, found: Found) -> list[Walk]:
        if found.call not in self._walked:
            self._walked[found.call] = [Walk(self._index, target) for target in Target]
            for walk in self._walked[found.call]:
                walk.enter(found.resolved)
        return self._walked[found.call]

    def _emitted_by(self, links: BuiltinLinks, target: Target) -> Emitted:
        if (links.spelling, target) not in self._emitted:
            self._emitted[links.spelling, target] = Emitted(self.source, links, target)
        return self._emitted[links.spelling, target]

    def _op_responses(self, reached: Reached, links: BuiltinLinks) -> Iterator[Response | None]:
        if not (operand := next(iter(reached.arguments), None)):
            return
        names = self._emitted_by(links, Target.DIRECTX).fitting(reached.arguments)
        uses = [use for use in self.chain.routes[Target.DIRECTX].intrinsics if use.name in names]
        responses = [
            doubt_about_length(self.source, self.tests, self.chain, use, operand)
            or op_response(self.source, links, use, operand)
            for use in uses
        ]
        # Of several intrinsics, one that fits is taken to be the one.
        yield ACCEPTED if ACCEPTED in responses else None if None in responses else worst(responses)
