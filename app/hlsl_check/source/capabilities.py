"""Which capabilities the SPIR-V back end lets a module for Vulkan require."""

import re
from functools import cached_property

from hlsl_check.source.cpp import CppFile, Definition
from hlsl_check.source.file import Site
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.spirv import Kind, SpirvDefinition, read_definitions

CAPABILITY = re.compile(r"\bCapability\s*::\s*(\w+)")

_OFFERS = "initAvailableCapabilities"
# A list that is neither written out nor an extension's may hold anything.
_UNSEEN_LIST = re.compile(r"addAvailableCaps\s*+\(\s*+(?!\{|\w*(?:Enabled|Extension))")


class VulkanCapabilities:
    """The back end offers those that it lists, those of an extension, and all that these imply."""

    def __init__(self, source: LlvmSource) -> None:
        self._source = source

    @property
    def lists(self) -> list[Site]:
        """The functions that offer them, from the general to Vulkan's own."""
        sites = (file.site_of_function(function.name) for file, function in self._functions)
        return list(filter(None, sites))

    def lacks(self, capability: str) -> bool:
        """Only if we can see that no version and no extension offers it."""
        if not self._listed or capability in self._listed or capability not in self._definitions:
            return False
        return capability not in self._offered

    @cached_property
    def _functions(self) -> list[tuple[CppFile, Definition]]:
        place = self._source.place("spv-requirements")
        return [
            (file, function)
            for file in (() if place.doubt else place.files)
            for name in dict.fromkeys(re.findall(rf"{_OFFERS}\w*+", file.code))
            if "OpenCL" not in name
            for function in file.definitions_named(name)
        ]

    @cached_property
    def _listed(self) -> set[str]:
        """Empty if we cannot tell."""
        code = "".join(f.code[each.body_start : f.end_of(each)] for f, each in self._functions)
        return set() if _UNSEEN_LIST.search(code) else set(CAPABILITY.findall(code))

    @cached_property
    def _definitions(self) -> dict[str, SpirvDefinition]:
        place = self._source.place("spv-operands")
        return {
            each.name: each
            for file in (place.files if place.is_in_sight else ())
            for each in read_definitions(file, lambda _: True)
            if each.kind is Kind.CAPABILITY
        }

    @cached_property
    def _offered(self) -> set[str]:
        offered: set[str] = set()
        pending = list(self._listed)
        for name, each in self._definitions.items():
            if each.extensions is None or each.extensions.children:
                pending.append(name)
        while pending:
            if (name := pending.pop()) not in offered:
                offered.add(name)
                implied = (
                    self._definitions[name].capabilities if name in self._definitions else None
                )
                pending += [str(each.value) for each in implied.children] if implied else []
        return offered
