"""Every name in a function's TableGen records is defined.

TableGen stops the build at the first one that is not, but only once it has been built itself.
If we cannot read a file that the records include, this is only a warning.

Bad:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
 defvar AllNumericTypes = !listconcat(AllIntTypes, AllFloatTypes);
+def hlsl_cosh : HLSLOneArgBuiltin<"cosh", "__builtin_elementwise_cosh"> {
+  let VaryingTypes = [HalfTy, FlaotTy];
+}
```

Good:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
 defvar AllNumericTypes = !listconcat(AllIntTypes, AllFloatTypes);
+def hlsl_cosh : HLSLOneArgBuiltin<"cosh", "__builtin_elementwise_cosh"> {
+  let VaryingTypes = [HalfTy, FloatTy];
+}
```
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.inherited import by_topic, not_inherited
from hlsl_check.rules.tablegen._dxil import is_dxcs_name, is_reported_as_wrong, unmapped_intrinsics
from hlsl_check.rules.tablegen._owners import owners_of, owners_of_intrinsic
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.tablegen.mentions import Mention, mentions_in
from hlsl_check.source.tablegen.records import Record
from hlsl_check.source.tablegen.vocabulary import Vocabulary
from hlsl_check.source.target import is_target_intrinsic
from hlsl_check.trace.wording import file_name, subjects_listed

SEVERITY = Severity.ERROR

_PLACES = (
    *("header-table", "builtins", "builtins-spirv", "builtins-directx"),
    *("dx-intrinsics", "spv-intrinsics", "dxil-ops"),
)


class _Undefined(NamedTuple):
    mention: Mention
    # The closest name that is defined.
    meant: str | None
    # An included file that we cannot read, and that may define it after all.
    unseen_file: str | None = None


def check(context: Context) -> Iterator[Problem]:
    yield from not_inherited(context, _all_problems, by_topic)


def _all_problems(context: Context) -> Iterator[Problem]:
    for place in _PLACES:
        if any(context.is_edited(file.path) for file in context.source.place(place).files):
            with suppress(UnreadableError):
                yield from _in_place(context, place)


def _in_place(context: Context, place: str) -> Iterator[Problem]:
    vocabulary = Vocabulary(context.source, place)
    for record in context.source.place(place).tablegen.records:
        if not (_may_be_a_functions(place, record) and context.is_changed(record.site())):
            continue
        with suppress(UnreadableError):
            for mention in mentions_in(record):
                if undefined := _undefined(context, place, vocabulary, mention):
                    yield from _problems(context, place, record, undefined)


def _may_be_a_functions(place: str, record: Record) -> bool:
    assert record.template
    text, (start, end) = record.template.file.text, record.template.span_after_name
    signs = ("_hlsl_", "_elementwise_") if place == "builtins" else ("<", "{")
    return any(text.find(sign, start, end) >= 0 for sign in signs)


def _undefined(
    context: Context, place: str, vocabulary: Vocabulary, mention: Mention
) -> _Undefined | None:
    name, intrinsic = mention.name, mention.name.removeprefix("int_")
    if name != intrinsic and is_target_intrinsic(intrinsic):
        if intrinsic in context.source.intrinsics:
            return None
        meant = _closest(name, unmapped_intrinsics(context, intrinsic))
        # Otherwise its definition is still to come.
        return _Undefined(mention, meant) if meant else None
    if not vocabulary.lacks(name, is_field=mention.is_field):
        return None
    known = [*(vocabulary.fields if mention.is_field else vocabulary.names)]
    known += unmapped_intrinsics(context, intrinsic) if name != intrinsic else []
    meant = _closest(name, known)
    # `DXIL.td` takes only intrinsics and their types from the file that it includes.
    if place == "dxil-ops" and not name.startswith(("int_", "llvm_", "LLVM")):
        return _Undefined(mention, None if is_dxcs_name(name) else meant)
    return _Undefined(mention, meant, vocabulary.unseen_file)


def _problems(
    context: Context, place: str, record: Record, undefined: _Undefined
) -> Iterator[Problem]:
    assert record.template
    mention, meant, unseen_file = undefined
    owners = owners_of(context, place, record, mention.offset)
    if meant and meant.startswith("int_dx_"):
        owners = owners_of_intrinsic(context, meant.removeprefix("int_")) or owners
    if not owners or (place == "dxil-ops" and is_reported_as_wrong(context, record, mention)):
        return
    verdict = f"is undefined unless `{file_name(unseen_file)}` has it" if unseen_file else None
    yield Problem(
        record.template.file.site(record.name, mention.offset),
        f"`{record.name}`, a record of {subjects_listed(owners)}, names `{mention.name}`, which "
        f"{verdict or 'is undefined, so TableGen fails'}."
        + (f" Did you mean `{meant}`? If not, define it." if meant else ""),
        topic=f"{record.name} names {mention.name}",
        severity=Severity.WARNING if unseen_file else None,
        functions=owners,
        explains_loss=bool(meant) and not unseen_file,
    )


def _closest(name: str, names: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_lower_case = {each.lower(): each for each in sorted(names)}
    close = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.75)
    return by_lower_case[close[0]] if close else None
