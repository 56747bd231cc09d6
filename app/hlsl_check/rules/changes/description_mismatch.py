"""A pull request's title and description agree with its diff.

They become the commit message, and are often copied from the last function's pull request. They
should not name another function, claim a back end or tests that the diff does not touch, or say NFC
of a change that adds a function. A missing tag is fine, and so is work that is left for later.

Bad:

```text title.txt
[HLSL] Implement the `cosh` HLSL function
```

```tablegen clang/include/clang/Basic/HLSLIntrinsics.td
def hlsl_cos : HLSLOneArgBuiltin<"cos", "__builtin_elementwise_cos"> {
  let VaryingTypes = [HalfTy, FloatTy];
}
```

Good:

```text title.txt
[HLSL] Implement the `cos` HLSL function
```

```tablegen clang/include/clang/Basic/HLSLIntrinsics.td
def hlsl_cos : HLSLOneArgBuiltin<"cos", "__builtin_elementwise_cos"> {
  let VaryingTypes = [HalfTy, FloatTy];
}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.change import claims
from hlsl_check.change.model import Change, FileChange
from hlsl_check.model import Severity
from hlsl_check.rules.blame import first_introduced
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.links import own_sites
from hlsl_check.trace.wording import listed, subjects_listed

SEVERITY = Severity.NIT


def check(context: Context) -> Iterator[Problem]:
    change = context.change
    if change is None or not (change.title or change.body):
        return
    # The comment goes on the first link that the change brings in.
    sites = [(chain, first_introduced(context, own_sites(chain))) for chain in context.all_chains]
    added = [chain for chain, site in sites if site]
    site = next((site for _, site in sites if site), None)
    if site is None:
        return
    remarks = [
        *_other_function(context, change, added),
        *_false_nfc(context, change, added),
        *_untouched(change, added),
    ]
    # The remarks quote nothing that the author wrote, so they can carry no markup or mention.
    if remarks:
        message = " ".join(dict.fromkeys(remarks))
        yield Problem(
            site, f"{message} Edit that, as it becomes the commit message.", "description"
        )


def _other_function(context: Context, change: Change, added: list[Chain]) -> Iterator[str]:
    # A method's title may well name the function that it is like, or that its tests use.
    if all(chain.subject.is_method for chain in added):
        return
    texts = {"title": change.title, "description": claims.opening_statement(change.body)}
    for part, text in texts.items():
        name = claims.announced_function(text)
        names_ours = any(re.search(rf"\b{re.escape(chain.name)}\b", text) for chain in added)
        if name and not names_ours and all(name != each.name for each in context.reached_chains):
            ours = subjects_listed(chain.name for chain in added)
            yield f"The {part} names `{name}`, but the diff implements {ours}."


def _false_nfc(context: Context, change: Change, added: list[Chain]) -> Iterator[str]:
    if context.sides and claims.says_nfc(change.title):
        old = context.sides.base.source.declared_functions
        declared = (chain for chain in added if chain.front_end.declarations)
        if new := [chain.name for chain in declared if chain.name not in old]:
            yield f"The title says NFC, but the diff adds {listed(new)}."


def _untouched(change: Change, added: list[Chain]) -> Iterator[str]:
    files = list(change.files.values())
    tests = [file for file in files if "test" in file.path.rpartition("/")[0]]
    # A method, or a function written in the headers, may reach a target only in its tests.
    has_body = any(each.body for chain in added for each in chain.front_end.declarations)
    has_body |= any(chain.subject.is_method for chain in added)
    code = [file for file in files if has_body or not file.path.startswith("clang/test/")]
    diff = f"the diff for {subjects_listed(chain.name for chain in added)}"
    for target in claims.tagged_targets(change.title):
        if not _touch(code, target):
            yield f"The title has a tag for {target.label}, but {diff} does nothing for it."
    for claim in claims.claims_in(change.body):
        if claim.target is None:
            if not tests:
                yield f"The description says that tests are added, but {diff} touches none."
            continue
        wanted = tests if claim.is_of_tests else code
        if claim.is_of_tests and claim.is_of_back_end:
            wanted = [file for file in tests if file in code]
        if not _touch(wanted, claim.target):
            what = "tests" if claim.is_of_tests else "work"
            yield f"The description claims {claim.target.label} {what}, but {diff} has none."


def _touch(files: list[FileChange], target: Target) -> bool:
    texts = (text for file in files for text in (file.path, file.added_text, file.removed_text))
    return any(map(claims.TARGET_WORDS[target].search, texts))
