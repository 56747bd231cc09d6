"""What `guide --apply` wrote and did not write, for a terminal and as Markdown."""

from collections import defaultdict
from collections.abc import Iterator

from hlsl_check.guide.apply.model import Application
from hlsl_check.report.colour import Paint
from hlsl_check.report.escape import code, printable, prose
from hlsl_check.report.grid import wrapped
from hlsl_check.trace.wording import joined

_NOTHING = "Nothing was written."


def applied_text(application: Application, paint: Paint) -> str:
    lines = [paint("bold", "Written" if application.written else _NOTHING)]
    lines += [f"  {printable(each.path)}: {each.part}" for each in application.written]
    if application.skipped:
        lines += ["", paint("bold", "Not written")]
    lines += ["  - " + "\n    ".join(wrapped(printable(r), "    ")) for r in _reasons(application)]
    return "\n".join(lines)


def applied_markdown(application: Application) -> str:
    written = [f"- {code(each.path)}: {each.part}" for each in application.written]
    blocks = ["## Written", "\n".join(written) or _NOTHING]
    if application.skipped:
        blocks += ["## Not written", "\n".join(f"- {prose(r)}" for r in _reasons(application))]
    return "\n\n".join(blocks)


def _reasons(application: Application) -> Iterator[str]:
    parts = defaultdict(list)
    for each in application.skipped:
        parts[each.reason].append(each.part)
    for reason, names in parts.items():
        yield f"{joined(names)}: {reason}"
