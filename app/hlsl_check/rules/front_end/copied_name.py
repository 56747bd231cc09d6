"""An assert or a doc comment names its own function, not the one that it was copied from.

This looks at the subject of an assert's message, the signature after `\\fn` and a section's banner.
Prose may mention other functions, as `distance` does `length`. In a case with several labels, a
message may name any of their functions.

Bad:

```diff clang/lib/CodeGen/CGHLSLBuiltins.cpp
-           "firstbitlow takes integers");
+           "countbits operand must be an integer");
```

Good:

```diff clang/lib/CodeGen/CGHLSLBuiltins.cpp
-           "firstbitlow takes integers");
+           "firstbitlow operand must be an integer");
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._prose import assert_messages, doc_comments
from hlsl_check.source.cpp import Case
from hlsl_check.source.file import SourceFile
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.names import name_key
from hlsl_check.trace.wording import listed

SEVERITY = Severity.WARNING

_SIGNATURE = re.compile(r"[\\@]fn\b[^(\n]{0,200}?\b(\w++)\s*\(")
_BANNER = re.compile(r"^// (\w+) (?:builtins?|intrinsics?)$", re.MULTILINE)
_SUBJECT = re.compile(
    r"""
    ^" (?:Intrinsic[ ])? (\w++)    # `lerp operand must`, `Intrinsic frac not supported`
    (?= "? \s*+ "? \s*+
        (?: operands? | arguments? | intrinsic | builtin | not[ ]supported
          | takes | expects | requires | is[ ]only ) \b )
    | \b ( [A-Z][a-z]++ [A-Z]\w++ )    # a name of several words, anywhere
    """,
    re.VERBOSE,
)
_QUANTIFIERS = frozenset({"all", "any"})


def check(context: Context) -> Iterator[Problem]:
    yield from _in_documentation(context)
    names = {name.lower(): name for name in context.tracer.names if name not in _QUANTIFIERS}
    for labels, file, (start, end) in assert_messages(context):
        named = [
            (start + each.start(group), names[each[group].lower()])
            for each in _SUBJECT.finditer(file.text[start:end])
            if each[group := 1 if each[1] else 2].lower() in names
        ]
        if named and not any(_may_name(*label, name) for label in labels for _, name in named):
            owners = list(dict.fromkeys(chain.name for chain, _ in labels))
            yield _problem(file, *named[0], "message", owners)


def _in_documentation(context: Context) -> Iterator[Problem]:
    for site, file, (start, end) in doc_comments(context):
        for pattern, what in ((_SIGNATURE, "doc comment"), (_BANNER, "banner")):
            for found in list(pattern.finditer(file.text, start, end))[-1:]:
                lines = sorted([file.line_at(found.start()), site.line])
                is_other = found[1] in context.tracer.names and found[1] != site.symbol
                # A banner may head a family: `asuint` and then `asuint16`.
                is_family = pattern is _BANNER and site.symbol.startswith(found[1])
                if is_other and not is_family and context.source.can_see(file.path, *lines):
                    yield _problem(file, found.start(1), found[1], what, [site.symbol])


def _may_name(chain: Chain, case: Case, name: str) -> bool:
    """Its own name, a parameter's, or that of a function that it is made of or shares with."""
    front_end = chain.front_end
    signatures = " ".join(chain.facts.signatures) if chain.facts else ""
    parts = {name_key(use.links.spelling) for use in front_end.builtins}
    parts.update(name_key(label.removeprefix("BI")) for label in case.siblings)
    return (
        name in (chain.name, *front_end.callees, *re.findall(r"(\w+)[,)]", signatures))
        or name_key(name) in parts
    )


def _problem(file: SourceFile, offset: int, other: str, what: str, owners: list[str]) -> Problem:
    own = owners[0]
    site = file.site(own, offset)
    return Problem(
        site,
        f"This {what} names `{other}`, but it belongs to {listed(owners)}.",
        f"{own} {file.lines[site.line - 1].strip()}",
        (file.edit(offset, offset + len(other), own),) if len(owners) == 1 else (),
    )
