"""Where the source uses builtins, getters and target intrinsics, and where it defines them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from hlsl_check.rules.context import Context
from hlsl_check.source.file import Site, SourceFile
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.place import Place
from hlsl_check.source.target import Target

_BUILTIN = re.compile(r"(__builtin_hlsl_\w++)")
_GETTER = r"\.\s*+(get\w+Intrinsic)\s*+\(\s*+\)"
_BACK_ENDS = {
    Target.DIRECTX: ("dx-expansion", "dx-lowering", "dx-scalarizer", "dx-shader-flags"),
    Target.SPIRV: ("spv-selector",),
}

# By name, where one link uses it.
Uses = dict[str, list[Site]]


class Names(NamedTuple):
    """All of one kind."""

    # Where they are defined.
    place: Place
    defined: Collection[str]
    # None for a name that is not defined after all.
    definition_of: Callable[[str], Site | None]
    # One for each link.
    uses: list[Uses]
    # Apart, as one overload may misspell what the others have right.
    header_uses: Uses


def names_in_play(context: Context) -> Iterator[Names]:
    """Each kind that is used or defined in a file that rules look at."""
    source = context.source

    def is_edited(*places: str, files: Iterable[SourceFile] = ()) -> bool:
        files = [*files, *(file for each in places for file in source.place(each).files)]
        return any(context.is_edited(file.path) for file in files)

    declaring = [*source.headers, *source.methods.files]
    if is_edited("builtins", "header-table", "sema", "codegen", files=declaring):
        yield _builtins(source)
    if is_edited("getters", "codegen"):
        yield _getters(source)
    for target in Target:
        if is_edited(f"{target}-intrinsics", "getters", "codegen", *_BACK_ENDS[target]):
            yield _intrinsics(source, target)


def _builtins(source: LlvmSource) -> Names:
    def definition_of(spelling: str) -> Site | None:
        builtin = source.builtin(spelling)
        return builtin.site if builtin else None

    in_headers: Uses = {}
    for overloads in source.declarations.values():
        for each in overloads:
            for name in _BUILTIN.findall(each.builtin or each.body or ""):
                in_headers.setdefault(name, []).append(each.site)
    for name in filter(_BUILTIN.fullmatch, source.methods.builtins_named):
        # Only a name that is not defined is worth running the builders for.
        calls = {} if name in source.hlsl_spellings else source.methods.calls.get(name, {})
        in_headers.setdefault(name, []).extend(dict.fromkeys(call.site for call in calls))
    labels = [_uses(source.place(each), f"BI{_BUILTIN.pattern}") for each in ("sema", "codegen")]
    return Names(source.place("builtins"), source.hlsl_spellings, definition_of, labels, in_headers)


def _getters(source: LlvmSource) -> Names:
    place, codegen = source.place("getters"), source.place("codegen")

    def definition_of(name: str) -> Site | None:
        if getter := source.getters.get(name):
            return getter.site
        written = (file.site(name, at) for file in place.files for at in file.mentions(name))
        return next(written, None)

    return Names(place, source.getters, definition_of, [_uses(codegen, _GETTER)], {})


def _intrinsics(source: LlvmSource, target: Target) -> Names:
    def definition_of(name: str) -> Site | None:
        return source.intrinsics[name].site if name in source.intrinsics else None

    pattern = rf"Intrinsic\s*+::\s*+({target}_\w++)"
    emitted = _uses(source.place("codegen"), pattern)
    for getter in source.getters.values():
        # The macro's own `#define` looks like a getter, but its parameters have capitals.
        if (name := getter.intrinsics[target]).islower():
            emitted[name] = [*emitted.get(name, ()), getter.site]
    uses = [emitted, *(_uses(source.place(each), pattern) for each in _BACK_ENDS[target])]
    if target is Target.DIRECTX:
        # `undefined-name` reports those of `DXIL.td`, so they only count towards a majority.
        uses.append({name: [] for name in source.ops.intrinsics})
    defined = [name for name in source.intrinsics if target.owns(name)]
    return Names(source.intrinsics_place(target), defined, definition_of, uses, {})


def _uses(place: Place, pattern: str) -> Uses:
    found: Uses = {}
    for file in place.files:
        found |= file.read_with(_reader(pattern))
    return found


@cache
def _reader(pattern: str) -> Callable[[SourceFile], Uses]:
    """The same function for a pattern each time, so that a file is searched only once."""

    def read(file: SourceFile) -> Uses:
        found: Uses = {}
        for use in re.finditer(pattern, file.code):
            found.setdefault(use[1], []).append(file.site(use[1], use.start(1)))
        return found

    return read
