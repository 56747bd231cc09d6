"""A test ends with a newline.

Without one, the next change to the file shows its last line as changed too. No formatter runs on
tests, so reviewers ask for this by hand.

Bad:

```diff llvm/test/CodeGen/DirectX/sin.ll
   ret void
 }
\\ No newline at end of file
```

Good:

```diff llvm/test/CodeGen/DirectX/sin.ll
   ret void
 }
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import tests_in_scope

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for test in tests_in_scope(context):
        if test.text and not test.text.endswith("\n"):
            end = len(test.text)
            yield Problem(
                test.site(test.stem, end),
                "There is no newline at the end of the file.",
                topic="final newline",
                edits=(test.edit(end, end, "\n"),),
            )
