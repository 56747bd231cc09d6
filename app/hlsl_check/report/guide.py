"""A guide, and the ranking of next functions, for a terminal and as Markdown."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from hlsl_check.coverage.wording import PLURALS
from hlsl_check.guide.model import Advice, Guide, Snippet, Task
from hlsl_check.model import Evidence, State
from hlsl_check.plurals import plural
from hlsl_check.report.colour import Paint, no_colour
from hlsl_check.report.escape import code, fenced, printable, prose, table_row
from hlsl_check.report.grid import wrapped
from hlsl_check.report.inline import without_backlink
from hlsl_check.report.method_names import is_method
from hlsl_check.trace.wording import joined

_NOTHING_LEFT = "Every function is finished."
# Past a step's id.
_INDENT = " " * 17


def guide_text(guide: Guide, paint: Paint = no_colour) -> str:
    blocks = [[paint("bold", printable(_headline(guide))), *map(_indented, _facts(guide))]]

    def section(title: str, lines: Iterable[str]) -> None:
        if body := list(lines):
            blocks.append([paint("bold", title), *body])

    section("In the way", _bullets(guide.obstacles))
    if guide.sibling:
        section(f"Learn from {printable(guide.sibling.name)}", _bullets([guide.sibling.reason]))
    section("Steps", _steps(guide, paint))
    width = max((len(name.role) for name in guide.names), default=0)
    section("Names", (_indented(f"{name.role:<{width}}  {name.symbol}") for name in guide.names))
    for plan in guide.overloads:
        section(printable(plan.title), _advice_lines(plan.advice, paint))
    # Declarations run to hundreds of lines, so they go last.
    if guide.overloads:
        section("Good to know", _bullets(guide.notes))
    for snippet in (*guide.snippets, *(s for plan in guide.overloads for s in plan.snippets)):
        caption = (paint("faint", f"// {x}") for x in wrapped(printable(snippet.caption), "// "))
        lines = map(printable, snippet.text.strip("\n").split("\n") if snippet.text else ())
        section(printable(" ".join(_destination(snippet))), [*caption, *lines])
    if not guide.overloads:
        section("Good to know", _bullets(guide.notes))
    return "\n\n".join("\n".join(block) for block in blocks)


def guide_markdown(guide: Guide) -> str:
    blocks = [f"## {prose(_headline(guide))}"]

    def section(title: str, lines: Iterable[str], separator: str = "\n") -> None:
        if body := separator.join(lines):
            blocks.append(f"### {title}\n\n{body}")

    if signatures := _signatures(guide):
        blocks.append(fenced("\n".join(signatures), "hlsl"))
    if guide.issue_url:
        blocks.append(f"Checklist: <{without_backlink(guide.issue_url)}>")
    section("In the way", (f"- {prose(each)}" for each in guide.obstacles))
    if guide.sibling:
        section(f"Learn from {code(guide.sibling.name)}", [prose(guide.sibling.reason)])
    section(
        "Steps",
        (f"- [ ] **{t.step}**: {prose(_advice(t))}{_see(t.examples)}" for t in guide.tasks),
    )
    for plan in guide.overloads:
        bullets = "\n".join(f"- {prose(each.text)}{_see(each.evidence)}" for each in plan.advice)
        section(prose(plan.title), [bullets, *map(_snippet_markdown, plan.snippets)], "\n\n")
    section("Names", (f"- {prose(name.role)}: {code(name.symbol)}" for name in guide.names))
    title = "TableGen" if all(each.language == "tablegen" for each in guide.snippets) else "Code"
    section(title, map(_snippet_markdown, guide.snippets), "\n\n")
    section("Good to know", (f"- {prose(each)}" for each in guide.notes))
    return "\n\n".join(blocks)


def ranking_text(ranked: Sequence[Guide]) -> str:
    rows = _ranking_rows(ranked)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    padded = (map(str.ljust, row, widths, strict=True) for row in rows)
    lines = (printable("  ".join(cells).rstrip()) for cells in padded)
    return "\n".join(lines) if ranked else _NOTHING_LEFT


def ranking_markdown(ranked: Sequence[Guide]) -> str:
    head, *rows = _ranking_rows(ranked)
    lines = [head, ["---"] * len(head), *(list(map(prose, row)) for row in rows)]
    return "\n".join(table_row(*cells) for cells in lines) if ranked else _NOTHING_LEFT


def matches_text(matches: Sequence[Guide]) -> str:
    return f"{ranking_text(matches)}\n\n{printable(_how_to_pick(matches))}"


def matches_markdown(matches: Sequence[Guide]) -> str:
    return f"{ranking_markdown(matches)}\n\n{prose(_how_to_pick(matches))}"


def _how_to_pick(matches: Sequence[Guide]) -> str:
    example = shlex.quote(next((each for each in matches if each.tasks), matches[0]).name)
    return f"{len(matches)} match. Pick one by its full name: `hlsl-check guide {example}`"


def _ranking_rows(ranked: Sequence[Guide]) -> list[list[str]]:
    kind = "Method" if any(is_method(guide.name) for guide in ranked) else "Function"
    rows = [[kind, "Steps left", "Obstacles", "Learn from"]]
    for guide in ranked:
        sibling = guide.sibling.name if guide.sibling else ""
        rows.append([guide.name, str(len(guide.tasks)), str(len(guide.obstacles)), sibling])
    return rows


def _headline(guide: Guide) -> str:
    if guide.overloads and not guide.tasks:
        shapes = joined([PLURALS[shape] for plan in guide.overloads for shape in plan.shapes])
        return f"{guide.name}: no step left, but overloads" + (f" for {shapes}" if shapes else "")
    if not guide.tasks:
        return f"{guide.name}: nothing left"
    text = f"{guide.name}: {plural(len(guide.tasks), 'step')} left"
    wrong = ", ".join(task.step for task in guide.tasks if task.state is State.WRONG)
    return f"{text} (wrong: {wrong})" if wrong else text


def _advice(task: Task) -> str:
    """A step that is there already must not read as one to add."""
    return f"(wrong) {task.advice}" if task.state is State.WRONG else task.advice


def _facts(guide: Guide) -> list[str]:
    return [*_signatures(guide), *([f"checklist: {guide.issue_url}"] if guide.issue_url else [])]


def _signatures(guide: Guide) -> Sequence[str]:
    """None if the plans repeat them all, as for a method that is not declared."""
    planned = " ".join(each.text for plan in guide.overloads for each in plan.advice)
    return () if all(f"`{each}`" in planned for each in guide.signatures) else guide.signatures


def _steps(guide: Guide, paint: Paint) -> Iterator[str]:
    for task in guide.tasks:
        first, *rest = wrapped(printable(_advice(task)), _INDENT)
        yield f"  {paint(task.state, f'{task.step:<15}')}{first}"
        yield from (_INDENT + line for line in rest)
        yield from (_INDENT + _see_line(example, paint) for example in task.examples)


def _advice_lines(advice: Iterable[Advice], paint: Paint) -> Iterator[str]:
    for each in advice:
        yield from _bullets([each.text])
        yield from (f"    {_see_line(evidence, paint)}" for evidence in each.evidence)


def _see_line(evidence: Evidence, paint: Paint) -> str:
    return paint("faint", printable(f"see {_place(evidence)} {evidence.symbol}"))


def _see(evidence: Iterable[Evidence]) -> str:
    return "".join(f" See {code(_place(each))}." for each in evidence)


def _bullets(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        yield "  - " + "\n    ".join(wrapped(printable(text), "    "))


def _snippet_markdown(snippet: Snippet) -> str:
    verb, place = _destination(snippet)
    lead = f"{verb} {code(place)}. {prose(snippet.caption)}"
    block = fenced(snippet.text.strip("\n"), snippet.language)
    return f"{lead}\n\n{block}" if snippet.text else lead


def _destination(snippet: Snippet) -> tuple[str, str]:
    place = f"{snippet.path}:{snippet.line}"
    if snippet.replaced_lines:
        verb = "Replace" if snippet.text else "Remove"
        return verb, f"{place}-{snippet.line + snippet.replaced_lines - 1}"
    return "Insert at", place


def _place(evidence: Evidence) -> str:
    return f"{evidence.path}:{evidence.line}"


def _indented(text: str) -> str:
    return f"  {printable(text)}"
