"""Runs a case of the SPIR-V selector for Vulkan, and notes what it builds."""

import re

from hlsl_check.reference.spirv_selector import meaning_of
from hlsl_check.source.conditions import Truth
from hlsl_check.source.cpp import Case, Fragment
from hlsl_check.source.evaluator import Evaluator
from hlsl_check.source.expressions import Expression, Form
from hlsl_check.source.interpreter import Frame
from hlsl_check.source.values import (
    FALSE,
    TRUE,
    UNKNOWN,
    Constant,
    Items,
    Lazy,
    Value,
    Variables,
    constant_of,
    value_of,
)
from hlsl_check.trace.builds import Build, Given, Operand

_STARTS = frozenset({"BuildMI", "buildInstr"})
_ADDS = frozenset({"add", "addDef", "addImm", "addReg", "addUse"})
_ADDS_NOTHING = re.compile(r"constrain\w+|set\w+|get\w+")
_SELECTS = re.compile(r"(?:select|load|build|emit)[A-Z]")
_OPCODE = re.compile(r"SPIRV::Op(?!Type)|GL::|CL::|BuiltIn::|GLSLExtInst::|OpenCLExtInst::")
_OVER_OPERANDS = re.compile(
    r"""
    [^;=]*+ = \s*+ (\d) \s*+ ;                                  # unsigned J = 2;
    \s*+ \w++ \s*+ (?:<|!=) \s*+ \w++\.getNumOperands\(\) \s*+ ;  # J < I.getNumOperands();
    """,
    re.VERBOSE,
)
_OVER_A_LIST = re.compile(r"[^;]*[^:]:\s*+(\w++)")
_DISPATCHES_ON = re.compile(r"\b(\w++)\s*+=[^;=]*(?:getIntrinsicID|\bI\.getOpcode)\(\)\s*+;")


