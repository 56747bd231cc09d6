"""Follows one HLSL function from its header to both back ends."""
