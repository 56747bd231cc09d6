"""Sema accepts every overload that the header declares and DXC has.

The builtin's case runs for each call of the function. If it wants another number of arguments, has
a check for other types, or reads an argument past the last, that overload cannot be used. We run
the case, and the helpers in its file, on each overload's types.

Bad:

```diff clang/lib/Sema/SemaHLSL.cpp
-    return SemaRef.checkArgCount(Call, 3) || wantChoice(Call);
+    return SemaRef.checkArgCount(Call, 2) || wantChoice(Call);
```

Good:

```diff clang/lib/Sema/SemaHLSL.cpp
-    return SemaRef.checkArgCount(Call, 3) || wantChoice(Call);
+    return SemaRef.checkArgCountRange(Call, 3, 3) || wantChoice(Call);
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Edit, Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._checked import FAILURES, Checked
from hlsl_check.rules.front_end._sema import Fault, sema_problems
from hlsl_check.source.overloads.types import NUMBERS
from hlsl_check.source.sema import Answer, Outcome
from hlsl_check.trace.builtin_calls import BuiltinCall
from hlsl_check.trace.wording import listed

SEVERITY = Severity.ERROR

_COUNT = re.compile(r"checkArgCount\s*+\([^()]*,\s*+(\d++)\s*+\)")
_MOST_ARGUMENTS = 12


def check(context: Context) -> Iterator[Problem]:
    yield from sema_problems(context, _faults)


def _faults(checked: Checked) -> Iterator[Fault]:
    failures = [(call, answer) for call, answer in checked.answers if answer.outcome in FAILURES]
    for call, answer in failures:
        lead, edits = f"Sema's case for `{checked.spelling}`", tuple[Edit, ...]()
        count = len(call.arguments)
        if answer.outcome is Outcome.CRASHES:
            message = f"For `{call.text}`, {lead} {answer.crash}, so clang crashes."
        elif wanted := _other_count(checked, count):
            message = (
                f"{lead} wants {wanted}, but `{call.text}` passes it {count}, so clang "
                "refuses every such call."
            )
            edits = _with_count(checked, answer, count)
        else:
            message = _type_message(checked, call)
        yield Fault(message, call.text, call, answer.statement, answer.helpers, edits)


def _other_count(checked: Checked, count: int) -> str | None:
    """How many arguments the case wants, if it refuses that many whatever their types."""
    if checked.ask([None] * count).outcome is not Outcome.REFUSES:
        return None
    for other in range(_MOST_ARGUMENTS):
        if checked.ask([None] * other).outcome not in FAILURES:
            return f"{other} argument{'s' * (other != 1)}"
    return None


def _with_count(checked: Checked, answer: Answer, count: int) -> tuple[Edit, ...]:
    is_shared = any(case.siblings for case in checked.links.sema)
    if is_shared or not answer.statement or any(len(c.arguments) != count for c in checked.calls):
        return ()
    file, start, end = answer.statement
    written = _COUNT.search(file.code, start, end)
    if written is None or written[1] == str(count):
        return ()
    return (file.edit(*written.span(1), str(count)),)


def _type_message(checked: Checked, call: BuiltinCall) -> str:
    tried = NUMBERS if call.arguments else ()
    taken = [each for each in tried if checked.ask_with(call, each) is Outcome.ACCEPTS]
    instead = f" It accepts {listed(taken)} there." if taken else ""
    origin = "declares and DXC takes" if checked.chain.facts else "declares"
    return (
        f"Sema's case for `{checked.spelling}` refuses `{call.text}`, which the header {origin}."
        f"{instead} Check for the types that the function has."
    )
