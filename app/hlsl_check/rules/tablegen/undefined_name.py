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

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tablegen._dxil import is_dxcs_name, is_reported_as_wrong, unmapped_intrinsics
from hlsl_check.rules.tablegen._owners import owners_of
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.tablegen.mentions import Mention, mentions_in
from hlsl_check.source.tablegen.records import Record
from hlsl_check.source.tablegen.vocabulary import Vocabulary
from hlsl_check.source.target import is_target_intrinsic
from hlsl_check.trace.wording import file_name, listed

SEVERITY = Severity.ERROR

_PLACES = (
    *("header-table", "builtins", "builtins-spirv", "builtins-directx"),
    *("dx-intrinsics", "spv-intrinsics", "dxil-ops"),
)


def check(context: Context) -> Iterator[Problem]:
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
                if problem := _problem(context, place, vocabulary, record, mention):
                    yield problem


def _may_be_a_functions(place: str, record: Record) -> bool:
    assert record.template
    text, (start, end) = record.template.file.text, record.template.span_after_name
    signs = ("_hlsl_", "_elementwise_") if place == "builtins" else ("<", "{")
    return any(text.find(sign, start, end) >= 0 for sign in signs)


def _problem(
    context: Context, place: str, vocabulary: Vocabulary, record: Record, mention: Mention
) -> Problem | None:
    assert record.template
    name, offset, file = mention.name, mention.offset, record.template.file
    intrinsic = name.removeprefix("int_")
    is_intrinsic = name != intrinsic and is_target_intrinsic(intrinsic)
    if intrinsic in context.source.intrinsics if is_intrinsic else not vocabulary.lacks(mention):
        return None
    if is_intrinsic:
        close = _closest(name, unmapped_intrinsics(context, intrinsic))
        # Otherwise its definition is still to come.
        if not close:
            return None
    elif place == "dxil-ops" and is_dxcs_name(name):
        close = None
    else:
        close = _closest(name, vocabulary.fields if mention.is_field else vocabulary.names)
    owners = owners_of(context, place, record, offset)
    site = file.site(record.name, offset)
    if not owners or (place == "dxil-ops" and is_reported_as_wrong(context, record, mention)):
        return None
    unseen = None if is_intrinsic else vocabulary.unseen_file
    # `DXIL.td` takes only intrinsics from the file that it includes.
    unseen = unseen if place != "dxil-ops" or name != intrinsic else None
    message = f"`{record.name}`, a record of {listed(owners)}, names `{name}`, which "
    if unseen:
        message += f"we do not know; we cannot read `{file_name(unseen)}`."
    else:
        message += "is not defined, so TableGen fails."
    message += f" Did you mean `{close}`?" if close else ""
    severity = Severity.WARNING if unseen else None
    topic = f"{record.name} names {name}"
    return Problem(site, message, topic, severity=severity, functions=owners)


def _closest(name: str, names: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_lower_case = {each.lower(): each for each in sorted(names)}
    close = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.75)
    return by_lower_case[close[0]] if close else None
