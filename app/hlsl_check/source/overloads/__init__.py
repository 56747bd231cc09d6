"""The overloads that a declaration stands for, whether it is written by hand or generated."""

from hlsl_check.source.file import SourceFile
from hlsl_check.source.header import Declaration
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads.generated import GeneratedOverloads
from hlsl_check.source.overloads.model import OverloadSet
from hlsl_check.source.overloads.written import WrittenOverloads


def read_overloads(source: LlvmSource, declaration: Declaration) -> OverloadSet | None:
    """None for what is half written, and for what Sema declares in C++."""
    file = source.file(declaration.site.path)
    if file is None:
        return None
    read, key = file.read_with(_read_so_far), (declaration.site, declaration.head_offset)
    if key not in read:
        read[key] = _read(file, declaration)
    return read[key]


def _read(file: SourceFile, declaration: Declaration) -> OverloadSet | None:
    try:
        if declaration.record:
            return GeneratedOverloads(file, declaration, declaration.record)
        return WrittenOverloads(file, declaration) if declaration.head else None
    except UnreadableError:
        return None


def _read_so_far(_: SourceFile) -> dict[object, OverloadSet | None]:
    return {}
