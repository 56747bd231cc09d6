"""The SPIR-V instructions that a function selects, and those that one might write instead."""

from benchmarks.slips.region import matches_in_code

# The instructions of one row are easy to confuse, and no two do the same.
CONFUSED = (
    ("OpAll", "OpAny"),
    ("OpIsInf", "OpIsNan"),
    ("OpSDot", "OpUDot"),
    ("OpBitCount", "OpBitReverse"),
    ("OpIAddCarryS", "OpISubBorrowS"),
    ("OpIAddCarryV", "OpISubBorrowV"),
    ("OpControlBarrier", "OpMemoryBarrier"),
    ("OpDPdx", "OpDPdy", "OpFwidth"),
    ("OpDPdxCoarse", "OpDPdyCoarse", "OpDPdxFine", "OpDPdyFine"),
    ("OpAtomicIAdd", "OpAtomicOr", "OpAtomicAnd", "OpAtomicXor"),
    *(
        tuple(f"OpGroupNonUniform{name}" for name in row.split())
        for row in (
            "All Any AllEqual",
            "BitwiseAnd BitwiseOr BitwiseXor",
            "SMax SMin UMax UMin",
            "FMax FMin",
            "IAdd IMul",
            "FAdd FMul",
            "Shuffle ShuffleXor",
            "Elect Ballot",
            "BallotBitCount BallotFindLSB",
            "QuadSwap QuadBroadcast",
        )
    ),
)
CONFUSED_IN_GLSL = (
    ("FindILsb", "FindUMsb", "FindSMsb"),
    ("SMax", "UMax", "SMin", "UMin"),
    ("SClamp", "UClamp"),
    ("FSign", "SSign"),
    ("FAbs", "SAbs"),
)
OTHER_INSTRUCTIONS = ("OpDot", "OpKill", "OpDemoteToHelperInvocation")
WRONG_OPERANDS = {
    "Subgroup": ("Workgroup", "Device"),
    "Workgroup": ("Subgroup",),
    "Device": ("Workgroup", "Subgroup"),
    "Reduce": ("InclusiveScan", "ExclusiveScan"),
    "ExclusiveScan": ("InclusiveScan", "Reduce"),
}


def confused_with(name, rows):
    return [other for row in rows if name in row for other in row if other != name]


def glsl_names(function):
    return _names(function.own_selector_code, r"\bGL::(\w+)")


def instructions(function):
    """Those that do its work, and not the conversions around them."""
    own = [*glsl_names(function), *_core_names(function.own_selector_code)]
    return own or _core_names(function.selector_helpers)


def _core_names(regions):
    names = _names(regions, r"SPIRV::(Op\w+)")
    return [name for name in names if confused_with(name, CONFUSED) or name in OTHER_INSTRUCTIONS]


def _names(regions, pattern):
    return list(dict.fromkeys(match[1] for _, match in matches_in_code(regions, pattern)))
