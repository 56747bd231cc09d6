"""Slips in what clang's codegen hands to an intrinsic."""

import re
from itertools import combinations, permutations

from benchmarks.slips.model import Variant
from benchmarks.slips.region import BRACKETED, matches_in_code, split_list

ARGUMENT = r"Emit(?:Scalar|Any)Expr\(\s*E->getArg\((?P<index>\d+)\)\s*\)"
LOCAL = rf"(?:(?:llvm::)?Value \*|RValue )(?P<name>\w+) =\s*(?:CGF(?:\.|->))?{ARGUMENT};"
OPERANDS = r"(?:ArrayRef(?:<[^<>]*>)?)?\{(\s*\w+(?:,\s*\w+)*\s*)\}"
SIGN_TEST = r"(?:is|has)(Signed|Unsigned)Integer(?:Type|Representation)"

# Their first two arguments can change places.
COMMUTATIVE = re.compile(r"and|or|dot\w*|mad|fma|min|max|clamp|distance|AddUint64")

ORDINALS = ("first", "second", "third", "fourth", "fifth")
UNUSED_WORDS = (
    *("never", "unused", "ignores", "ignored", "omits", "drops", "leaves out", "left out"),
    *("not used", "not passed", "does not pass", "does not use", "does not read"),
)
ORDER_WORDS = ("order", "swap", "swaps", "swapped", "reversed", "exchanged", *ORDINALS[:3])
SIGN_WORDS = ("signed", "unsigned", "signedness")


def argument_past_the_last(function):
    indices = [int(m[1]) for _, m in matches_in_code(function.codegen, r"getArg\((\d+)\)")]
    for region, match in matches_in_code(function.codegen, ARGUMENT):
        wrong = max(function.arity, max(indices) + 1)
        words = [*_argument_words(wrong), "past the last", "out of range", "out of bounds"]
        yield Variant([region.replace(match, str(wrong), "index")], words)


def argument_used_twice(function):
    for region in function.codegen:
        for lost, kept in permutations(region.in_code(ARGUMENT), 2):
            if lost["index"] != kept["index"]:
                edit = region.replace(lost, kept["index"], "index")
                yield Variant([edit], _twice_words(int(lost["index"]), int(kept["index"])))
    for region, match, operands, indices in _operand_lists(function):
        for lost, kept in permutations([each for each in operands if each in indices], 2):
            wrong = [kept if each == lost else each for each in operands]
            edit = region.replace(match, ", ".join(wrong), 1)
            yield Variant([edit], [*_twice_words(indices[lost], indices[kept]), f"`{lost}`"])


def argument_left_out(function):
    for region, match, operands, indices in _operand_lists(function):
        for lost in (each for each in operands if each in indices):
            rest = ", ".join(each for each in operands if each != lost)
            edits = [region.replace(match, rest, 1) if rest else region.replace(match, "{}")]
            if len(region.in_code(rf"\b{lost}\b")) == 2:
                edits += [region.remove(m) for m in region.in_code(LOCAL) if m["name"] == lost]
            words = [*UNUSED_WORDS, *_argument_words(indices[lost]), f"`{lost}`"]
            yield Variant(edits, [*words, "operand", "operands", "arguments"])


def operands_out_of_order(function):
    def matters(first, second):
        return first != second and not (
            {first, second} == {0, 1} and COMMUTATIVE.fullmatch(function.name)
        )

    for region in function.codegen:
        for first, second in combinations(region.in_code(ARGUMENT), 2):
            if matters(int(first["index"]), int(second["index"])):
                edits = [region.replace(first, second["index"], "index")]
                edits.append(region.replace(second, first["index"], "index"))
                yield Variant(edits, ORDER_WORDS)
    for region, match, operands, indices in _operand_lists(function):
        known = [each for each in operands if each in indices]
        orders = [
            [{first: second, second: first}.get(each, each) for each in operands]
            for first, second in combinations(known, 2)
            if matters(indices[first], indices[second])
        ]
        # An accumulator that comes first is the function's last argument.
        if indices.get(operands[0]) == function.arity - 1 > 0:
            orders.append([*operands[1:], operands[0]])
        for order in orders:
            yield Variant([region.replace(match, ", ".join(order), 1)], ORDER_WORDS)


def signedness_swapped(function):
    for region in function.codegen:
        names = region.in_code(r"\bget\w+Intrinsic\b|(?<=Intrinsic::)(?:dx|spv)_\w+")
        for unsigned, signed in permutations(names, 2):
            if _is_unsigned_twin(unsigned[0], signed[0]):
                edits = [region.replace(unsigned, signed[0]), region.replace(signed, unsigned[0])]
                yield Variant(edits, [*SIGN_WORDS, unsigned[0], signed[0]])
        for branch in region.in_code(rf"\bif \(({BRACKETED})\)(?!\s*llvm_unreachable)"):
            for match in region.part(branch, 1).in_code(SIGN_TEST):
                opposite = "Signed" if match[1] == "Unsigned" else "Unsigned"
                yield Variant([region.replace(match, opposite, 1)], SIGN_WORDS)


def _is_unsigned_twin(unsigned, signed):
    name = unsigned.lower()
    return any(
        name[: u.start()] + letter + name[u.end() :] == signed.lower()
        for u in re.finditer("u", name)
        for letter in ("", "s", "i")
    )


def _operand_lists(function):
    """Each list that holds arguments, with the index of the argument in each local."""
    for region in function.codegen:
        indices = {match["name"]: int(match["index"]) for match in region.in_code(LOCAL)}
        for match in region.in_code(OPERANDS):
            operands = split_list(match[1])
            if any(each in indices for each in operands):
                yield region, match, operands, indices


def _argument_words(index):
    numbered = [f"getArg({index})", f"argument {index}", f"argument {index + 1}"]
    return [*numbered, *ORDINALS[index : index + 1]]


def _twice_words(lost, kept):
    return ["twice", "both", *UNUSED_WORDS, *_argument_words(lost), f"getArg({kept})"]


KINDS = (
    argument_past_the_last,
    argument_used_twice,
    argument_left_out,
    operands_out_of_order,
    signedness_swapped,
)
