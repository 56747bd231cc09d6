"""The getters of `CGHLSLRuntime.h`, each of which gives the current target's intrinsic."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hlsl_check.source.file import Site, SourceFile
from hlsl_check.source.target import Target

_MACRO_CALL = re.compile(
    r"""
    \b [A-Z][A-Z_]++ \s* \(    # GENERATE_HLSL_INTRINSIC_FUNCTION, the file's only kind of macro
    \s* (?P<name>\w+) \s* ,
    \s* (?P<suffix>\w+) \s*
    (?: , \s* (?P<spirv_suffix>[a-z]\w*) \s* )?    # where the two targets differ
    [,)]
    """,
    re.VERBOSE,
)


class Getter(NamedTuple):
    site: Site
    intrinsics: Mapping[Target, str]


def read_getters(files: Iterable[SourceFile]) -> dict[str, Getter]:
    """By the name of the function that the macro makes: `getFracIntrinsic`."""
    return {
        f"get{call['name']}Intrinsic": Getter(
            file.site(call["name"], call.start("name"), call.span()),
            {
                Target.DIRECTX: f"dx_{call['suffix']}",
                Target.SPIRV: f"spv_{call['spirv_suffix'] or call['suffix']}",
            },
        )
        for file in files
        for call in _MACRO_CALL.finditer(file.code)
    }
