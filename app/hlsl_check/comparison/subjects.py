"""Decides which functions and methods a change is about: by what it defines, then by its words."""

import re
from collections.abc import Sequence

from hlsl_check.change.model import Change
from hlsl_check.change.references import Relation, issue_references
from hlsl_check.checklist.model import Checklist
from hlsl_check.comparison.damage import Damage
from hlsl_check.comparison.methods import methods_defined_by, methods_first_tested_by
from hlsl_check.comparison.overloads import OverloadChanges
from hlsl_check.comparison.sides import Sides
from hlsl_check.model import StepId
from hlsl_check.source.file import Site
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.links import Link, links_of
from hlsl_check.trace.names import name_key
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.tests import own_keys

_HLSL_WORD = re.compile(r"hlsl|dxil|directx", re.IGNORECASE)
_WORD = re.compile(r"\w+")
_LONGEST_NAME_IN_WORDS = 6
_LONGEST_TITLE = 500
# Names of functions that nearly any sentence may hold, and how a title marks a word as a name.
_EVERYDAY_WORDS = frozenset({"all", "and", "any", "or"})
_MARKED_WORD = re.compile(r"(\w+)(?:[`'\"]|\(| (?:hlsl )?(?:intrinsic|function|builtin)\b)", re.I)


def find_subjects(
    sides: Sides, damage: Damage, overloads: OverloadChanges, checklists: Sequence[Checklist]
) -> list[Subject]:
    """Apart from the functions that it breaks, which a review shows in any case."""
    others = [each for each in sides.reached if each not in (*damage.removed, *damage.broken)]
    extended = [each for each in others if overloads[each].is_about_overloads]
    extended += methods_defined_by(sides, damage)
    change, head = sides.change, sides.head
    chains = [head.chain(subject) for subject in sides.all_reached if subject not in damage.removed]
    linked = [
        Subject.named(each.function) for each in checklists if not _is_only_mentioned(each, change)
    ]
    linked = [subject for subject in linked if subject not in damage.removed]
    is_hlsl_work = not change.title or bool(_HLSL_WORD.search(change.title))
    tested = head.tests.functions_named_by(change.files, chains)
    defined, edited = [], []
    for chain in chains:
        # Work on C or OpenCL touches the generic code that functions rely on, too.
        is_supported = is_hlsl_work or chain.subject in linked or chain.subject in tested
        sites = _changed_sites(chain, change, with_shared_code=is_supported)
        is_new_function = not chain.subject.is_method and any(map(sides.brings, sites))
        if chain.subject in extended or is_new_function:
            defined.append(chain.subject)
        elif any(_edits_code(sides, site) for site in sites):
            edited.append(chain.subject)

    if defined:
        # An issue that asks for more overloads is shown, too, if the change leaves it undone.
        asked = {Subject(each.function) for each in checklists if each.shape}
        also = [subject for subject in linked if subject in edited or subject in asked]
        return list(dict.fromkeys([*defined, *also]))
    title_keys = _keys_in(change.title)
    announced = [
        subject
        for subject in dict.fromkeys([*edited, *tested])
        if subject in linked or not title_keys.isdisjoint(own_keys(head.chain(subject)))
    ]
    if announced:
        return announced
    if linked:
        return linked
    if first_tested := methods_first_tested_by(sides, damage):
        return first_tested
    # Taking one function out, or breaking it, edits the cases that its neighbours share.
    if not is_hlsl_work or damage.removed or damage.broken or damage.obscured:
        return []
    if edited:
        return edited
    new_files = {path for path, file in change.files.items() if file.old_path is None}
    return [subject for subject, paths in tested.items() if not new_files.isdisjoint(paths)]


def _changed_sites(chain: Chain, change: Change, *, with_shared_code: bool) -> list[Site]:
    links = [link for link in links_of(chain) if link.is_own and link.site.path in change.files]
    # The calls that lead to a method are shared by all of its type's.
    on_the_way = {site for each in chain.front_end.overloads for site in each.path}
    links = [link for link in links if link.site not in on_the_way]
    return [link.site for link in links if with_shared_code or not _is_shared(link)]


def _is_shared(link: Link) -> bool:
    """Whether other languages run it too. DirectX serves HLSL alone."""
    is_for_hlsl = link.step is StepId.DXIL_OP or _HLSL_WORD.search(link.site.path)
    return link.is_generic and not is_for_hlsl


def _edits_code(sides: Sides, site: Site) -> bool:
    """Whether the change does more to the site than reword its comments."""
    change = sides.change
    if not change.touches(site.path, site.first_line, site.last_line):
        return False
    only_removes = not any(change.adds(site.path, line) for line in site.lines)
    return only_removes or bool(sides.new_lines(site))


def _is_only_mentioned(checklist: Checklist, change: Change) -> bool:
    return any(
        reference.relation is Relation.MENTION
        and (checklist.url or "").endswith(f"/{reference.number}")
        for reference in issue_references(change.title, change.body)
    )


def _keys_in(title: str) -> set[str]:
    """Also of runs of words: "Add wave prefix count bits function"."""
    title = title[:_LONGEST_TITLE]
    words = _WORD.findall(title)
    keys = {
        name_key("".join(words[start : start + length]))
        for start in range(len(words))
        for length in range(1, _LONGEST_NAME_IN_WORDS + 1)
    }
    return keys - _EVERYDAY_WORDS.difference(_MARKED_WORD.findall(title.lower()))