class Selection(Evaluator):
    """Making one runs the case, and raises UnreadableError if it is half written."""

    def __init__(self, case: Case, given: Given) -> None:
        super().__init__(case.file)
        self.builds: list[Build] = []
        # Whether some helper that may build more is out of sight.
        self.is_partial = False
        self._given = given
        self._label: Value = (Constant((f"{case.enum}::{case.value}",)),)
        dispatcher = case.file.definition_above(case.offset)
        start = dispatcher.body_start if dispatcher else case.offset
        prologue = case.file.code[start : max(case.file.code.find("switch", start), start)]
        frame = Frame(dict.fromkeys(_DISPATCHES_ON.findall(prologue), Lazy.of(self._label)))
        self.run(case.statements, frame)
        # Whether control can run off the end of the case.
        self.runs_on = frame.variables is not None

    def has_effect(self, function: str) -> bool:
        if meaning := meaning_of(function):
            return meaning == "selects_argument"
        is_builder = function in _STARTS or function in _ADDS
        return is_builder or self.file.defines(function) or bool(_SELECTS.match(function))

    def turns_of(self, loop_head: Fragment, variables: Variables) -> int | None:
        if self._given.operand_count and (first := _OVER_OPERANDS.match(loop_head.code)):
            return max(self._given.operand_count - int(first[1]), 0)
        over = _OVER_A_LIST.fullmatch(loop_head.code)
        items = variables[over[1]].value if over and over[1] in variables else ()
        return len(items[0].fragments) if len(items) == 1 and isinstance(items[0], Items) else None

    def call(self, call: Expression, whole: Fragment, variables: Variables) -> Value:
        meaning = meaning_of(call.word)
        if meaning == "selects_argument":
            self._select_arguments(call, whole, variables)
            self._forward_operands(call, whole)
        elif meaning:
            return self._answer(meaning, call, variables)
        elif call.word in _STARTS:
            return self._start(call, whole, variables)
        elif call.word in ("min", "max") and len(call.parts) == 2:
            first, second = (self.evaluate(each, variables) for each in call.parts)
            return first if first == second else UNKNOWN
        elif call.receiver:
            return self._call_method(call, call.receiver, variables)
        elif (result := self.enter(call, variables)) is not None:
            return result
        elif _SELECTS.match(call.word) or self.file.defines(call.word):
            # A diff often shows only the call. Its helper builds the instruction that it is passed.
            self.is_partial = True
            self._select_arguments(call, whole, variables)
        else:
            self._pass_on(call, variables)
        return UNKNOWN

    def _answer(self, meaning: str, call: Expression, variables: Variables) -> Value:
        given = self._given
        if meaning == "constant" and call.parts:
            return self.evaluate(call.parts[0], variables)
        if meaning == "has_type" and given.operand_type and call.parts:
            return value_of(Truth.of(call.parts[-1].code.endswith(given.operand_type)))
        if meaning == "width":
            is_of_result = any(each.code.startswith("Res") for each in call.parts)
            width = given.result_width if is_of_result else given.width
            return (Constant((width,)),) if width else UNKNOWN
        return {"is_vulkan": TRUE, "is_opencl": FALSE}.get(meaning, UNKNOWN)

    def _start(self, call: Expression, whole: Fragment, variables: Variables) -> Value:
        opcode, has_more = UNKNOWN, False
        for argument in call.parts:
            inner = self.split(argument)
            if call.word == "buildInstr" and opcode is UNKNOWN:
                opcode = self.evaluate(argument, variables)
            elif inner.form is Form.CALL and inner.word == "get" and inner.parts:
                opcode = self.evaluate(inner.parts[0], variables)
            elif opcode is not UNKNOWN:
                has_more = True
        # What follows the opcode in the call itself is not counted.
        self.builds.append(Build(opcode, whole, is_open=has_more, guesses=self.guesses))
        return (self.builds[-1],)

    def _call_method(self, call: Expression, receiver: Fragment, variables: Variables) -> Value:
        builds = [each for each in self.evaluate(receiver, variables) if isinstance(each, Build)]
        if not builds:
            self._pass_on(call, variables)
            return self._label if call.word == "getIntrinsicID" else UNKNOWN
        if _ADDS_NOTHING.fullmatch(call.word):
            return tuple(builds) if call.word.startswith("set") else UNKNOWN
        lazies = [self.lazily(argument, variables) for argument in call.parts]
        for build in builds:
            is_certain = build.guesses[: len(self.guesses)] == self.guesses
            if call.word in _ADDS and call.parts and is_certain and not build.is_open:
                build.operands.append(Operand(call.word, call.parts[0], lazies[0]))
            else:
                build.is_open = True
        return tuple(builds)

    def _select_arguments(self, call: Expression, whole: Fragment, variables: Variables) -> None:
        # GLSL's instruction follows OpenCL's, and may be an argument that we cannot read.
        may_be_hidden = True
        previous = ""
        for argument in (*call.template_arguments, *call.parts):
            value = self.evaluate(argument, variables)
            names = (str(each.terms[0]) for each in value if isinstance(each, Constant))
            name = next(filter(_OPCODE.match, names), "")
            if name:
                self.builds.append(Build(value, whole, is_open=True))
                may_be_hidden = False
            elif previous.startswith("CL::") and not constant_of(value):
                may_be_hidden = True
            previous = name
        self.is_partial |= may_be_hidden

    def _forward_operands(self, call: Expression, whole: Fragment) -> None:
        """`selectExtInst` passes on the intrinsic's operands, unless more follows its opcode."""
        build = self.builds[-1] if self.builds else None
        if build and build.code == whole and call.parts[-1].code.startswith("GL::"):
            build.is_direct = call.parts[0].code.startswith("Res")
            if count := self._given.operand_count:
                build.operands = [Operand("add", whole, Lazy.of(UNKNOWN))] * (count - 2)
                build.is_open = False

    def _pass_on(self, call: Expression, variables: Variables) -> None:
        """To a function of another file, which may add operands to what it is given."""
        for argument in call.parts:
            for each in self.lazily(argument, variables).known:
                if isinstance(each, Build) and not _ADDS_NOTHING.fullmatch(call.word):
                    each.is_open = True
