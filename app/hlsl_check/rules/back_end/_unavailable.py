"""The instructions that require a capability which the back end never offers for Vulkan."""

from collections.abc import Iterator, Sequence

from hlsl_check.expected.spirv import spirv_variants
from hlsl_check.reference.spirv import spirv_grammar
from hlsl_check.rules.back_end._spirv import enables, on_instruction, required_by
from hlsl_check.rules.blame import first_introduced
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.capabilities import CAPABILITY, VulkanCapabilities
from hlsl_check.source.file import Site
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.spirv import names_selected
from hlsl_check.trace.wording import file_name, listed


def unavailable_capabilities(context: Context) -> Iterator[Problem]:
    """One for each capability, however many instructions and functions require it."""
    source, offer = context.source, VulkanCapabilities(context.source)
    by_capability: dict[str, list[tuple[Chain, str, Site]]] = {}
    for chain in _chains(context):
        for instruction, selections in _selected(chain).items():
            capability = _lacking(source, offer, instruction)
            if capability and (site := _blame(context, offer, instruction, selections)):
                by_capability.setdefault(capability, []).append((chain, instruction, site))
    for capability, uses in by_capability.items():
        functions = tuple(dict.fromkeys(chain.name for chain, _, _ in uses))
        link, *others = dict.fromkeys(on_instruction(instruction) for _, instruction, _ in uses)
        home = offer.lists[0]
        yield Problem(
            uses[0][2],
            f"`{link.symbol}` requires the capability `{capability}`, which is never made "
            f"available for Vulkan, so the back end stops with a fatal error on "
            f"{listed(functions)}. Add it to `{home.symbol}` in `{file_name(home.path)}`.",
            topic=f"{capability} for Vulkan",
            related=(home,),
            link=link,
            more_links=tuple(others),
            functions=functions,
        )


def _chains(context: Context) -> Sequence[Chain]:
    """No chain leads to the lists, so a change that takes from one may concern any function."""
    path = context.source.place("spv-requirements").home
    if context.change and context.is_edited(path):
        if CAPABILITY.search(context.change.files[path].removed_text):
            return context.tracer.all_chains()
    elif not context.is_edited(context.source.place("spv-selector").home):
        return []
    return context.reached_chains


def _selected(chain: Chain) -> dict[str, list[Site]]:
    """DXC's instructions, with where the function selects each. Others may be for OpenCL alone."""
    found: dict[str, list[Site]] = {}
    for use in chain.routes[Target.SPIRV].own:
        for site in names_selected(use.lowering):
            if any(each.name == site.symbol for each in spirv_variants(chain.name)):
                found[site.symbol] = [site, *(case.site for case in use.lowering.cases)]
    return found


def _lacking(source: LlvmSource, offer: VulkanCapabilities, instruction: str) -> str | None:
    """A case may choose among several that enable the instruction, so one on offer is enough."""
    entry = spirv_grammar().instructions.get(instruction)
    if not (entry and entry.capabilities):
        return None
    required = required_by(source.place("spv-requirements").cases(instruction))
    enabling = [name for name in required if enables(name, entry)]
    return enabling[0] if enabling and all(map(offer.lacks, enabling)) else None


def _blame(
    context: Context, offer: VulkanCapabilities, instruction: str, selections: Sequence[Site]
) -> Site | None:
    cases = [case.site for case in context.source.place("spv-requirements").cases(instruction)]
    site = first_introduced(context, [*cases, *selections])
    if site or context.sides is None:
        return site
    base = context.sides.base.source
    if _lacking(base, VulkanCapabilities(base), instruction):
        return None
    return next(filter(context.is_changed, [*cases, *offer.lists]), None)
