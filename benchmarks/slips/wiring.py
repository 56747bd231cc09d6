"""Slips that lead one link to a sibling's next link, or to none."""

from benchmarks.slips.model import Variant
from benchmarks.slips.region import Region, matches_in_code, replace_all
from hlsl_check.source.target import Target, is_target_intrinsic

GETTERS = "clang/lib/CodeGen/CGHLSLRuntime.h"
NO_ALIAS = ("alias", "aliases", "aliased", "_HLSL_BUILTIN_ALIAS", "no builtin", "a builtin", "body")

# Generic intrinsics, each with one that sounds as if it did the same.
LOOK_ALIKES = {
    "roundeven": "round",
    "exp2": "exp",
    "log2": "log",
    "fabs": "abs",
    "maxnum": "maximum",
    "minnum": "minimum",
    "bitreverse": "bswap",
    "uadd_with_overflow": "sadd_with_overflow",
}


def getter_names_sibling(function):
    for region, getter in _getters(function):
        for sibling, (_, other) in function.from_siblings(_getters):
            edit = region.replace(getter, other["suffix"], "suffix")
            suffixes = (getter["suffix"], other["suffix"])
            names = [f"{target}_{suffix}" for target in Target for suffix in suffixes]
            yield Variant([edit], [*suffixes, *names, sibling.name])


def codegen_calls_sibling(function):
    """Or it names the sibling's intrinsic, if it uses no getter."""
    for _, getter in _getters(function):
        for sibling, (_, other) in function.from_siblings(_getters):
            right, wrong = (f"get{each['name']}Intrinsic" for each in (getter, other))
            edits = replace_all(function.codegen, rf"\b{right}\b", wrong)
            yield Variant(edits, [right, wrong, getter["suffix"], other["suffix"], sibling.name])
    for target in Target:
        for right in _intrinsics(function, target):
            for sibling, wrong in function.from_siblings(lambda f, t=target: _intrinsics(f, t)):
                edits = replace_all(function.codegen, rf"(?<=Intrinsic::){right}\b", wrong)
                yield Variant(edits, [right, wrong, sibling.name])


def header_aliases_sibling(function):
    for sibling, wrong in function.from_siblings(_aliased):
        edits = [region.replace(each, wrong) for region, each in _mentions(function)]
        yield Variant(edits, [wrong, *_aliased(function), sibling.name])


def overload_aliases_sibling(function):
    mentions = _mentions(function)
    for region, mention in mentions if len(mentions) > 1 else ():
        for sibling, wrong in function.from_siblings(_aliased):
            yield Variant([region.replace(mention, wrong)], [wrong, mention[0], sibling.name])


def header_aliases_none(function):
    yield Variant(_alias_removals(function), [*NO_ALIAS, *_aliased(function)])


def overload_aliases_none(function):
    removals = _alias_removals(function)
    for removal in removals if len(removals) > 1 else ():
        yield Variant([removal], [*NO_ALIAS, *_aliased(function)])


def generic_intrinsic_on_wrong_op(function):
    for right, record in _generic_mappings(function):
        if wrong := LOOK_ALIKES.get(right):
            edits = replace_all([record], rf"\bint_{right}\b", f"int_{wrong}")
            yield Variant(edits, _spellings(right, wrong))
            yield from _wrong_throughout(function, right, wrong, edits)
            continue
        for _, (wrong, other) in function.from_siblings(_generic_mappings):
            edits = replace_all([record], rf"\bint_{right}\b", f"int_{wrong}")
            edits += replace_all([other], rf"\bint_{wrong}\b", f"int_{right}")
            yield Variant(edits, _spellings(right, wrong))


def _wrong_throughout(function, right, wrong, edits):
    """The author believes in the look-alike, so that the links agree with each other."""
    builtin = f"__builtin_elementwise_{wrong}"
    is_taken = any(builtin in _aliased(each) for each in function.siblings)
    is_defined = f'"{builtin}"' in function.tree.files.get(
        "clang/include/clang/Basic/Builtins.td", ""
    )
    if is_defined and not is_taken:
        cases = [case for each in function.builtins for case in each.sema]
        labels = [
            Region(case.file, case.offset, case.offset).lines
            for case in cases
            if case.file.path.endswith("SemaHLSL.cpp")
        ]
        regions = [*function.declarations, *labels, *function.tests_under("")]
        pattern = rf"(?:(?<=_elementwise_)|(?<=llvm\.)){right}\b"
        yield Variant([*edits, *replace_all(regions, pattern, wrong)], _spellings(right, wrong))


def _spellings(*intrinsics):
    return [f"{prefix}{name}" for name in intrinsics for prefix in ("", "int_", "llvm.")]


def _getters(function):
    """The lines that generate the getters of its own intrinsics, if its codegen calls them."""
    if GETTERS not in function.tree.files:
        return []
    region = Region.whole(function.tree.file(GETTERS))
    pattern = r"GENERATE_HLSL_INTRINSIC_FUNCTION\(\s*(?P<name>\w+),\s*(?P<suffix>\w+)\)"
    called = {match[1] for _, match in matches_in_code(function.codegen, r"get(\w+)Intrinsic\(")}
    return [
        (region, match)
        for match in region.in_code(pattern)
        if match["name"] in called and f"dx_{match['suffix']}" in function.intrinsics
    ]


def _intrinsics(function, target):
    return [name for name in function.intrinsics if target.owns(name)]


def _mentions(function):
    """Where its declarations name its builtins."""
    own = {each.spelling for each in function.builtins}
    return [
        (region, match)
        for region in function.declarations
        for match in region.in_text(r"\b__builtin_\w+")
        if match[0] in own
    ]


def _aliased(function):
    return list(dict.fromkeys(match[0] for _, match in _mentions(function)))


def _alias_removals(function):
    edits = []
    for region in function.declarations:
        edits += map(region.remove, region.in_code(r"_HLSL_BUILTIN_ALIAS\(\s*\w+\s*\)"))
        for match in region.in_text(r'(\w+)<\s*"\w+"(,\s*"__builtin_\w+")'):
            # Only the base class has a default for the builtin.
            edits.append(region.replace(match, "" if match[1] == "HLSLBuiltin" else ', ""', 2))
    return edits


def _generic_mappings(function):
    return [
        (selector.intrinsic, function.tree.region(op.site))
        for op in function.ops
        for selector in op.selectors
        if selector.intrinsic in function.intrinsics and not is_target_intrinsic(selector.intrinsic)
    ]


KINDS = (
    getter_names_sibling,
    codegen_calls_sibling,
    header_aliases_sibling,
    overload_aliases_sibling,
    header_aliases_none,
    overload_aliases_none,
    generic_intrinsic_on_wrong_op,
)
