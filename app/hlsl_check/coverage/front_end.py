"""Whether clang's checks of a builtin let a call through."""

from hlsl_check.checklist.prototypes import prototype_misfit
from hlsl_check.coverage.bodies import Reached
from hlsl_check.coverage.model import ACCEPTED, Found, Response
from hlsl_check.model import Acceptance
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.sema import Outcome, ask_sema
from hlsl_check.trace.builtin_calls import BuiltinCall
from hlsl_check.trace.chain import BuiltinLinks


def sema_response(
    source: LlvmSource, found: Found, reached: Reached, links: BuiltinLinks
) -> Response | None:
    """None while the builtin lacks its record, or the case that it needs."""
    builtin, case = links.definition, f"Sema's case for `{links.spelling}`"
    if builtin is None or (builtin.needs_sema_case and not links.sema):
        return None
    if reached.is_aliased and not builtin.needs_sema_case:
        call = BuiltinCall(found.text, found.resolved.declaration, reached.arguments, None)
        if prototype_misfit(builtin, call):
            cause = f"the prototype of `{links.spelling}` has other types"
            return Response(Acceptance.REFUSES, cause, builtin.site)
    if not links.sema:
        return ACCEPTED
    answer = ask_sema(links.sema, reached.arguments, source.place("sema-generic"))
    statement = answer.statement
    site = statement.file.site(links.spelling, statement.start) if statement else links.sema[0].site
    match answer.outcome:
        case Outcome.REFUSES:
            return Response(Acceptance.REFUSES, f"{case} refuses it", site)
        case Outcome.CRASHES:
            return Response(Acceptance.REFUSES, f"{case} {answer.reason}", site)
        case Outcome.CANNOT_TELL:
            return Response(Acceptance.UNKNOWN, f"we cannot tell whether {case} takes it", site)
    if found.resolved.declaration.builtin and answer.result:
        return Response(Acceptance.ACCEPTS, site=site, result=answer.result)
    return ACCEPTED
