"""The switches in which the DirectX back end lists the intrinsics of one kind."""

import re
from dataclasses import dataclass
from functools import cached_property

from hlsl_check.rules.blame import first_introduced, first_losing
from hlsl_check.rules.changes._misspellings import is_misspelt_in
from hlsl_check.rules.context import Context
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.file import Site
from hlsl_check.trace.chain import IntrinsicUse
from hlsl_check.trace.wording import file_name


@dataclass(eq=False)
class IntrinsicList:
    function: str
    body: Fragment

    @property
    def site(self) -> Site:
        return self.body.file.site(self.function, self.body.start, (self.body.start, self.body.end))

    def lacks(self, intrinsic: str) -> bool:
        """One that is listed under `return false` was left out on purpose."""
        return intrinsic not in self._names

    @cached_property
    def _names(self) -> set[str]:
        return set(re.findall(r"::\s*+(\w+)", self.body.code))

    def advice(self, intrinsic: str) -> str:
        home = file_name(self.body.file.path)
        return f"Add `case Intrinsic::{intrinsic}:` to `{self.function}` in `{home}`."

    def blame(self, context: Context, use: IntrinsicUse) -> Site | None:
        """Where the change leaves the intrinsic off the list, or takes it off."""
        if is_misspelt_in(context, use.name, self.body.file.path):
            return None
        removal = first_losing(context, [self.site], rf"\b{re.escape(use.name)}\b")
        return first_mention(context, use) or removal


def find_list(context: Context, place_name: str, function: str) -> IntrinsicList | None:
    """None if the tree has no such list, or we cannot see all of it."""
    place = context.source.place(place_name)
    for file in () if place.doubt else place.files:
        for body in file.function_bodies(function):
            if "switch" in (fragment := Fragment(file, body.start, body.end)).code:
                return IntrinsicList(function, fragment)
    return None


def first_mention(context: Context, use: IntrinsicUse) -> Site | None:
    """Where the change defines the intrinsic, or else where it lowers it."""
    definitions = [use.definition.site] if use.definition else []
    lowerings = [site for site in use.lowering.sites if site.symbol.endswith(use.name)]
    return first_introduced(context, definitions + lowerings)
