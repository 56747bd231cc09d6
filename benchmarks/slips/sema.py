"""Slips in a builtin's record and in its case in Sema."""

import re

from benchmarks.slips.model import Variant
from benchmarks.slips.region import BRACKETED, Region, split_list
from benchmarks.slips.sema_case import own_cases

COUNT = r"checkArgCount\((?:[^(),]+,\s*)+(\d+)\)"
# Clang's helpers for elementwise builtins count the arguments, and give the result their type.
MATH_HELPER = r"\b(?:Prepare)?Builtin(?:Elementwise|VectorToScalar)\w*Math\w*"
FLOAT_CHECK = r"CheckFloatOrHalfRepresentations?"
REFUSAL = rf"if \({BRACKETED}\)\s*return true;"
FLOATS = {"half", "float", "double"}

PROTOTYPE_WORDS = ("prototype",)
COUNT_WORDS = ("checkArgCount", "argument", "arguments", "arity")
FLOAT_WORDS = ("float", "floats", "floating", "half", "integer", "integers")
RESULT_WORDS = ("result type", "return type", "setType", "void", "type of the call", "call's type")
FALL_WORDS = ("break", "fall", "falls", "falling", "fallthrough", "runs on into")


def fixed_prototype(function):
    for builtin in function.new_builtins:
        if not builtin.definition:
            continue
        record = function.tree.region(builtin.definition.site)
        for match in record.in_text(r'(?:Prototype = |Builtin<\s*)"(([^"(]+)\((.*)\))"'):
            # With this attribute clang would ignore the prototype.
            custom = [record.replace(each, "") for each in record.in_code(", CustomTypeChecking")]
            removals = [own.removed() for own in own_cases(function, [builtin])]
            for wrong in _wrong_prototypes(function, match[2].strip(), split_list(match[3])):
                edits = [record.replace(match, wrong, 1), *custom]
                yield Variant(edits, [*PROTOTYPE_WORDS, wrong])
                for removal in removals if match[3] == "..." else ():
                    yield Variant([*edits, *removal], [*PROTOTYPE_WORDS, wrong])


def _wrong_prototypes(function, result, parameters):
    if parameters == ["..."]:
        inputs = [each for signature in function.signatures for each in signature.parameters]
        element = "unsigned int" if _takes_only_integers(function) else "float"
        is_overloaded = any(each.shape != "scalar" for each in inputs)
        count = function.arity if is_overloaded else function.arity + 1
        choices = [(element, [element] * count)]
    else:
        choices = [("bool" if "int" in result else "unsigned int", parameters)]
        choices.append((result, [*parameters, "unsigned int"]))
        if parameters:
            other = "int" if re.search("float|fp16", parameters[0]) else "float"
            choices += [(result, parameters[:-1]), (result, [other, *parameters[1:]])]
    return [f"{result}({', '.join(parameters)})" for result, parameters in choices]


def wrong_argument_count(function):
    for own in own_cases(function, function.new_builtins):
        counts = own.body.in_code(COUNT)
        for match in counts:
            for wrong in (int(match[1]) - 1, int(match[1]) + 1):
                if wrong > 0:
                    yield Variant(own.changed(own.body.replace(match, str(wrong), 1)), COUNT_WORDS)
        for match in () if counts else own.body.in_code(rf"({MATH_HELPER})\({BRACKETED}\)"):
            wrong = "PrepareBuiltinElementwiseMathOneArgCall"
            if "OneArg" in match[1]:
                wrong = "BuiltinElementwiseTernaryMath"
            edit = own.body.replace(match, f"{wrong}(TheCall)")
            yield Variant(own.changed(edit), [*COUNT_WORDS, wrong])


def no_argument_count(function):
    for own in own_cases(function, function.new_builtins):
        definition = own.builtin.definition
        if definition and definition.needs_sema_case and not own.body.in_code(MATH_HELPER):
            for match in own.body.in_code(rf"if \([\w.]*{COUNT}\)\s*return true;"):
                yield Variant(own.changed(own.body.remove(match)), COUNT_WORDS)


def float_check_on_integers(function):
    for own in own_cases(function, function.builtins) if _takes_only_integers(function) else ():
        body = own.body
        refusals = Region.whole(body.file).in_code(REFUSAL)
        check = next((each[0] for each in refusals if re.search(FLOAT_CHECK, each[0])), None)
        if check is None:
            continue
        words = [*FLOAT_WORDS, re.search(FLOAT_CHECK, check)[0]]
        own_refusals = body.in_code(REFUSAL)
        integer_checks = [each for each in own_refusals if re.search(r"Int\w*Repres", each[0])]
        for match in integer_checks:
            yield Variant(own.changed(body.replace(match, check)), words)
        for match in () if integer_checks else own_refusals[:1]:
            yield Variant(own.changed(body.insert(match.end(), f"\n    {check}")), words)
        if tests := body.in_code(r"\bisIntegerType\b"):
            edits = [body.replace(match, "isFloatingType") for match in tests]
            yield Variant(own.changed(*edits), [*FLOAT_WORDS, "isFloatingType"])


def no_result_type(function):
    for own in own_cases(function, function.new_builtins):
        definition, body = own.builtin.definition, own.body
        results = [signature.result for signature in function.signatures]
        if not definition or not definition.prototype.startswith("void"):
            continue
        if any(result.shape == "void" for result in results):
            continue
        setters = body.in_code(rf"(?:TheCall->setType|Set\w+ReturnType)\({BRACKETED}\);")
        helpers = [each for each in body.in_code(REFUSAL) if re.search(MATH_HELPER, each[0])]
        is_like_argument = all(result.same_element_as is not None for result in results)
        if setters and not (helpers and is_like_argument):
            yield Variant(own.changed(*map(body.remove, setters)), RESULT_WORDS)
        elif helpers and not setters and body.in_code(COUNT):
            yield Variant(own.changed(*map(body.remove, helpers)), RESULT_WORDS)


def missing_break(function):
    for own in own_cases(function, function.builtins):
        body = own.body
        if re.compile(r"\s*case\b").match(body.file.code, body.end):
            for match in body.in_code(r"\bbreak;(?=[\s}]*\Z)"):
                yield Variant(own.changed(body.remove(match)), FALL_WORDS)


def generic_builtin_takes_double(function):
    if "double" not in _element_types(function):
        generic = [each for each in function.builtins if each not in function.new_builtins]
        for own in own_cases(function, generic):
            if own.body.in_code(FLOAT_CHECK):
                yield Variant(own.removed(), ["double", "doubles"])


def _element_types(function):
    parameters = (each for signature in function.signatures for each in signature.parameters)
    return {element for each in parameters for element in each.element_types}


def _takes_only_integers(function):
    elements = _element_types(function)
    return bool(elements - {"bool"}) and elements.isdisjoint(FLOATS)


KINDS = (
    fixed_prototype,
    wrong_argument_count,
    no_argument_count,
    float_check_on_integers,
    no_result_type,
    missing_break,
    generic_builtin_takes_double,
)
