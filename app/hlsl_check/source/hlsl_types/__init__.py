"""The types of the arguments of calls in HLSL, before any conversion. None if we cannot tell."""

from hlsl_check.source.hlsl_types.in_tests import calls_in_test
from hlsl_check.source.hlsl_types.reader import TypedCall, calls_in_body

__all__ = ["TypedCall", "calls_in_body", "calls_in_test"]
