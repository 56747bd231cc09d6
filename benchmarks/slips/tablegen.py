"""Slips in the records of intrinsics and DXIL ops."""

import re

from benchmarks.slips.model import Variant
from benchmarks.slips.region import split_list
from hlsl_check.reference.dxil import dxil_ops

SIGNATURE = r"Intrinsic<\s*\[(?P<results>[^\[\]]*)\],\s*\[(?P<parameters>[^\[\]]*)\]"
ARITY_WORDS = ("operand", "operands", "parameter", "parameters", "argument", "arguments", "arity")
PLAIN_TYPE = re.compile(r"(Overload|Void|Half|Float|Double|Int\d+)Ty")

WRONG_TYPES = {
    "anyfloat": "anyint",
    "anyint": "anyfloat",
    "any": "anyfloat",
    "i1": "i32",
    "i32": "float",
    "v4i32": "i32",
    "half": "float",
    "float": "i32",
    "double": "float",
}
TYPE_WORDS = {
    "anyfloat": ("float", "floats", "floating"),
    "anyint": ("integer", "integers"),
    "i1": ("bool",),
    "i32": ("integer", "integers"),
}

# Names, each with what one might write from memory.
MISREMEMBERED = {
    r"llvm_anyint_ty": "llvm_anyuint_ty",
    r"llvm_anyfloat_ty": "llvm_anyfp_ty",
    r"llvm_i1_ty": "llvm_bool_ty",
    r"llvm_i32_ty": "llvm_int32_ty",
    r"IntrNoMem": "IntrNoMemory",
    r"IntrConvergent": "IntrIsConvergent",
    r"NoThrow": "NoExcept",
    r"HalfTy": "Float16Ty",
    r"Int1Ty": "BooleanTy",
    r"Int32Ty": "I32Ty",
    r"UIntTy": "UInt32Ty",
    r"OverloadTy": "OverloadedTy",
    r"all_stages": "all_shaders",
    r"All(\w+)Types": r"\1TypeList",
    r"(\w+Kind)_(\w+)": r"\1\2",
    r"int_dx_(\w+)": r"int_dxil_\1",
}


def intrinsic_arity(function):
    for record, signature in _signatures(function):
        parameters = split_list(signature["parameters"])
        last = parameters[-1] if parameters else "llvm_i32_ty"
        choices = [[*parameters, "LLVMMatchType<0>" if "_any" in last else last]]
        # Other types refer to an overloaded one, so TableGen itself would miss that.
        if parameters and "_any" not in last:
            choices.append(parameters[:-1])
        for wrong in choices:
            yield Variant([record.replace(signature, ", ".join(wrong), "parameters")], ARITY_WORDS)


def intrinsic_types(function):
    for record, signature in _signatures(function):
        for match in record.part(signature).in_code(r"\bllvm_(\w+)_ty\b"):
            if wrong := WRONG_TYPES.get(match[1]):
                words = [word for each in (match[1], wrong) for word in TYPE_WORDS.get(each, ())]
                words += [match[0], wrong, *({match[1]} - {"any"})]
                yield Variant([record.replace(match, wrong, 1)], words)


def argument_index_out_of_range(function):
    for selector in _selectors(function):
        indices = selector.in_code(r"IntrinArgIndex<(\d+)>")
        for match in indices:
            wrong = max(function.arity, *(int(each[1]) + 1 for each in indices))
            words = ["IntrinArgIndex", "index", f"operand {wrong}", f"argument {wrong}"]
            yield Variant([selector.replace(match, str(wrong), 1)], words)


def undefined_name(function):
    tree = function.tree
    records = [record for record, _ in _signatures(function)]
    records += [tree.region(b.definition.site) for b in function.new_builtins if b.definition]
    records += [each for each in function.declarations if each.path.endswith(".td")]
    records += [*_unshared_ops(function).values(), *_selectors(function)]
    for record in records:
        for pattern, template in MISREMEMBERED.items():
            for match in record.in_code(rf"(?<!def )\b{pattern}\b")[:1]:
                wrong = match.expand(template)
                yield Variant([record.replace(match, wrong)], [wrong, match[0], "undefined"])


def overload_too_early(function):
    for opcode, record in _unshared_ops(function).items():
        lists = record.in_code(r"Overloads<\s*DXIL1_(?P<minor>\d+),\s*\[(?P<types>[^\]]*)\]")
        op = dxil_ops().get(opcode)
        half_since = op.later_overloads.get("h") if op else None
        for match in lists[:1]:
            minor = int(match["minor"])
            if op and minor > 0 and minor <= op.shader_model[1]:
                for wrong in sorted({0, minor - 1}):
                    edit = record.replace(match, str(wrong), "minor")
                    yield Variant([edit], _version_words(minor, wrong))
            if half_since and minor < half_since[1] and "HalfTy" not in match["types"]:
                edit = record.insert(match.start("types"), "HalfTy, ")
                yield Variant([edit], ["half", "HalfTy", *_version_words(half_since[1])])


def plain_result_for_struct(function):
    for record in _unshared_ops(function).values():
        for match in record.in_code(r"let result = (\w+);"):
            if not PLAIN_TYPE.fullmatch(match[1]):
                for wrong in ("Int32Ty", "OverloadTy"):
                    words = ["struct", "structure", match[1], wrong]
                    yield Variant([record.replace(match, wrong, 1)], words)
    for record, signature in _signatures(function):
        first, *others = split_list(signature["results"]) or [""]
        if others:
            words = ["struct", "structure", "result", "results", "returns"]
            yield Variant([record.replace(signature, first, "results")], words)


def _version_words(*minors):
    return [f"{prefix}{minor}" for minor in minors for prefix in ("DXIL1_", "1.", "6.")]


def _signatures(function):
    """The records of its own target intrinsics."""
    sites = dict.fromkeys(use.definition.site for use in function.uses if use.definition)
    records = map(function.tree.region, sites)
    return [(record, match) for record in records for match in record.in_code(SIGNATURE)]


def _unshared_ops(function):
    return {
        op.opcode: function.tree.region(op.site)
        for op in function.ops
        if all(selector.intrinsic in function.intrinsics for selector in op.selectors)
    }


def _selectors(function):
    records = [function.tree.region(op.site) for op in function.ops]
    return [
        record.part(match)
        for record in records
        for match in record.in_code(r"IntrinSelect<\s*int_(\w+)(?:[^<>]|<[^<>]*>)*>")
        if match[1] in function.intrinsics
    ]


KINDS = (
    intrinsic_arity,
    intrinsic_types,
    argument_index_out_of_range,
    undefined_name,
    overload_too_early,
    plain_result_for_struct,
)
