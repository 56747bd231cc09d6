"""The facts of DXC and SPIR-V: loading them, and refreshing them from a checkout."""
