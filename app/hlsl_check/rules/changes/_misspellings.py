"""Pairs a name that is used but not defined with the defined one that it is meant to be."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from hlsl_check.rules.changes._names import Names, names_in_play
from hlsl_check.rules.context import Context, shared
from hlsl_check.source.file import Site
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.target import is_target_intrinsic
from hlsl_check.trace.method_names import is_for_a_type, methods_named_by
from hlsl_check.trace.names import name_key, signedness

_LEAST_LIKENESS = 0.8
_AFFIXES = re.compile(
    r"^(?:(?:__builtin_hlsl|dx|spv)_(?:resource_)?|get(?=\w+Intrinsic$))|Intrinsic$"
)


class Misspelling(NamedTuple):
    used: str
    uses: list[Site]
    defined: str
    definition: Site
    # Otherwise the uses are.
    is_definition_wrong: bool
    functions: tuple[str, ...]


@shared
def misspellings(context: Context) -> list[Misspelling]:
    found: list[Misspelling] = []
    for names in names_in_play(context):
        with suppress(UnreadableError):
            found += _among(context, names)
    return found


def is_misspelt_in(context: Context, name: str, path: str) -> bool:
    """Whether the file only seems to lack the name, as it has it in another spelling."""
    return any(
        each.defined == name and any(site.path == path for site in each.uses)
        for each in misspellings(context)
    )


def _among(context: Context, names: Names) -> Iterator[Misspelling]:
    links = [names.header_uses, *names.uses]
    for used in sorted(set().union(*links).difference(names.defined)):
        uses = [site for link in links for site in link.get(used, ())]
        if not uses or names.place.doubt or names.definition_of(used):
            continue
        defined = _meant(context, names, used)
        definition = names.definition_of(defined) if defined else None
        if not (defined and definition):
            continue
        ours, theirs = _owners(context, used), _owners(context, defined)
        # An old name that is no function's is alike by chance.
        if not (theirs or (ours and context.is_changed(definition))):
            continue
        functions = tuple(ours or theirs)
        is_unused = not any(defined in link for link in links)
        is_use_right = (
            sum(used in link for link in links) > 1
            or not any(map(context.is_changed, uses))
            or _likeness(used, functions[0]) > _likeness(defined, functions[0])
        )
        is_wrong = is_unused and is_use_right and context.is_changed(definition)
        yield Misspelling(used, uses, defined, definition, is_wrong, functions)


def _meant(context: Context, names: Names, used: str) -> str | None:
    # A link that uses both names tells them apart, so one is still to be defined.
    taken = {name for link in names.uses if used in link for name in link}
    likeness = {name: _likeness(used, name) for name in names.defined if name not in taken}
    for name in sorted(likeness, key=lambda each: -likeness[each]):
        # A word such as `elementwise` may be all that one of them lacks.
        is_alike = likeness[name] >= _LEAST_LIKENESS or _key(name) == _key(used)
        if is_alike and not _differ_on_purpose(context, used, name):
            return name
    return None


def _differ_on_purpose(context: Context, one: str, other: str) -> bool:
    """Those of two functions do, and two variants of one: `max` and `umax`, `dot2` and `dot3`."""
    if is_for_a_type(other):
        return _is_another_variant(one, other)
    ours, theirs = _owners(context, one), _owners(context, other)
    if ours and theirs and set(ours).isdisjoint(theirs):
        return True
    keys = _key(one), _key(other)
    if all(map(context.tracer.namesakes.of, keys)) and signedness(keys[0], keys[1:]):
        return True
    return keys[0] != keys[1] and len({re.sub(r"\d+", "0", each) for each in keys}) == 1


def _is_another_variant(used: str, defined: str) -> bool:
    """Methods share links, so only the names can tell: `sample_bias`, or `getpointer_typed`."""
    if _key(used) == _key(defined):
        return False
    ours, theirs = methods_named_by(used), methods_named_by(defined)
    return bool(ours and theirs and set(ours).isdisjoint(theirs)) or used.startswith(f"{defined}_")


def _likeness(one: str, other: str) -> float:
    """From 0 to 1. Letter case only decides a tie."""
    from difflib import SequenceMatcher

    stems = [_AFFIXES.sub("", each).replace("_", "") for each in (one, other)]
    ratio = SequenceMatcher(None, stems[0].lower(), stems[1].lower()).ratio()
    return ratio if stems[0] == stems[1] else min(ratio, 0.99)


def _key(name: str) -> str:
    return name_key(_AFFIXES.sub("", name))


def _owners(context: Context, name: str) -> list[str]:
    """The functions that it is named after, or else those that use it as their own."""
    tracer = context.tracer
    if namesakes := tracer.namesakes.of(_key(name)):
        return namesakes
    if getter := context.source.getters.get(name):
        name = next(iter(getter.intrinsics.values()))
    if is_target_intrinsic(name):
        emitters = [str(each.subject) for each in tracer.emitters_of(name) if each.via is None]
        return emitters or tracer.adoption.owners(name) or tracer.methods_using(name)
    declarations = context.source.declarations
    aliasing = [each for each in declarations if any(d.builtin == name for d in declarations[each])]
    return aliasing or tracer.methods_using(name)
