"""A case of Sema ends in a `break`, and takes over no other builtin's labels.

Without the `break`, the next builtin's checks run too, and its result type is the one that stays.
A new case in the middle of a run of labels gives its body to those above it. That is an error if
it refuses a call that they took, or changes a result's type.

Bad:

```diff clang/lib/Sema/SemaHLSL.cpp
       return true;
-    break;
   }
   case Builtin::BI__builtin_hlsl_elementwise_firstbithigh:
```

Good:

```diff clang/lib/Sema/SemaHLSL.cpp
       return true;
-    break;
+    return false;
   }
   case Builtin::BI__builtin_hlsl_elementwise_firstbithigh:
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._checked import FAILURES, Checked, at_base, checked_builtins
from hlsl_check.rules.front_end._sema import Fault, sema_problems
from hlsl_check.rules.front_end._split_labels import Split, split_labels
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.statements import Kind, read_case
from hlsl_check.trace.wording import listed

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from sema_problems(context, _faults)
    for split in split_labels(context):
        yield _split_problem(context, split)


def _faults(checked: Checked) -> Iterator[Fault]:
    for case in checked.links.sema:
        if case.why_unreadable or not (label := case.falls_into):
            continue
        code = case.file.code
        following = [each for each in read_case(code, label.start) if each.kind is not Kind.LABEL]
        if not following or code.startswith(("break", "return false"), following[0].start):
            continue
        other = f"that of `{label.value.removeprefix('BI')}`" if label.value else "the default"
        yield Fault(
            f"Sema's case for `{checked.chain.name}` has no `break`, so it falls into {other}, "
            "whose checks then run too.",
            "falls",
            statement=Fragment(case.file, case.body.end - 1, case.body.end),
        )


def _split_problem(context: Context, split: Split) -> Problem:
    spellings = [case.symbol for case in split.moved]
    moved = [each for each in checked_builtins(context) if each.spelling in spellings]
    broken = [call for each in moved for call in _broken_calls(context, each)]
    names = [each.chain.name for each in moved] or spellings
    outcome = f", which breaks `{broken[0]}`" if broken else ""
    return Problem(
        split.new.site,
        f"The case for `{split.new.symbol}` is in the middle of a run of labels, so its "
        f"checks now run for {listed(names)}{outcome}. Move it above the first of those labels.",
        f"{split.new.symbol} splits",
        severity=None if broken else Severity.WARNING,
    )


def _broken_calls(context: Context, checked: Checked) -> Iterator[str]:
    old = at_base(context, checked)
    for call, answer in checked.answers if old else ():
        assert old
        before = old.ask(call.arguments)
        is_refused = answer.outcome in FAILURES and before.outcome not in FAILURES
        if is_refused or (answer.result and before.result not in (None, answer.result)):
            yield call.text
