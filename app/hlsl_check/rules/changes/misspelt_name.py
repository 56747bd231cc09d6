"""A builtin, getter or intrinsic is spelt the same where it is defined and where it is used.

Otherwise the code does not compile. The comment goes on the definition if nothing uses its spelling
and the uses agree on another, and else on the use. A name that is like no defined one draws
nothing: its definition is a step still to do.

Bad:

```diff clang/include/clang/Basic/Builtins.td
-  let Spellings = ["__builtin_hlsl_elementwise_isnan"];
+  let Spellings = ["__builtin_hlsl_elementwise_isnann"];
```

Good:

```diff clang/include/clang/Basic/Builtins.td
   let Spellings = ["__builtin_hlsl_elementwise_isnan"];
```
"""

import re
from collections.abc import Iterator, Sequence

from hlsl_check.model import Edit, Severity, StepId
from hlsl_check.rules.changes._misspellings import Misspelling, misspellings
from hlsl_check.rules.context import Context, LinkName, Problem
from hlsl_check.source.file import Site
from hlsl_check.source.layout import layout
from hlsl_check.source.target import is_target_intrinsic
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import file_name, listed, subjects_listed

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    # A getter that names the wrong intrinsic does so for both targets.
    by_line: dict[tuple[str, int], Problem] = {}
    for misspelling in misspellings(context):
        problem = _problem(context, misspelling)
        by_line.setdefault((problem.site.path, problem.site.line), problem)
    yield from by_line.values()


def _problem(context: Context, misspelling: Misspelling) -> Problem:
    used, uses, defined, definition, is_definition_wrong, functions = misspelling
    if is_definition_wrong:
        sites, wrong, right = [definition], defined, used
        files = listed(file_name(each.path) for each in uses)
        lead = f"This defines `{_shown(defined)}` for {subjects_listed(functions)}"
        lead += f", but it is spelt otherwise in {files}"
    else:
        site = next(filter(context.is_changed, uses), uses[0])
        sites, wrong, right = [site, *uses], used, defined
        lead = f"`{_shown(used)}` is used for {subjects_listed(functions)}, but is not defined"
    # A builder looks its builtin up by a string.
    is_in_a_string = all(each.path in layout().method_paths for each in uses)
    outcome = "clang crashes on the method" if is_in_a_string else "the code does not compile"
    return Problem(
        sites[0],
        f"{lead}. Did you mean `{_shown(right)}`? As it is, {outcome}.",
        topic=used,
        edits=_renaming(context, sites, wrong, right),
        related=(uses[0] if is_definition_wrong else definition,),
        causes=(definition,),
        link=_link_at(context, sites[0], misspelling),
        functions=functions,
        explains_loss=True,
    )


def _link_at(context: Context, site: Site, misspelling: Misspelling) -> LinkName:
    """Named, as the line may be in a case that other functions share."""
    for function in misspelling.functions:
        for link in context.analysis.links(Subject.named(function)):
            if link.site.path == site.path and site.line in link.site.lines:
                return LinkName(link.step, link.site.symbol)
    # No chain reaches the line, so the step that needs it is open already.
    return LinkName(StepId.BUILTIN, misspelling.used)


def _shown(name: str) -> str:
    return f"int_{name}" if is_target_intrinsic(name) else name


def _renaming(context: Context, sites: Sequence[Site], old: str, new: str) -> tuple[Edit, ...]:
    """None if a macro makes the name out of its parts at one of the sites."""
    edits: set[Edit] = set()
    word = re.compile(rf"(?:\b|(?<=BI)|(?<=int_)){old}\b")
    for site in sites:
        file = context.source.file(site.path)
        assert file
        start, end = file.offset_of(site.first_line), file.offset_of(site.last_line + 1)
        spans = [each.span() for each in word.finditer(file.text, start, end)]
        if not spans:
            return ()
        edits.update(file.edit(*span, new) for span in spans)
    return tuple(sorted(edits))
