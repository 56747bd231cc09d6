"""Reads what the cases of DXC's SPIR-V emitter name for a function."""

import re
from collections import defaultdict
from collections.abc import Iterator

from hlsl_check.reference.refresh.fact_file import Row, unless_empty
from hlsl_check.reference.refresh.lowering import SPIRV_EMITTER, function_bodies
from hlsl_check.reference.refresh.upstream import Upstream
from hlsl_check.reference.spirv import spirv_grammar
from hlsl_check.reference.spirv_functions import ANY_TYPE

_MACRO = re.compile(r"^#define (\w+)\(([^()]*)\)(.*)", re.MULTILINE)
_LABELS = re.compile(r"((?:\b(?:case [\w:]+|default)\s*:(?!:)\s*)+)")
_NAME = re.compile(r"\bOp::\s*(Op\w+)|\bGLSLstd450([A-Z]\w*)|\bBuiltIn::(\w+)")
_BUILDER = re.compile(r"\bspvBuilder\.create(\w+)")
_HELPER = re.compile(r"\b(process\w+)\(")
_CONSTANTS = {
    "Execution": re.compile(r"\bScope::(\w+)"),
    "Operation": re.compile(r"\bGroupOperation::(\w+)"),
}
# The types that a macro's parameter is for, by a word in its name: `sintWaveOp`, `glslFloatOp`.
_TYPES_BY_WORD = {
    "sint": ("signed",),
    "uint": ("unsigned",),
    "int": ("signed", "unsigned"),
    "float": ("float",),
}


class Emitter:
    def __init__(self, dxc: Upstream) -> None:
        code = dxc.read_code(SPIRV_EMITTER).replace("\\\n", "")
        self._from_macros = dict(_macro_cases(code))
        self._bodies = function_bodies(_MACRO.sub("", code))
        self._cases: dict[str, str] = defaultdict(str)
        for body in self._bodies.values():
            for function, case in _written_cases(body):
                self._cases[function] += case

    def row(self, function: str) -> Row:
        """The one instruction or built-in that its cases name, or else their helpers do."""
        if function in self._from_macros:
            return {"instructions": self._from_macros[function]}
        cases = self._cases[function]
        names = _names_in(cases) or _names_in(self._helpers_of(cases))
        if len(names) != 1:
            return {}
        if names[0] in spirv_grammar().built_ins:
            return {"built_in": names[0]}
        return {"instructions": {ANY_TYPE: names[0]}}

    def constants(self, function: str) -> Row:
        """The one scope and group operation that its cases name, or else their helpers do."""
        cases = self._cases[function]
        found = {
            operand: set(pattern.findall(cases) or pattern.findall(self._helpers_of(cases)))
            for operand, pattern in _CONSTANTS.items()
        }
        return unless_empty(**{key: len(names) == 1 and min(names) for key, names in found.items()})

    def names(self, function: str) -> list[str]:
        """All that its cases and their helpers name, or have the builder make."""
        cases = self._cases[function]
        code = cases + self._helpers_of(cases)
        built = (f"Op{name}" for name in _BUILDER.findall(code))
        return [*self._from_macros.get(function, {}).values(), *_names_in(code), *built]

    def _helpers_of(self, cases: str) -> str:
        return "".join(self._bodies.get(name, "") for name in _HELPER.findall(cases))


def _names_in(code: str) -> list[str]:
    """By their main names: DXC calls many by an older alias."""
    entries = (spirv_grammar().entry("".join(groups)) for groups in _NAME.findall(code))
    return list(dict.fromkeys(entry.name for entry in entries if entry))


def _written_cases(body: str) -> Iterator[tuple[str, str]]:
    """Each function that has a label, with the code that the label leads to."""
    _, *parts = _LABELS.split(body)
    waiting: list[str] = []
    for labels, code in zip(parts[::2], parts[1::2], strict=True):
        # A method keeps its `MOP_`, as a function may have the same name.
        waiting += [name.removeprefix("IOP_") for name in re.findall(r"\b[IM]OP_\w+", labels)]
        # The last case of a switch ends at its `break`, and not with the function.
        own_code = re.split(r"^    break;\n  \}", code, flags=re.MULTILINE)[0]
        yield from ((function, own_code) for function in waiting)
        if "FALLTHROUGH" not in code:
            waiting = []


def _macro_cases(code: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each function for which a macro makes a case, with its instructions by type."""
    for macro, written_parameters, body in _MACRO.findall(code):
        parameters = re.findall(r"\w+", written_parameters)
        # What the body pastes in front of each parameter, such as `OpGroupNonUniform`.
        prefixes = {name: prefix for prefix, name in re.findall(r"(\w+)##(\w+)", body)}
        for arguments in re.findall(rf"^ +{macro}\(([^()]*)\)", code, re.MULTILINE):
            function = ""
            instructions: dict[str, str] = {}
            for parameter, argument in zip(parameters, arguments.split(","), strict=False):
                pasted = prefixes.get(parameter, "") + argument.strip()
                if pasted.startswith("IOP_"):
                    function = pasted.removeprefix("IOP_")
                elif parameter in prefixes:
                    name = pasted.removeprefix("GLSLstd450")
                    instructions |= dict.fromkeys(_types_of(parameter), name)
            if function:
                yield function, instructions


def _types_of(parameter: str) -> tuple[str, ...]:
    matching = (types for word, types in _TYPES_BY_WORD.items() if word in parameter.lower())
    return next(matching, (ANY_TYPE,))
