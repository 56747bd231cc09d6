"""The overloads that a declaration stands for, whether it is written by hand or generated."""

from hlsl_check.source.header import Declaration
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads.generated import GeneratedOverloads
from hlsl_check.source.overloads.model import OverloadSet
from hlsl_check.source.overloads.written import WrittenOverloads


def read_overloads(source: LlvmSource, declaration: Declaration) -> OverloadSet | None:
    """None for what is half written, and for what Sema declares in C++."""
    file = source.file(declaration.site.path)
    try:
        if file and declaration.record:
            return GeneratedOverloads(file, declaration, declaration.record)
        return WrittenOverloads(file, declaration) if file and declaration.head else None
    except UnreadableError:
        return None
