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


def check(context: Context) -> Iterator[Problem]:
    yield from sema_problems(context, _faults)


def _faults(checked: Checked) -> Iterator[Fault]:
    for call, answer in checked.answers:
        if answer.outcome in FAILURES:
            edits = _with_count(checked, answer, len(call.arguments)) if answer.reason else ()
            message = _message(checked, call, answer)
            yield Fault(message, call.text, call, answer.statement, answer.helpers, edits)


def _message(checked: Checked, call: BuiltinCall, answer: Answer) -> str:
    case, count = f"Sema's case for `{checked.spelling}`", len(call.arguments)
    statement = answer.statement.code if answer.statement else ""
    if answer.outcome is Outcome.CRASHES:
        return f"For `{call.text}`, {case} {answer.reason}, so clang crashes."
    if answer.reason or not count or "getNumArgs" in statement:
        demand = answer.reason or "wants another number of arguments"
        return f"{case} {demand}, but `{call.text}` passes it {count}, so clang refuses the call."
    origin = "The header and DXC have" if checked.chain.facts else "The header has"
    checks = [f", in `{name}`" for name in answer.helpers if name in statement]
    refusal = f"{origin} `{call.text}`, but {case} refuses it{''.join(checks[-1:])}."
    as_vectors = [each and each._replace(sizes=(2,) * bool(each.sizes)) for each in call.arguments]
    is_matrix = any(each and len(each.sizes) == 2 for each in call.arguments)
    if is_matrix and checked.ask(as_vectors).outcome is Outcome.ACCEPTS:
        return f"{refusal} It accepts vectors of that type; have it accept matrices too."
    taken = [each for each in NUMBERS if checked.ask_with(call, each) is Outcome.ACCEPTS]
    instead = f" It accepts {listed(taken)} there." if taken else ""
    return f"{refusal}{instead} Check for the types that the function has."


def _with_count(checked: Checked, answer: Answer, count: int) -> tuple[Edit, ...]:
    is_shared = any(case.siblings for case in checked.links.sema)
    if is_shared or not answer.statement or any(len(c.arguments) != count for c in checked.calls):
        return ()
    file, start, end = answer.statement
    written = _COUNT.search(file.code, start, end)
    if written is None or written[1] == str(count):
        return ()
    return (file.edit(*written.span(1), str(count)),)
