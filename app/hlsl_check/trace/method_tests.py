"""Whether a test exercises a method, by the type of the object that it uses."""

import re

from hlsl_check.source.file import Site
from hlsl_check.source.lit import LitTest
from hlsl_check.source.methods.idioms import resource_kind
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.pointers import accesses_of
from hlsl_check.trace.wording import ir_name

_VALUE = re.compile(r"%[\w.]++")


def checks_method(test: LitTest, chain: Chain) -> bool:
    """Many tests use a buffer only for somewhere to put a result, and check nothing of that."""
    name = chain.subject.name
    uses = (use for route in chain.routes.values() for use in route.own)
    # The target is often a FileCheck variable.
    stems = {ir_name(use.name).split(".", 2)[-1] for use in uses}
    is_in_a_check = test.text.count(name) > test.uncommented.count(name)
    return is_in_a_check or any(stem in test.text for stem in stems)


def accesses_its_kind(test: LitTest, call: Site, chain: Chain, target: Target) -> bool:
    """Whether the pointer is into the method's kind of resource, and is used as by the method."""
    kind = resource_kind(chain.subject.type_name or "")
    handle = kind.handle_in_test(target) if kind else ""
    code = test.uncommented
    if not re.search(handle, code):
        return False
    call_of_kind = rf'(%[\w.]++) = [^\n@]*+@{re.escape(call.symbol)}\(\s*+target\("{handle}'
    pointers = {each[1] for each in re.finditer(call_of_kind, code)}
    # An access to a member goes through a `getelementptr` first.
    uses = "|".join(["getelementptr", *(each.instruction for each in accesses_of(chain.subject))])
    users = re.findall(rf" (?:{uses}) [^\n]*+", code)
    return any(pointers.intersection(_VALUE.findall(each)) for each in users)
