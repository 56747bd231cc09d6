"""Runs a case of the SPIR-V selector for Vulkan, and notes what it builds."""

import re
from collections.abc import Sequence

from hlsl_check.reference.spirv_selector import meaning_of
from hlsl_check.source.conditions import Truth
from hlsl_check.source.cpp import Case
from hlsl_check.source.evaluation.clauses import Clause
from hlsl_check.source.evaluation.constants import ConstantEvaluator
from hlsl_check.source.evaluation.expressions import Expression, Form
from hlsl_check.source.evaluation.parser import parse
from hlsl_check.source.evaluation.values import (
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
_DISPATCHES_ON = re.compile(r"\b(\w++)\s*+=[^;=]*(?:getIntrinsicID|\bI\.getOpcode)\(\)\s*+;")
_MAX_ROUNDS = 8


class Selection(ConstantEvaluator):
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
        variables = dict.fromkeys(_DISPATCHES_ON.findall(prologue), Lazy.of(self._label))
        # Whether control can run off the end of the case.
        _, self.runs_on = self.run_body(case.statements, variables)

    def has_effect(self, function: str) -> bool:
        if meaning := meaning_of(function):
            return meaning == "selects_argument"
        is_builder = function in _STARTS or function in _ADDS
        return is_builder or self.file.defines(function) or bool(_SELECTS.match(function))

    def rounds(self, head: Sequence[Clause], variables: Variables) -> range | None:
        rounds, count = None, self._given.operand_count
        match head:
            # for (unsigned J = 2; J < I.getNumOperands(); ++J)
            case [[Expression(arguments=[value])], [Expression(_, _, "<" | "!=", [_, end])], _]:
                is_over_operands = end.whole.code.partition(".")[2] == "getNumOperands()"
                if count and is_over_operands and (first := parse(value)).form is Form.NUMBER:
                    rounds = range(int(first.word), count)
            # for (auto Set : Sets)
            case [[Expression(Form.EACH, arguments=[name])]] if name.code in variables:
                match variables[name.code].value:
                    case [Items(fragments)]:
                        rounds = range(len(fragments))
        return rounds if len(rounds or ()) <= _MAX_ROUNDS else None

    def call(self, call: Expression, variables: Variables) -> Value:
        meaning = meaning_of(call.word)
        if meaning == "selects_argument":
            self._select_arguments(call, variables)
            self._forward_operands(call)
        elif meaning:
            return self._answer(meaning, call, variables)
        elif call.word in _STARTS:
            return self._start(call, variables)
        elif call.word in ("min", "max") and len(call.arguments) == 2:
            first, second = (self.evaluate(parse(each), variables) for each in call.arguments)
            return first if first == second else UNKNOWN
        elif call.operands:
            return self._call_method(call, variables)
        elif (result := self.enter(call, variables)) is not None:
            return result
        elif _SELECTS.match(call.word) or self.file.defines(call.word):
            # A diff often shows only the call. Its helper builds the instruction that it is passed.
            self.is_partial = True
            self._select_arguments(call, variables)
        else:
            self._pass_on(call, variables)
        return UNKNOWN

    def _answer(self, meaning: str, call: Expression, variables: Variables) -> Value:
        given = self._given
        if meaning == "constant" and call.arguments:
            return self.evaluate(parse(call.arguments[0]), variables)
        if meaning == "has_type" and given.operand_type and call.arguments:
            return value_of(Truth.of(call.arguments[-1].code.endswith(given.operand_type)))
        if meaning == "width":
            is_of_result = any(each.code.startswith("Res") for each in call.arguments)
            width = given.result_width if is_of_result else given.width
            return (Constant((width,)),) if width else UNKNOWN
        return {"is_vulkan": TRUE, "is_opencl": FALSE}.get(meaning, UNKNOWN)

    def _start(self, call: Expression, variables: Variables) -> Value:
        opcode, has_more = UNKNOWN, False
        for argument in call.arguments:
            inner = parse(argument)
            if call.word == "buildInstr" and opcode is UNKNOWN:
                opcode = self.evaluate(inner, variables)
            elif inner.form is Form.CALL and inner.word == "get" and inner.arguments:
                opcode = self.evaluate(parse(inner.arguments[0]), variables)
            elif opcode is not UNKNOWN:
                has_more = True
        # What follows the opcode in the call itself is not counted.
        self.builds.append(Build(opcode, call.whole, is_open=has_more, guesses=self.guesses))
        return (self.builds[-1],)

    def _call_method(self, call: Expression, variables: Variables) -> Value:
        receiver = self.evaluate(call.operands[0], variables)
        builds = [each for each in receiver if isinstance(each, Build)]
        if not builds:
            self._pass_on(call, variables)
            return self._label if call.word == "getIntrinsicID" else UNKNOWN
        if _ADDS_NOTHING.fullmatch(call.word):
            return tuple(builds) if call.word.startswith("set") else UNKNOWN
        lazies = [self.lazily(argument, variables) for argument in call.arguments]
        for build in builds:
            is_certain = build.guesses[: len(self.guesses)] == self.guesses
            if call.word in _ADDS and call.arguments and is_certain and not build.is_open:
                build.operands.append(Operand(call.word, call.arguments[0], lazies[0]))
            else:
                build.is_open = True
        return tuple(builds)

    def _select_arguments(self, call: Expression, variables: Variables) -> None:
        # GLSL's instruction follows OpenCL's, and may be an argument that we cannot read.
        may_be_hidden = True
        previous = ""
        for argument in (*call.template_arguments, *call.arguments):
            value = self.evaluate(parse(argument), variables)
            names = (str(each.terms[0]) for each in value if isinstance(each, Constant))
            name = next(filter(_OPCODE.match, names), "")
            if name:
                self.builds.append(Build(value, call.whole, is_open=True))
                may_be_hidden = False
            elif previous.startswith("CL::") and not constant_of(value):
                may_be_hidden = True
            previous = name
        self.is_partial |= may_be_hidden

    def _forward_operands(self, call: Expression) -> None:
        """`selectExtInst` passes on the intrinsic's operands, unless more follows its opcode."""
        build = self.builds[-1] if self.builds else None
        if build and build.code == call.whole and call.arguments[-1].code.startswith("GL::"):
            build.is_direct = call.arguments[0].code.startswith("Res")
            if count := self._given.operand_count:
                build.operands = [Operand("add", call.whole, Lazy.of(UNKNOWN))] * (count - 2)
                build.is_open = False

    def _pass_on(self, call: Expression, variables: Variables) -> None:
        """To a function of another file, which may add operands to what it is given."""
        for argument in call.arguments:
            for each in self.lazily(argument, variables).known:
                if isinstance(each, Build) and not _ADDS_NOTHING.fullmatch(call.word):
                    each.is_open = True
