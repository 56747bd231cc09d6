"""Plans a free function whose kin Sema declares in C++."""

from dataclasses import replace

from hlsl_check.expected.overloads import cells_of
from hlsl_check.guide.model import Addition
from hlsl_check.model import Step
from hlsl_check.reference.functions import functions
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.source.header import Declaration
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads.in_sema import defining_call
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.names import builtin_spelling


def kin_in_sema(source: LlvmSource, name: str) -> list[Declaration]:
    """The others of its category that Sema declares."""
    facts = functions().get(name)
    return [
        each
        for each in source.sema_declarations
        if facts and each.name != name and each.name in functions()
        if functions()[each.name].category == facts.category
    ]


def declaring_in_sema(
    source: LlvmSource, chain: Chain, header: Step, kin: Declaration
) -> tuple[Step, list[Addition]]:
    """The header step with more advice, and the line to add if we can write it."""
    builtins = (each.spelling for each in chain.front_end.own_builtins)
    call = _copied_call(source, chain.name, next(builtins, builtin_spelling(chain.name)), kin)
    advice = f"Add a line beside that of `{kin.name}`, as below."
    if call is None:
        advice = f"Add a line beside that of `{kin.name}`, and make it build DXC's overloads."
    if _forms(chain.name) != _forms(kin.name):
        advice += " They differ from that function's."
    return replace(header, reason=f"{header.reason} {advice}"), [call] if call else []


def _copied_call(source: LlvmSource, name: str, builtin: str, kin: Declaration) -> Addition | None:
    """None unless the kin's defining function makes the overloads that DXC gives this one."""
    call = defining_call(source, kin)
    if call is None or _forms(name) != _forms(kin.name):
        return None
    file, start, end = call.whole
    first, last = file.line_at(start), file.line_at(end)
    before, after = file.code[file.offset_of(first) : start], file.code_on(last).rpartition(")")[2]
    if before.strip() or after.strip() != ";":
        return None
    others = [each.text for each in call.arguments if not each.text.startswith('"')]
    head = f"{before}{call.name}("
    arguments = ", ".join([*others, f'"{name}"'])
    text = f'{head}{arguments},\n{" " * len(head)}"{builtin}");'
    return Addition(f"The declaration, beside `{kin.name}`.", file.edit_lines(last + 1, 0, text))


def _forms(name: str) -> tuple[object, ...]:
    return set(cells_of(name)), {len(each.parameters) for each in signatures_of(name)}
