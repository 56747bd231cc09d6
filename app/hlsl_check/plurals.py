"""A count with its noun, for messages."""


def plural(count: int, noun: str, *, zero: str = "0") -> str:
    """`1 operand`, `2 operands`; with `zero="no"`, `no operands`."""
    return f"{count or zero} {noun}{'' if count == 1 else 's'}"
